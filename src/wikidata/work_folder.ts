import { join } from "node:path";
import { remove } from "../work/files.ts";
import { type Section, SECTIONS } from "./sort/section.ts";

/** A file that is finished, but not yet in its place. */
export interface StagedFile {
  /** Its name in the work folder's `staged`. */
  name: string;
  rows: number;
  bytes: number;
  sha256: string;
}

/** Where a build keeps what it has done so far. */
export class WorkFolder {
  constructor(readonly path: string, readonly keepsAll: boolean) {}

  get job(): string {
    return join(this.path, "job.json");
  }

  get temporary(): string {
    return join(this.path, "temporary");
  }

  get chunkLedger(): string {
    return join(this.path, "chunks.jsonl");
  }

  get millLedger(): string {
    return join(this.path, "milled.jsonl");
  }

  marks(name: string): string {
    return join(this.path, `${name}.jsonl`);
  }

  download(input: number): string {
    return join(this.path, `download_${input}.parquet`);
  }

  staged(name: string): string {
    return join(this.path, "staged", name);
  }

  runs(section: Section): string {
    return join(this.path, "runs", section.name);
  }

  chunkRun(section: Section, chunk: number): string {
    return join(this.runs(section), `chunk_${chunk}.parquet`);
  }

  mergedRun(section: Section, merge: number): string {
    return join(this.runs(section), `merge_${merge}.parquet`);
  }

  mergeLedger(section: Section): string {
    return join(this.runs(section), "merges.jsonl");
  }

  create(): void {
    for (const folder of [this.staged(""), ...SECTIONS.map((section) => this.runs(section))]) {
      Deno.mkdirSync(folder, { recursive: true });
    }
  }

  /** Deletes intermediates that have been consumed. */
  discard(paths: string[]): void {
    if (!this.keepsAll) paths.forEach(remove);
  }
}
