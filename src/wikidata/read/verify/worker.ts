/** The module that each Web Worker of `verify --against` runs. */
import { decodeBzip2Job } from "../../../input/bzip2/job.ts";
import { type Pool, serve } from "../../../work/pool.ts";
import { digestInput, digestLines } from "./digests.ts";

const JOBS = { decodeBzip2Job, digestInput, digestLines };

export type VerifyPool = Pool<typeof JOBS>;

serve(JOBS);
