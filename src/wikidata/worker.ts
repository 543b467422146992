/** The module that each Web Worker of a build runs. */
import { decodeBzip2Job } from "../input/bzip2/job.ts";
import { type Pool, serve } from "../work/pool.ts";
import { millRange } from "./mill/range.ts";
import { regroup } from "./sort/merge.ts";
import { writeChunk } from "./split/chunk.ts";

const JOBS = { decodeBzip2Job, writeChunk, regroup, millRange };

export type WorkerPool = Pool<typeof JOBS>;

// V8 throws away all code that uses typed arrays when it first sees a buffer transferred, so that happens now.
const { buffer } = new DataView(new Uint8Array(new ArrayBuffer(1)).buffer);
structuredClone(buffer, { transfer: [buffer] });

serve(JOBS);
