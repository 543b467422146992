/** The module that each Web Worker of a build runs. */
import { decodeBzip2Job } from "../input/bzip2/job.ts";
import { type Pool, serve } from "../work/pool.ts";
import type { CopyJob, CopyResult } from "./copy/copy_chunk.ts";
import { millRange } from "./mill/range.ts";
import { regroup } from "./sort/merge.ts";
import { writeChunk } from "./split/chunk.ts";
import { subclassEdges } from "./subset/subclass_edges.ts";

/** Loaded on first use, so that a build from a dump does not wait for a Parquet reader. */
async function writeCopyChunk(job: CopyJob): Promise<CopyResult> {
  return await (await import("./copy/copy_chunk.ts")).writeCopyChunk(job);
}

const JOBS = { decodeBzip2Job, writeChunk, writeCopyChunk, regroup, subclassEdges, millRange };

export type WorkerPool = Pool<typeof JOBS>;

serve(JOBS);
