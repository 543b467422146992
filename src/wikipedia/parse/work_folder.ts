import { join } from "node:path";

/** What a worker makes of one batch of XML. */
export interface ChunkPaths {
  /** Its part of the table `pages`. */
  pages: string;
  /** Records of its pages without their text, and of what they refer to. */
  heads: string;
  references: string;
}

/** Where a parse keeps what it has done so far. */
export class WorkFolder {
  readonly path: string;

  constructor(readonly out: string) {
    this.path = join(out, ".wikimill-wikipedia");
  }

  get job(): string {
    return join(this.path, "job.json");
  }

  get temporary(): string {
    return join(this.path, "temporary");
  }

  get ledger(): string {
    return join(this.path, "chunks.jsonl");
  }

  /** The manifest, and where its files wait to be moved. It exists once all of them do. */
  get plan(): string {
    return join(this.path, "plan.json");
  }

  at(name: string): string {
    return join(this.path, name);
  }

  chunk(number: number): ChunkPaths {
    const stem = this.at(`chunk_${number}`);
    return { pages: `${stem}.parquet`, heads: `${stem}.heads`, references: `${stem}.references` };
  }
}
