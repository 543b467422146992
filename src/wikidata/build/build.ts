import type { HubFlags } from "../../hub/settings.ts";
import { hasPipe } from "../../input/identity.ts";
import { discardUnsound } from "../../input/resuming.ts";
import { UserError } from "../../work/errors.ts";
import { remove, writeJson } from "../../work/files.ts";
import { lockFolder } from "../../work/lock.ts";
import { makeOutFolder } from "../../work/out_folder.ts";
import { Pool } from "../../work/pool.ts";
import { type Progress, startProgress } from "../../work/progress.ts";
import { counted, formatBytes } from "../../work/units.ts";
import { CopySource } from "../copy/copy_source.ts";
import { differenceFrom, FORMAT, type Job, readJob } from "../job.ts";
import { type Manifest, manifestPath, usualWorkPath } from "../manifest.ts";
import type { KeysListener } from "../mill/mill.ts";
import type { Tolerance } from "../scan/document_reader.ts";
import { chunkLedger, SplitTotals } from "../split/chunk_ledger.ts";
import { DumpSource, OtherPipeError, type Reading } from "../split/dump_source.ts";
import { split, type Splitting } from "../split/split.ts";
import { type Filters, subsetOf } from "../subset/filters.ts";
import { type IdList, readIdList } from "../subset/id_list.ts";
import { describeSubset, unmatched } from "../subset/subset.ts";
import { WorkFolder } from "../work_folder.ts";
import type { WorkerPool } from "../worker.ts";
import { type LocalFile, outcomeOf, partFiles, putInPlace } from "./finish.ts";
import { findInputs, type Inputs } from "./inputs.ts";
import { begunJob, checkFiles, checkUnused, usedFolder } from "./out_folder.ts";
import { chooseSizes, chooseWorkers, defaultMemory } from "./resources.ts";

const PASSES = { split: "Reading", mill: "Writing" };
type Pass = keyof typeof PASSES;

/** New workers for the second pass free 100 MB that the first one's hold, and take 0.2 s. From here on, that pays. */
const CHUNKS_FOR_NEW_WORKERS = 100;

export interface BuildOptions extends Partial<Tolerance>, Filters, HubFlags {
  /** For the tables, the quarantine and the manifest. */
  out: string;
  /** For intermediates, and nothing else. By default, a folder in `out`. */
  work?: string;
  fileSize: number;
  keepWork?: boolean;
  /** By default, the cores that the process may use. */
  workers?: number;
  /** By default, `workers`. */
  millWorkers?: number;
  /** By default, most of what the process may use. */
  memory?: number;
  chunkSize?: number;
  limit?: number;
  /** What the bytes of the one input must add up to. */
  md5?: string;
  /** To the server of an input that is a URL. */
  connections?: number;
  /** Is told what the progress bar is told, in bytes. */
  onProgress?(pass: Pass, done: number, total: number | undefined): void;
}

/** Takes over the finished files of some keys. A rerun offers them again, whether or not they are still there. */
export type Delivery = (files: LocalFile[]) => void | Promise<void>;

/** A build in one folder, which it holds until it is disposed of. Each pass does only what is not on record yet. */
export class Build implements Disposable {
  readonly job: Job;
  /** Set if an earlier run had finished the build. */
  readonly finished: Manifest | undefined;
  readonly totals = new SplitTotals();
  readonly folder: WorkFolder;
  private readonly ids: IdList | undefined;
  private readonly lock: Disposable;
  private pool: WorkerPool | undefined;

  /** Without `paths`, it carries on with the inputs on record, which must all have been split. */
  static async open(paths: string[], options: BuildOptions): Promise<Build> {
    return new Build(await findInputs(paths, options), options);
  }

  private constructor(private readonly inputs: Inputs, readonly options: BuildOptions) {
    const { out, work = usualWorkPath(out), keepWork = false } = options;
    this.ids = options.ids === undefined ? undefined : readIdList(options.ids);
    const subset = subsetOf(options, this.ids, inputs.flavour);
    makeOutFolder(out);
    using undo = new DisposableStack();
    this.lock = undo.use(lockFolder(out));
    this.folder = new WorkFolder(work, keepWork);
    this.finished = readJob<Manifest>(manifestPath(out));
    const begun = this.finished ?? begunJob(this.folder);
    this.job = begun && inputs.paths.length === 0 ? begun : this.defineJob(subset, begun);
    if (!this.finished) { for (const entry of chunkLedger(this.folder).entries()) this.totals.add(entry); }
    const difference = begun && differenceFrom(begun, this.job, this.finished ? undefined : this.totals.next);
    if (difference) throw usedFolder(out, difference, this.finished);
    if (!begun) checkUnused(out);
    undo.move();
  }

