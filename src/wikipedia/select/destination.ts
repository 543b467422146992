/** The folder of a selection. A new selection replaces the one before, and touches no other file. */
import { basename, join } from "node:path";
import { UserError } from "../../work/errors.ts";
import { exists, ifFound, remove, syncFiles, writeJson } from "../../work/files.ts";
import { lockFolder } from "../../work/lock.ts";
import { makeOutFolder } from "../../work/out_folder.ts";
import { readStamped, type Stamp } from "../../work/stamp.ts";
import { FORMAT } from "../manifest.ts";

const KIND = "wikipedia-selection";

interface SelectionRecord extends Stamp {
  files: string[];
  /** Absent while the files are being put in place. */
  summary?: unknown;
}

export class Destination implements Disposable {
  private readonly lock: Disposable;
  private readonly work: string;
  private readonly recordPath: string;
  private readonly owned: string[];
  private readonly names: string[] = [];

  constructor(readonly path: string) {
    makeOutFolder(path);
    this.lock = lockFolder(path);
    this.work = join(path, ".wikimill-selection");
    this.recordPath = join(path, "selection.json");
    this.owned = readStamped<SelectionRecord>(this.recordPath, FORMAT, KIND)?.files.map((name) => basename(name)) ?? [];
    remove(this.work);
    Deno.mkdirSync(this.work);
  }

  /** Where to write the file until `commit` moves it. */
  stage(name: string): string {
    const target = join(this.path, name);
    if (!this.owned.includes(name) && exists(target)) {
      throw new UserError(`${target} is not part of a selection that wikimill knows. Move it, or use another --out.`);
    }
    this.names.push(name);
    return join(this.work, name);
  }

  /** The old files go first, so that those in the folder are always of one selection. */
  async commit(summary: unknown): Promise<void> {
    await syncFiles(this.names.map((name) => join(this.work, name)));
    this.record({ files: [...new Set([...this.owned, ...this.names])] });
    for (const name of this.owned) ifFound(() => Deno.removeSync(join(this.path, name)));
    for (const name of this.names) Deno.renameSync(join(this.work, name), join(this.path, name));
    this.record({ files: this.names, summary });
  }

  [Symbol.dispose](): void {
    remove(this.work);
    this.lock[Symbol.dispose]();
  }

  private record(contents: Pick<SelectionRecord, "files" | "summary">): void {
    const record: SelectionRecord = { generator: "wikimill", kind: KIND, format: FORMAT, ...contents };
    writeJson(this.recordPath, join(this.work, "temporary"), record);
  }
}
