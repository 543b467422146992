// Cuts compressed input into stretches, and keeps the workers busy decoding those ahead of the one being read.
import type { ByteReader } from "../reader.ts";
import { PADDING_BYTES } from "./bits.ts";
import type { Bzip2Job, Bzip2Result } from "./job.ts";
import { MAX_BLOCK_INPUT, MAX_BLOCK_OUTPUT } from "./limits.ts";

export interface Bzip2Options {
  workers: number;
  /** Has a worker call `decodeBzip2Job`. */
  run(job: Bzip2Job): Promise<Bzip2Result>;
  /** Caps the compressed bytes in a job below the usual 512 KiB. */
  jobBytes?: number;
}

export interface Stretch {
  /** Where in the source `job.input` starts. */
  offset: number;
  /** Whether `job.input` reaches the end of the source. */
  reachesEnd: boolean;
  job: Bzip2Job;
  result: Promise<Bzip2Result>;
}

/** Stretches are sized to decode to about this much, whatever the compression ratio. */
const TARGET_OUTPUT = 4 << 20;
const MIN_JOB_BYTES = 4 << 10;
const FIRST_JOB_BYTES = 128 << 10;
const MAX_JOB_BYTES = 512 << 10;

interface Buffers {
  input: SharedArrayBuffer;
  output: SharedArrayBuffer;
}

/** Kept from one input to the next, because shared memory is not freed until every worker has collected its garbage. */
const spareBuffers: Buffers[] = [];

/** Yields stretches in order, to the end of the source. Each is valid until the next is asked for. */
export async function* readStretches(reader: ByteReader, options: Bzip2Options): AsyncGenerator<Stretch> {
  const maxBytes = Math.min(options.jobBytes ?? Infinity, MAX_JOB_BYTES);
  const queue: { stretch: Stretch; buffers: Buffers }[] = [];
  let jobBytes = FIRST_JOB_BYTES;
  try {
    while (true) {
      while (queue.length <= 2 * options.workers && (await reader.peek()).length > 0) {
        const buffers = spareBuffers.pop() ?? allocateBuffers();
        queue.push({ stretch: await startStretch(reader, Math.min(jobBytes, maxBytes), buffers, options), buffers });
      }
      if (queue.length === 0) return;
      const { stretch, buffers } = queue[0];
      jobBytes = nextJobBytes(stretch.job, await stretch.result);
      yield stretch;
      queue.shift();
      spareBuffers.push(buffers);
    }
  } finally {
    for (const { stretch, buffers } of queue) stretch.result.then(() => spareBuffers.push(buffers), () => {});
  }
}

/** The room for the largest possible block costs nothing until it is written to. */
function allocateBuffers(): Buffers {
  return {
    input: new SharedArrayBuffer(MAX_JOB_BYTES + MAX_BLOCK_INPUT + PADDING_BYTES),
    output: new SharedArrayBuffer(2 * TARGET_OUTPUT + MAX_BLOCK_OUTPUT),
  };
}

async function startStretch(
  reader: ByteReader,
  length: number,
  buffers: Buffers,
  options: Bzip2Options,
): Promise<Stretch> {
  const { offset } = reader;
  const wanted = length + MAX_BLOCK_INPUT;
  const bytes = (await reader.peek(wanted)).subarray(0, wanted);
  reader.advance(Math.min(length, bytes.length));

  const input = new Uint8Array(buffers.input, 0, bytes.length + PADDING_BYTES);
  input.set(bytes);
  const job = { input, from: 0, to: (reader.offset - offset) * 8, output: new Uint8Array(buffers.output) };
  const result = options.run(job);
  result.catch(() => {}); // A failure is raised when the stretch's turn comes.
  return { offset, reachesEnd: bytes.length < wanted, job, result };
}

/** Scales the job size by how far this job was from the target, at most doubling it. */
function nextJobBytes(job: Bzip2Job, { written }: Bzip2Result): number {
  return Math.max(MIN_JOB_BYTES, Math.ceil(job.to / 8 * Math.min(2, TARGET_OUTPUT / written)));
}