  /** The first pass. `onChunk` is given the chunks of earlier runs too. If the build is finished, the totals are empty. */
  async split(onChunk?: Splitting["onChunk"]): Promise<SplitTotals> {
    const { job, totals, finished } = this;
    if (totals.chunks > 0) console.error(`Continuing after ${counted(totals.chunks, "chunk")}`);
    if (onChunk) { for (const entry of chunkLedger(this.folder).entries()) await onChunk(entry); }
    if (!hasPipe(job) && (finished || !totals.next)) return totals;
    if (this.inputs.paths.length === 0) throw new Error("The split is not done, and there are no inputs");
    try {
      await this.readInputs(onChunk);
    } catch (error) {
      discardUnsound(chunkLedger(this.folder), error);
      throw error instanceof OtherPipeError
        ? usedFolder(this.options.out, "other content in the pipe", finished)
        : error;
    }
    return totals;
  }

  /** The second pass. With `deliver`, the tables stay in the work folder, and that is left for `cleanUp`. */
  async mill(deliver?: Delivery): Promise<Manifest> {
    const { job, totals, folder, finished, options: { out, workers, millWorkers = workers } } = this;
    if (finished && !deliver) checkFiles(out, finished);
    if (finished) return finished;
    const { Mill } = await import("../mill/mill.ts");
    const onKeys: KeysListener | undefined = deliver && (async (files) => await deliver(partFiles(files, folder)));
    if (totals.chunks >= CHUNKS_FOR_NEW_WORKERS) this.stopWorkers();
    const mill = new Mill(totals, job, folder, this.poolOf(millWorkers), onKeys);
    using progress = await this.startProgress("mill", totals.recordBytes);
    const milled = await mill.run(progress.update);
    const { manifest, tables, quarantine } = outcomeOf(job, totals, milled, folder);
    if (tables.length === 0 && job.options.subset) throw this.abandonEmptySubset();
    for (const file of deliver ? quarantine : [...tables, ...quarantine]) putInPlace(file, out);
    writeJson(manifestPath(out), folder.temporary, manifest);
    return manifest;
  }

  cleanUp(): void {
    this.folder.discard([this.folder.path]);
  }

  [Symbol.dispose](): void {
    this.stopWorkers();
    this.lock[Symbol.dispose]();
  }

  private defineJob(subset: Job["options"]["subset"], begun: Job | undefined): Job {
    const { fileSize, limit = null, strict = false, skipInvalid = false, allowPartial = false } = this.options;
    const sizes = begun?.options ?? chooseSizes(this.options.memory ?? defaultMemory(), fileSize);
    const { chunkSize = sizes.chunkSize } = this.options, { rangeSize } = sizes;
    return {
      generator: "wikimill",
      format: FORMAT,
      flavour: this.inputs.flavour,
      inputs: this.inputs.identities,
      options: { fileSize, limit, subset, strict, skipInvalid, allowPartial, chunkSize, rangeSize },
    };
  }

  private async readInputs(onChunk: Splitting["onChunk"]): Promise<void> {
    const { job, totals, folder, finished, inputs: { paths, files } } = this, pool = this.poolOf(this.options.workers);
    const size = hasPipe(job) ? undefined : job.inputs.reduce((total, { bytes }) => total + bytes!, 0);
    using progress = await this.startProgress("split", size);
    const reading: Reading = { paths, connections: this.options.connections, pool, onRead: progress.update };
    const splitting = { job, folder, totals, workers: pool.size, ids: this.ids?.codes, onChunk };
    if (!finished) {
      folder.create();
      writeJson(folder.job, folder.temporary, job);
    }
    if (files) {
      using source = new CopySource(reading, files, totals.chunks, folder);
      await split(source, splitting);
    } else {
      using source = new DumpSource(reading, job, totals);
      if (hasPipe(job)) await source.replay(finished?.piped ?? totals);
      if (!finished && totals.next) await split(source, splitting);
    }
    // Chunks past the limit may still be in the making.
    await pool.settle();
  }

  private async startProgress(pass: Pass, total: number | undefined): Promise<Progress> {
    const progress = await startProgress(PASSES[pass], total);
    const update = (done: number): void => {
      progress.update(done);
      this.options.onProgress?.(pass, done, total);
    };
    return { ...progress, update };
  }

  /** Workers that are still running are kept, with their compiled code, if there are to be as many. */
  private poolOf(wanted: number | undefined): WorkerPool {
    const { memory = defaultMemory() } = this.options;
    const workers = chooseWorkers(memory, this.job.options, wanted ?? navigator.hardwareConcurrency);
    if (this.pool?.size === workers) return this.pool;
    if (workers < (wanted ?? 0)) {
      console.error(`Using ${counted(workers, "worker")}, since more would not fit in ${formatBytes(memory)}`);
    }
    this.stopWorkers();
    return this.pool = new Pool(new URL("../worker.ts", import.meta.url), workers);
  }

  private stopWorkers(): void {
    this.pool?.[Symbol.dispose]();
    this.pool = undefined;
  }

  /** There is nothing to keep, so the folder is freed for a build with other filters. */
  private abandonEmptySubset(): UserError {
    const subset = this.job.options.subset!, culprits = unmatched(subset, this.totals.matches);
    remove(this.folder.job);
    remove(this.folder.path);
    const filters = culprits.length > 0 ? culprits.join(" or ") : describeSubset(subset);
    return new UserError(`Nothing in the input matches ${filters}, so no table was built. Change the filters.`);
  }
}
