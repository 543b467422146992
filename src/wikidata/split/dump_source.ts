import { crc32 } from "node:zlib";
import { UserError } from "../../work/errors.ts";
import { hasPipe } from "../../input/identity.ts";
import type { Job } from "../job.ts";
import type { WorkerPool } from "../worker.ts";
import { type Batch, type BatchOptions, readBatches } from "./batches.ts";
import type { ChunkResult, ChunkSettings } from "./chunk.ts";
import type { ChunkEntry, SplitTotals } from "./chunk_ledger.ts";
import { checkInputs } from "./input_check.ts";
import type { ChunkSource } from "./source.ts";

/** A build that was made from a pipe cannot tell the same input from another without reading it. */
export class OtherPipeError extends UserError {}

type Piece = Batch & { checksum: number };

/** How to read the inputs, besides what the job says. */
export interface Reading {
  paths: string[];
  connections?: number;
  pool: WorkerPool;
  /** Is told how many of the inputs' bytes have been read. */
  onRead(bytes: number): void;
}

/** Reads JSON as batches. Disposing of it stops the reading. */
export class DumpSource implements ChunkSource<Piece, ChunkResult> {
  private readonly spare: BatchOptions["spare"] = [];
  private readonly stop = new AbortController();
  private readonly batches: AsyncIterator<Batch>;
  private checksum = 0;

  /** A pipe is read from its start, and anything else from where `totals` ends. */
  constructor(readonly reading: Reading, readonly job: Job, readonly totals: SplitTotals) {
    let total = 0;
    const { paths, pool, onRead } = reading, bytesBefore = job.inputs.map(({ bytes = 0 }) => (total += bytes) - bytes);
    this.batches = readBatches(paths, hasPipe(job) ? { input: 0, offset: 0 } : totals.next!, {
      ...job.options,
      identities: job.inputs,
      connections: reading.connections,
      bzip2: { workers: pool.size, run: (bzip2Job) => pool.run("decodeBzip2Job", bzip2Job) },
      spare: this.spare,
      signal: this.stop.signal,
      onProgress: (input, sourceOffset) => onRead(bytesBefore[input] + sourceOffset),
    })[Symbol.asyncIterator]();
  }

  /** Passes over the batches of a pipe that an earlier run made chunks of. They must be the same as then. */
  async replay({ chunks, checksum }: Pick<SplitTotals, "chunks" | "checksum">): Promise<void> {
    for (let chunk = 0; chunk < chunks; chunk++) {
      const batch = await this.next();
      if (!batch) throw new OtherPipeError();
      this.spare.push(batch.bytes.buffer);
    }
    if (this.checksum !== checksum) throw new OtherPipeError();
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Piece> {
    for (let batch; (batch = await this.next());) yield batch;
  }

  scan({ bytes, length, parts }: Piece, settings: ChunkSettings): Promise<ChunkResult> {
    const { pool } = this.reading, named = parts.map((part) => ({ ...part, name: this.job.inputs[part.input].name }));
    return pool.run("writeChunk", { ...settings, bytes, length, parts: named });
  }

  accept(batch: Piece, result: ChunkResult, isLimitReached: boolean): Omit<ChunkEntry, "chunk"> {
    this.spare.push(batch.bytes.buffer);
    const report = checkInputs(this.reading.paths, batch, result, this.totals.report, this.job.options, isLimitReached);
    if (!("contents" in result)) throw new Error("A refusal went unreported");
    const { length, parts, next, checksum } = batch;
    return { jsonBytes: length - parts.length, next, report, checksum, ...result.contents };
  }

  [Symbol.dispose](): void {
    this.stop.abort();
  }

  private async next(): Promise<Piece | undefined> {
    const { done, value: batch } = await this.batches.next();
    if (done) return undefined;
    if (hasPipe(this.job)) {
      this.checksum = crc32(batch.next ? "more" : "end", crc32(batch.bytes.subarray(0, batch.length), this.checksum));
    }
    return { ...batch, checksum: this.checksum };
  }
}
