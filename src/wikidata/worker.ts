/** The module that each Web Worker of a build runs. */
import { decodeBzip2Job } from "../input/bzip2/job.ts";
import { type Pool, serve } from "../work/pool.ts";
import { millRange } from "./mill/range.ts";
import { regroup } from "./sort/merge.ts";
import { writeChunk } from "./split/chunk.ts";

const JOBS = { decodeBzip2Job, writeChunk, regroup, millRange };

export type WorkerPool = Pool<typeof JOBS>;

serve(JOBS);
