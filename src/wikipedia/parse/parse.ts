/** `wikimill wikipedia parse`: claims the folder, runs the two passes and puts the files in place. */
import { join } from "node:path";
import { hasPipe, identify, otherInputs } from "../../input/identity.ts";
import { discardUnsound, type InputPosition } from "../../input/resuming.ts";
import { UserError } from "../../work/errors.ts";
import { exists, remove, writeJson } from "../../work/files.ts";
import { lockFolder } from "../../work/lock.ts";
import { makeOutFolder } from "../../work/out_folder.ts";
import { Pool } from "../../work/pool.ts";
import { readStamped } from "../../work/stamp.ts";
import { FORMAT, GRAPH_FILE, type Job, type Manifest, readManifest } from "../manifest.ts";
import { PARSED_TABLES } from "../tables.ts";
import type { WorkerPool } from "../worker.ts";
import { link } from "./link.ts";
import { discardWork, type Plan, putInPlace, readPlan, savePlan } from "./plan.ts";
import { chunkLedger, noPages, readDump, type ReadOptions } from "./read.ts";
import { WorkFolder } from "./work_folder.ts";

export interface ParseOptions extends ReadOptions {
  out: string;
  blacklistNamespaces: string[];
  articleNamespaces: string[];
  textFiles: boolean;
  /** By default, the cores that the process may use. */
  workers?: number;
}

export interface ParseResult {
  manifest: Manifest;
  /** An earlier run had finished it. */
  wasParsed: boolean;
}

/** Parses the dump, or carries on with a parse of it that was interrupted. */
export async function parse(inputs: string[], options: ParseOptions): Promise<ParseResult> {
  const { out, blacklistNamespaces, articleNamespaces } = options;
  const job: Job = {
    generator: "wikimill",
    kind: "wikipedia",
    format: FORMAT,
    inputs: [],
    options: { blacklistNamespaces, articleNamespaces },
  };
  for (const input of inputs) job.inputs.push(await identify(input));
  makeOutFolder(out);
  using _lock = lockFolder(out);

  const folder = new WorkFolder(out), finished = readManifest(out), begun = finished ?? begunJob(folder);
  const chunks = finished ? [] : [...chunkLedger(folder).entries()];
  const partial = finished?.partial ?? chunks.flatMap(({ partial }) => partial ?? []);
  const difference = begun &&
    differenceFrom(begun, job, partial.length > 0 && !options.allowPartial, chunks.at(-1)?.next);
  if (difference) {
    const [state, resume] = finished ? ["a finished", ""] : ["an unfinished", "Run that command again to finish it. "];
    throw new UserError(
      `${out} holds ${state} parse with ${difference}. ${resume}For this one, use another --out, or delete the folder.`,
    );
  }
  if (!begun) checkUnused(out);

  let plan = readPlan(folder) ??
    (finished ? { manifest: finished, staged: {} } : await run(inputs, job, options, folder));
  if (options.textFiles) plan = await (await import("./text_files.ts")).withTextFiles(plan, folder);
  if (plan.manifest !== finished) putInPlace(plan, folder);
  remove(folder.path);
  return { manifest: plan.manifest, wasParsed: finished !== undefined };
}

async function run(inputs: string[], job: Job, options: ParseOptions, folder: WorkFolder): Promise<Plan> {
  const workers = options.workers ?? navigator.hardwareConcurrency;
  using pool: WorkerPool = new Pool(new URL("../worker.ts", import.meta.url), workers);
  Deno.mkdirSync(folder.path, { recursive: true });
  writeJson(folder.job, folder.temporary, job);
  const chunks = await readDump(inputs, job, options, folder, pool).catch((error) => {
    discardUnsound(chunkLedger(folder), error);
    throw error;
  });
  if (chunks.every(({ pages }) => pages.rows === 0)) {
    remove(folder.path);
    throw noPages(inputs);
  }
  return savePlan(await link(job, chunks, folder, pool), folder);
}

/** A run that ended before its first chunk has no claim on the folder. Nor has one of a pipe, which may differ now. */
function begunJob(folder: WorkFolder): Job | undefined {
  const job = readStamped<Job>(folder.job, FORMAT, "wikipedia"),
    [firstChunk] = job ? chunkLedger(folder).entries() : [];
  if (firstChunk && !hasPipe(job!)) return job;
  discardWork(folder);
}

function differenceFrom(
  begun: Job,
  asked: Job,
  needsAllowPartial: boolean,
  reached?: InputPosition,
): string | undefined {
  if (hasPipe(begun)) return "input from a pipe, which cannot be compared with this input";
  const { blacklistNamespaces, articleNamespaces } = begun.options;
  const flags = JSON.stringify(begun.options) !== JSON.stringify(asked.options)
    ? `--blacklist-namespaces '${blacklistNamespaces}' --article-namespaces '${articleNamespaces}'`
    : needsAllowPartial && "--allow-partial";
  return otherInputs(begun.inputs, asked.inputs, reached) ?? (flags ? `other options (${flags})` : undefined);
}

function checkUnused(out: string): void {
  const taken = [...PARSED_TABLES, GRAPH_FILE].map((name) => join(out, name))
    .find((path) => exists(path) && !(Deno.statSync(path).isDirectory && [...Deno.readDirSync(path)].length === 0));
  if (taken) {
    throw new UserError(`${taken} is not part of a parse that wikimill knows. Move it away, or use another --out.`);
  }
}
