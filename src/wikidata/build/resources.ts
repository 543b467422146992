import process from "node:process";
import { KIB, MIB } from "../../work/units.ts";
import type { JobOptions } from "../job.ts";

export const MIN_MEMORY = 300e6;

const CHUNK_SIZE = 32 * MIB;
const RANGE_SIZE = 16 * MIB;
const MIN_RANGE_SIZE = 32 * KIB;

/** What the process and each worker take before any data. */
const PROCESS_BYTES = 170 * MIB;
const WORKER_BYTES = 70 * MIB;

type Sizes = Pick<JobOptions, "chunkSize" | "rangeSize">;

/** Three quarters of what the machine, or the container, has. */
export function defaultMemory(): number {
  return 0.75 * Math.min(Deno.systemMemoryInfo().total, process.constrainedMemory() || Infinity);
}

/** A worker holds a batch and its tape, then a range and its columns. One more batch is being filled. */
function dataBytes({ chunkSize, rangeSize }: Sizes, workers: number): number {
  return chunkSize + workers * (1.5 * chunkSize + 4 * rangeSize);
}

/** The usual sizes, unless not even one worker would fit. They never depend on the number of workers. */
export function chooseSizes(memory: number, fileSize: number): Sizes {
  const room = memory - PROCESS_BYTES - WORKER_BYTES;
  const scale = Math.min(1, room / dataBytes({ chunkSize: CHUNK_SIZE, rangeSize: RANGE_SIZE }, 1));
  return {
    chunkSize: Math.floor(scale * CHUNK_SIZE),
    // A file takes whole ranges, so small files need small ones.
    rangeSize: Math.max(MIN_RANGE_SIZE, Math.min(fileSize, Math.floor(scale * RANGE_SIZE))),
  };
}

/** As many of the `wanted` workers as fit, and at least one. */
export function chooseWorkers(memory: number, sizes: Sizes, wanted: number): number {
  let workers = 1;
  const fits = (count: number): boolean => PROCESS_BYTES + count * WORKER_BYTES + dataBytes(sizes, count) <= memory;
  while (workers < wanted && fits(workers + 1)) workers++;
  return workers;
}
