/** Gets table files onto the build branches. */
import { reach } from "../../hub/commit.ts";
import { type LocalFile, storeFiles } from "../../hub/lfs.ts";
import type { Snapshot } from "../../hub/repo.ts";
import { startProgress } from "../../work/progress.ts";
import { counted, MIB } from "../../work/units.ts";
import { type Dataset, hasFile, isTablePath, sumOf, type TableFile } from "./dataset.ts";
import { eachRepo, type Target } from "./target.ts";

/** Files wait until there are enough to be worth a call, since the Hub allows only 1,000 calls in five minutes. */
const BATCH_FILES = 50;
const BATCH_BYTES = 8 * MIB;

/** The Hub may allow as few as 128 commits an hour. The full dump then takes about 60, over several hours. */
export const COMMIT_BYTES = 4e9;

export interface UploadOptions {
  /** A repo's files are committed, and so can be deleted here, once they add up to this. */
  commitSize?: number;
  /** Told of files that a listing of the branch has shown with the right size and sha256. */
  onVerified?(files: TableFile[]): Promise<void>;
  onProgress?(done: number, total: number): void;
}

interface Queue {
  waiting: TableFile[];
  /** In the repo's storage, but in no commit. */
  stored: TableFile[];
  /** Resolves when the batches so far are dealt with. */
  shipping: Promise<void>;
}

/** Uploads files in the background as they are added, and completes the branches once all files are known. */
export class Uploader {
  bytesSent = 0;
  private readonly queues = new Map<string, Queue>();
  private failure: unknown;
  private isEnding = false;
  /** The local paths of the files that the Hub is known to have, and their size. */
  private readonly done = { files: new Set<string>(), bytes: 0 };
  private showProgress = (): void => {};

  constructor(readonly target: Target, readonly options: UploadOptions = {}) {}

  /** It never makes the build wait: a table takes less room than the chunks that are deleted for it. */
  add(file: TableFile): void {
    if (this.failure) throw this.failure;
    const queue = this.queues.getOrInsert(file.dataset, { waiting: [], stored: [], shipping: Promise.resolve() });
    queue.waiting.push(file);
    if (queue.waiting.length < BATCH_FILES && sumOf(queue.waiting, "bytes") < Math.min(BATCH_BYTES, this.commitSize)) {
      return;
    }
    const batch = queue.waiting.splice(0);
    queue.shipping = queue.shipping.then(() => this.ship(batch, queue)).catch((error) => {
      this.failure ??= error;
    });
  }

  /** Makes each branch hold its dataset's files and no other table file, and resolves to the listings that show it. */
  async complete(datasets: Dataset[]): Promise<Map<Dataset, Snapshot>> {
    if (datasets.length === 0) return new Map();
    const total = sumOf(datasets.flatMap(({ files }) => files), "bytes"), { target } = this;
    using progress = await startProgress("Uploading", total);
    this.showProgress = (): void => {
      progress.update(this.done.bytes);
      this.options.onProgress?.(this.done.bytes, total);
    };
    this.isEnding = true;
    return new Map(
      await eachRepo(datasets, async (dataset) => {
        const { name, files } = dataset;
        await this.queues.get(name)?.shipping;
        if (this.failure) throw this.failure;
        const present = await target.repo(name).snapshot(target.branch);
        for (const file of files) if (hasFile(present, file)) this.countAsDone(file);
        await this.store(name, files.filter((file) => !hasFile(present, file)));
        return [dataset, await this.commit(name, files, present)] as const;
      }),
    );
  }

  private get commitSize(): number {
    return this.options.commitSize ?? COMMIT_BYTES;
  }

  private async ship(batch: TableFile[], { stored }: Queue): Promise<void> {
    if (this.failure || this.isEnding) return;
    await this.store(batch[0].dataset, batch);
    stored.push(...batch);
    if (sumOf(stored, "bytes") >= this.commitSize) await this.commit(batch[0].dataset, stored.splice(0));
  }

  private store(dataset: string, files: TableFile[]): Promise<void> {
    return storeFiles(this.target.repo(dataset), this.target.branch, files, (file, wasSent) => {
      if (wasSent) this.bytesSent += file.bytes;
      this.countAsDone(file);
      this.showProgress();
    });
  }

  private countAsDone({ local, bytes }: LocalFile): void {
    if (!this.done.files.has(local)) this.done.bytes += bytes;
    this.done.files.add(local);
  }

  /** With `present`, the files are all there are, and those that the branch inherited from main go. */
  private async commit(dataset: string, files: TableFile[], present?: Snapshot): Promise<Snapshot> {
    const { release, branch } = this.target;
    const verified = await reach(this.target.repo(dataset), branch, {
      summary: present ? `Complete the table of ${release}` : `Add ${counted(files.length, "file")} of ${release}`,
      files,
      isStale: present && isTablePath,
      restore: () => this.store(dataset, files),
    }, present);
    await this.options.onVerified?.(files);
    return verified;
  }
}
