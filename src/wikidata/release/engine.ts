/** Runs the engine of `build` in a release's folder, and keeps the markers in step with it. */
import { basename } from "node:path";
import { isUrl } from "../../http/url.ts";
import { WrongMd5Error } from "../../input/md5.ts";
import { UserError } from "../../work/errors.ts";
import { exists, remove } from "../../work/files.ts";
import { counted, MIB } from "../../work/units.ts";
import { Build, type BuildOptions } from "../build/build.ts";
import { begunJob } from "../build/out_folder.ts";
import { type Counts, totalOf } from "../counts.ts";
import { differenceFrom, type Job, readJob } from "../job.ts";
import { type Manifest, manifestPath } from "../manifest.ts";
import { ENTITIES, TABLES } from "../schema.ts";
import { datasetName, type EntitySet, MAIN, SCHOLAR, SETS } from "../sets.ts";
import type { ChunkEntry } from "../split/chunk_ledger.ts";
import { WorkFolder } from "../work_folder.ts";
import type { Activity } from "./activity.ts";
import { checkDisk, type DiskOptions, roomForBuild } from "./disk.ts";
import { verifiedMd5 } from "./download.ts";
import { type DumpOptions, dumpUrl, expectedMd5, USUAL_FORMAT } from "./dump_host.ts";
import type { ReleaseFolder } from "./folder.ts";
import { parseDumpName } from "./names.ts";

const FILE_SIZE = 500 * MIB;
const STAGES = { split: "reading", mill: "writing" };

type Tuning = "workers" | "memory" | "fileSize" | "chunkSize" | "limit" | "strict" | "skipInvalid";

export interface EngineOptions extends DumpOptions, DiskOptions, Partial<Pick<BuildOptions, Tuning>> {
  finaliseWorkers?: number;
  /** Whether a missing `limit` asks for the whole dump, rather than for whatever an earlier step was given. */
  isLimitBinding?: boolean;
}

export function finishedBuild(folder: ReleaseFolder): Manifest | undefined {
  return readJob<Manifest>(manifestPath(folder.path));
}

/** The options that the build was begun with need not be given again, but must not be contradicted. */
export function settle(folder: ReleaseFolder, begun: Job | undefined, options: EngineOptions): BuildOptions {
  const { workers, finaliseWorkers, memory, connections, isLimitBinding, strict = false } = options;
  const was = begun?.options, { fileSize = was?.fileSize ?? FILE_SIZE, chunkSize = was?.chunkSize } = options;
  const { limit = isLimitBinding ? undefined : was?.limit ?? undefined, skipInvalid = was?.skipInvalid } = options;
  const shape = { fileSize, chunkSize, limit, strict, skipInvalid };
  const difference = begun &&
    differenceFrom(begun, { ...begun, options: { ...was, ...shape, limit: limit ?? null } as Job["options"] });
  if (difference) throw begunOtherwise(folder, difference);
  return { ...shape, out: folder.path, work: folder.work, workers, millWorkers: finaliseWorkers, memory, connections };
}

function begunOtherwise(folder: ReleaseFolder, difference: string): UserError {
  return new UserError(
    `${folder.path} holds a build with ${difference}. To start afresh, delete that folder or use another --releases-dir.`,
  );
}

/** For a build that is not finished. It reads the stored dump, or else streams it, or needs none. */
export async function openBuild(activity: Activity, options: EngineOptions): Promise<Build> {
  const { folder } = activity, begun = begunJob(new WorkFolder(folder.work, false));
  const buildOptions: BuildOptions = {
    ...settle(folder, begun, options),
    onProgress: (pass, done, total) => activity.progress(STAGES[pass], done, total),
  };
  if (!begun) folder.clearMarkers();
  if (folder.isDone("split")) return await Build.open([], buildOptions);

  activity.begin("split");
  const was = begun?.inputs[0], begunFormat = was && parseDumpName(was.name)?.format;
  const format = options.format ?? begunFormat ?? folder.storedFormat() ?? USUAL_FORMAT, stored = folder.dump(format);
  if (was && was.name !== basename(stored)) throw begunOtherwise(folder, `another dump (${was.name})`);
  const md5 = options.md5 ?? verifiedMd5(stored) ?? await expectedMd5(options, folder.release, format);
  if (was && was.md5 !== md5) throw begunOtherwise(folder, `a dump that has changed since (its md5 was ${was.md5})`);

  using undo = new DisposableStack();
  const input = exists(stored) ? stored : dumpUrl(options, folder.release, format);
  const build = undo.use(await Build.open([input], { ...buildOptions, md5 }));
  const { inputs: [{ bytes = 0 }], options: { limit } } = build.job, read = build.totals.next?.restart?.source ?? 0;
  if (!limit && build.totals.next) checkDisk(folder.path, roomForBuild(format, bytes, read), "The build", options);
  undo.move();
  return build;
}

/** Does nothing if the split is done. */
export async function split(build: Build, folder: ReleaseFolder): Promise<void> {
  if (folder.isDone("split")) return;
  // The engine goes through the chunks of earlier runs too.
  for (const set of SETS) folder.mark("chunks", set, "");
  const totals = await build.split((entry) => listChunk(folder, entry)).catch((error) => {
    throw error instanceof WrongMd5Error ? discardChunks(folder, error) : error;
  });
  for (const set of SETS) {
    const rows = TABLES.reduce((total, table) => total + (totals.rows[datasetName(set, table)] ?? 0), 0);
    folder.mark("route", set, `${entitiesIn(totals.rows, set)} entities, ${rows} rows\n`);
  }
  folder.mark("split", SCHOLAR, `${totals.chunks} chunks, ${entitiesIn(totals.rows, SCHOLAR)} entities\n`);
  folder.mark("split", MAIN, `${totals.chunks} chunks, ${totals.entities} entities\n`);
  const values = totalOf(totals.quarantined);
  if (values > 0) console.error(`Set ${counted(values, "value")} aside. Promotion will need --accept-quarantine`);
}

function entitiesIn(rows: Counts, set: EntitySet): number {
  return rows[datasetName(set, ENTITIES)] ?? 0;
}

/** A chunk holds both sets. The main folder counts all its entities, and the other the scholarly ones. */
function listChunk(folder: ReleaseFolder, { chunk, entities, rows, jsonBytes }: ChunkEntry): void {
  for (const set of SETS) {
    const line = { chunk, rows: set === MAIN ? entities : entitiesIn(rows, set), json_bytes: jsonBytes };
    Deno.writeTextFileSync(folder.marker("chunks", set), `${JSON.stringify(line)}\n`, { append: true });
  }
}

/** Any of them may be of the wrong bytes, so a rerun must not build on them. */
function discardChunks(folder: ReleaseFolder, { input, actual, expected }: WrongMd5Error): UserError {
  remove(new WorkFolder(folder.work, false).job);
  remove(folder.work);
  folder.clearMarkers();
  const remedy = isUrl(input)
    ? "Run the command again, perhaps with another --dumps-url"
    : "Move it away, and run again";
  return new UserError(
    `The md5 of ${input} is ${actual}, but should be ${expected}, so its chunks were discarded. ${remedy}.`,
  );
}
