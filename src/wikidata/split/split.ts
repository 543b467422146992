/** The first pass: inputs to chunks. */
import { crc32 } from "node:zlib";
import { UserError } from "../../work/errors.ts";
import { syncFiles } from "../../work/files.ts";
import { inOrder } from "../../work/in_order.ts";
import { startProgress } from "../../work/progress.ts";
import { counted } from "../../work/units.ts";
import { hasPipe, type Job } from "../job.ts";
import { SECTIONS } from "../sort/section.ts";
import type { WorkFolder } from "../work_folder.ts";
import type { WorkerPool } from "../worker.ts";
import { type Batch, displayName, type InputPosition, readBatches } from "./batches.ts";
import type { ChunkResult } from "./chunk.ts";
import { type ChunkEntry, chunkLedger, SplitTotals } from "./chunk_ledger.ts";
import { checkInputs } from "./input_check.ts";

/** A build that was made from a pipe cannot tell the same input from another without reading it. */
export class OtherPipeError extends UserError {}

/** Reads the inputs as batches. Disposing of it stops the reading. */
export class BatchSource implements Disposable {
  readonly spare: SharedArrayBuffer[] = [];
  private readonly stop = new AbortController();
  private readonly batches: AsyncIterator<Batch>;
  private checksum = 0;

  constructor(
    paths: string[],
    readonly job: Job,
    from: InputPosition,
    pool: WorkerPool,
    onRead: (bytes: number) => void,
  ) {
    let total = 0;
    const bytesBefore = job.inputs.map(({ bytes = 0 }) => (total += bytes) - bytes);
    this.batches = readBatches(paths, from, {
      ...job.options,
      bzip2: { workers: pool.size, run: (bzip2Job) => pool.run("decodeBzip2Job", bzip2Job) },
      spare: this.spare,
      signal: this.stop.signal,
      onProgress: (input, sourceOffset) => onRead(bytesBefore[input] + sourceOffset),
    })[Symbol.asyncIterator]();
  }

  /** Passes over the batches that an earlier run made chunks of, and tells whether they are the same as then. */
  async replay(chunks: number, checksum: number): Promise<boolean> {
    for (let chunk = 0; chunk < chunks; chunk++) {
      const batch = await this.next();
      if (!batch) return false;
      this.spare.push(batch.bytes.buffer);
    }
    return this.checksum === checksum;
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Batch & { checksum: number }> {
    for (let batch; (batch = await this.next());) yield batch;
  }

  [Symbol.dispose](): void {
    this.stop.abort();
  }

  private async next(): Promise<Batch & { checksum: number } | undefined> {
    const { done, value: batch } = await this.batches.next();
    if (done) return undefined;
    if (hasPipe(this.job)) {
      this.checksum = crc32(batch.next ? "more" : "end", crc32(batch.bytes.subarray(0, batch.length), this.checksum));
    }
    return { ...batch, checksum: this.checksum };
  }
}

/** Makes the chunks that are not on record yet. */
export async function split(paths: string[], job: Job, folder: WorkFolder, pool: WorkerPool): Promise<SplitTotals> {
  const ledger = chunkLedger(folder), totals = new SplitTotals(), { options } = job, limit = options.limit ?? Infinity;
  for (const entry of ledger.entries()) totals.add(entry);
  if (totals.chunks > 0) console.error(`Continuing after ${counted(totals.chunks, "chunk")}`);
  const from = hasPipe(job) ? { input: 0, offset: 0 } : totals.next;
  if (!from) return totals;

  const size = hasPipe(job) ? undefined : job.inputs.reduce((total, { bytes }) => total + bytes!, 0);
  using progress = await startProgress("Reading", size);
  using source = new BatchSource(paths, job, from, pool, progress.update);
  if (hasPipe(job) && !await source.replay(totals.chunks, totals.checksum)) throw new OtherPipeError();
  if (!totals.next) return totals;

  function scan(chunk: number, batch: Batch): Promise<ChunkResult> {
    return pool.run("writeChunk", {
      chunk,
      bytes: batch.bytes,
      length: batch.length,
      parts: batch.parts.map((part) => ({ ...part, name: paths[part.input] })),
      tolerance: options,
      limit: limit - totals.entities,
      rangeSize: options.rangeSize,
      workPath: folder.path,
    });
  }

  let started = totals.chunks;
  const scanned = inOrder(source, pool.size + 1, async (batch) => {
    const chunk = started++, entitiesBefore = totals.entities;
    return { batch, chunk, entitiesBefore, result: await scan(chunk, batch) };
  });
  for await (let { batch, chunk, entitiesBefore, result } of scanned) {
    // How many entities the limit leaves for this chunk was not known while those before it were being scanned.
    const mayOvershoot = "refusal" in result || totals.entities + result.contents.entities >= limit;
    if (mayOvershoot && limit < Infinity && entitiesBefore < totals.entities) {
      result = await scan(chunk, batch);
    }
    source.spare.push(batch.bytes.buffer);

    const isLimitReached = "contents" in result && totals.entities + result.contents.entities >= limit;
    const report = checkInputs(paths, batch, result, totals.report, options, isLimitReached);
    if (!("contents" in result)) throw new Error("A refusal went unreported");
    const entry: ChunkEntry = {
      chunk,
      jsonBytes: batch.length - batch.parts.length,
      next: isLimitReached ? undefined : batch.next,
      report,
      checksum: batch.checksum,
      ...result.contents,
    };
    if (!entry.next && totals.entities + entry.entities === 0) throw noEntity(paths);
    await syncFiles(filesOf(entry, folder));
    await ledger.append(entry);
    totals.add(entry);
    if (!entry.next) break;
  }
  return totals;
}

function filesOf({ chunk, runs, quarantine }: ChunkEntry, folder: WorkFolder): string[] {
  const paths = SECTIONS.filter(({ name }) => name in runs).map((section) => folder.chunkRun(section, chunk));
  return quarantine ? [...paths, folder.staged(quarantine.name)] : paths;
}

function noEntity(paths: string[]): UserError {
  const where = paths.length === 1 ? displayName(paths[0]) : "any of the inputs";
  return new UserError(
    `There is no entity to build in ${where}: only stubs for missing entities, or text that had to be set aside.`,
  );
}
