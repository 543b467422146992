/** The module that each Web Worker of a parse runs. */
import { decodeBzip2Job } from "../input/bzip2/job.ts";
import { type Pool, serve } from "../work/pool.ts";
import { writeChunk } from "./parse/chunk.ts";
import { resolveChunk } from "./parse/resolve.ts";

const JOBS = { decodeBzip2Job, writeChunk, resolveChunk };

export type WorkerPool = Pool<typeof JOBS>;

serve(JOBS);
