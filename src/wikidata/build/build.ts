import { join } from "node:path";
import { UserError } from "../../work/errors.ts";
import { exists, ifFound, remove, writeJson } from "../../work/files.ts";
import { lockFolder } from "../../work/lock.ts";
import { Pool } from "../../work/pool.ts";
import { counted, formatBytes } from "../../work/units.ts";
import { differenceFrom, FORMAT, hasPipe, identify, type Job, readJob } from "../job.ts";
import { type Manifest, manifestPath } from "../manifest.ts";
import type { Tolerance } from "../scan/document_reader.ts";
import { TABLES } from "../schema.ts";
import { datasetName, SETS } from "../sets.ts";
import { chunkLedger } from "../split/chunk_ledger.ts";
import { BatchSource, OtherPipeError, split } from "../split/split.ts";
import { WorkFolder } from "../work_folder.ts";
import type { WorkerPool } from "../worker.ts";
import { finish, QUARANTINE_FOLDER } from "./finish.ts";
import { chooseSizes, chooseWorkers, defaultMemory } from "./resources.ts";

export interface BuildOptions extends Tolerance {
  out: string;
  fileSize: number;
  keepWork: boolean;
  /** By default, the cores that the process may use. */
  workers?: number;
  /** By default, most of what the process may use. */
  memory?: number;
  chunkSize?: number;
  limit?: number;
}

export interface BuildResult {
  manifest: Manifest;
  /** An earlier run had finished it. */
  wasBuilt: boolean;
}

/** Builds the tables, or carries on with a build of them that was interrupted. */
export async function build(paths: string[], options: BuildOptions): Promise<BuildResult> {
  const { out, memory = defaultMemory() } = options, inputs = paths.map(identify);
  if (ifFound(() => Deno.statSync(out))?.isDirectory === false) {
    throw new UserError(`Cannot build into ${out}: it is a file. Give --out a folder.`);
  }
  Deno.mkdirSync(out, { recursive: true });
  using _lock = lockFolder(out);

  const folder = new WorkFolder(join(out, ".wikimill-work"), options.keepWork);
  const finished = readJob<Manifest>(manifestPath(out)), begun = finished ?? begunJob(folder);
  const job = defineJob(inputs, options, begun?.options ?? chooseSizes(memory, options.fileSize));
  const difference = begun && differenceFrom(begun, job);
  if (difference) throw usedFolder(out, difference, finished);
  if (!begun) checkUnused(out);

  const workers = chooseWorkers(memory, job.options, options.workers ?? navigator.hardwareConcurrency);
  if (workers < (options.workers ?? 0)) {
    console.error(`Using ${counted(workers, "worker")}, since more would not fit in ${formatBytes(memory)}`);
  }
  using pool: WorkerPool = new Pool(new URL("../worker.ts", import.meta.url), workers);
  try {
    if (finished) await checkFinished(paths, finished, out, pool);
    const manifest = finished ?? await run(paths, job, out, folder, pool);
    folder.discard([folder.path]);
    return { manifest, wasBuilt: finished !== undefined };
  } catch (error) {
    throw error instanceof OtherPipeError ? usedFolder(out, "other content in the pipe", finished) : error;
  }
}

async function run(paths: string[], job: Job, out: string, folder: WorkFolder, pool: WorkerPool): Promise<Manifest> {
  folder.create();
  writeJson(folder.job, folder.temporary, job);
  // Loaded while the first chunk is read, rather than before.
  const loadingMill = import("../mill/mill.ts");
  const totals = await split(paths, job, folder, pool);
  const { mill } = await loadingMill;
  // Chunks past the limit may still be in the making.
  await pool.settle();
  return finish(out, job, totals, await mill(totals, job.options, folder, pool), folder);
}

function defineJob(inputs: Job["inputs"], options: BuildOptions, sizes: ReturnType<typeof chooseSizes>): Job {
  const { fileSize, limit = null, strict, skipInvalid, allowPartial, chunkSize = sizes.chunkSize } = options;
  return {
    generator: "wikimill",
    format: FORMAT,
    inputs,
    options: { fileSize, limit, strict, skipInvalid, allowPartial, chunkSize, rangeSize: sizes.rangeSize },
  };
}

/** A run that ended before its first chunk has no claim on the folder. */
function begunJob(folder: WorkFolder): Job | undefined {
  const job = readJob(folder.job), [firstChunk] = job ? chunkLedger(folder).entries() : [];
  if (firstChunk) return job;
  remove(folder.path);
}

function checkUnused(out: string): void {
  const names = [QUARANTINE_FOLDER, ...SETS.flatMap((set) => TABLES.map((table) => datasetName(set, table)))];
  const taken = names.map((name) => join(out, name)).find(exists);
  if (taken) {
    throw new UserError(`${taken} is not part of a build that wikimill knows. Move it away, or use another --out.`);
  }
}

async function checkFinished(paths: string[], manifest: Manifest, out: string, pool: WorkerPool): Promise<void> {
  if (hasPipe(manifest)) {
    using source = new BatchSource(paths, manifest, { input: 0, offset: 0 }, pool, () => {});
    if (!await source.replay(manifest.piped!.chunks, manifest.piped!.checksum)) throw new OtherPipeError();
  }
  for (const { path, bytes } of [...manifest.files, ...manifest.quarantine]) {
    if (ifFound(() => Deno.statSync(join(out, path)))?.size === bytes) continue;
    throw new UserError(
      `${out} holds this build, but ${path} is missing or changed. Use another --out, or delete the folder to build again.`,
    );
  }
}

function usedFolder(out: string, difference: string, finished: Manifest | undefined): UserError {
  const [state, resume] = finished ? ["a finished", ""] : ["an unfinished", "Run that command again to finish it. "];
  return new UserError(
    `${out} holds ${state} build with ${difference}. ${resume}For this one, use another --out, or delete the folder.`,
  );
}
