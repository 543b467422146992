/** The first pass: inputs to chunks. */
import { displayName } from "../../input/identity.ts";
import type { InputPosition } from "../../input/resuming.ts";
import { UserError } from "../../work/errors.ts";
import { syncFiles } from "../../work/files.ts";
import { inOrder } from "../../work/in_order.ts";
import { Ledger } from "../../work/ledger.ts";
import { startProgress } from "../../work/progress.ts";
import { counted } from "../../work/units.ts";
import type { Job } from "../manifest.ts";
import type { Site } from "../site.ts";
import type { WorkerPool } from "../worker.ts";
import { type Batch, readBatches } from "./batches.ts";
import type { ChunkContents } from "./chunk.ts";
import { rulesFor } from "./classify.ts";
import { type BatchXml, siteOf } from "./walk.ts";
import type { WorkFolder } from "./work_folder.ts";

export interface ChunkEntry extends ChunkContents {
  xmlBytes: number;
  next: InputPosition;
  /** In the first chunk. */
  site?: Site;
  /** The name of the input that is cut off in this chunk. */
  partial?: string;
}

export interface ReadOptions {
  allowPartial: boolean;
  chunkSize: number;
}

export function chunkLedger(folder: WorkFolder): Ledger<ChunkEntry> {
  return new Ledger(folder.ledger);
}

/** Makes the chunks that are not on record yet, and returns all. */
export async function readDump(
  inputs: string[],
  job: Job,
  options: ReadOptions,
  folder: WorkFolder,
  pool: WorkerPool,
): Promise<ChunkEntry[]> {
  const ledger = chunkLedger(folder), chunks = [...ledger.entries()];
  if (chunks.length > 0) console.error(`Continuing after ${counted(chunks.length, "chunk")}`);
  const from = chunks.at(-1)?.next ?? { input: 0, offset: 0 };
  if (from.input === inputs.length) return chunks;

  let total = 0;
  const bytesBefore = job.inputs.map(({ bytes = 0 }) => (total += bytes) - bytes), spare: SharedArrayBuffer[] = [];
  using progress = await startProgress("Reading", job.inputs.every(({ bytes }) => bytes) ? total : undefined);
  const batches = readBatches(inputs, from, {
    chunkSize: options.chunkSize,
    spare,
    inputOptions: (input) => ({
      bzip2: { workers: pool.size, run: (bzip2Job) => pool.run("decodeBzip2Job", bzip2Job) },
      version: job.inputs[input].version,
    }),
    onProgress: (input, sourceOffset) => progress.update(bytesBefore[input] + sourceOffset),
  });

  let site = chunks[0]?.site, started = chunks.length;
  const written = inOrder(batches, pool.size + 1, async (batch) => {
    const { name, bytes, length, offset } = batch,
      xml: BatchXml = { name, bytes, length, offset, isLast: !!batch.ending };
    const paths = folder.chunk(started++);
    site ??= siteOf(xml) ?? raise(batch.ending?.truncation ?? noPages([name]));
    return { batch, paths, ...await pool.run("writeChunk", { batch: xml, rules: rulesFor(site, job.options), paths }) };
  });
  for await (const { batch, paths, contents, endsDocument } of written) {
    spare.push(batch.bytes.buffer);
    const cut = cutOf(batch, endsDocument);
    if (cut && !options.allowPartial) {
      throw new UserError(`${cut.message} Or add --allow-partial to take the pages before the cut.`);
    }
    const entry: ChunkEntry = {
      ...contents,
      xmlBytes: batch.length,
      next: batch.next,
      site: chunks.length === 0 ? site : undefined,
      partial: cut && batch.name,
    };
    await syncFiles(Object.values(paths));
    await ledger.append(entry);
    chunks.push(entry);
  }
  return chunks;
}

function cutOf({ name, offset, length, ending }: Batch, endsDocument: boolean): UserError | undefined {
  if (!ending || endsDocument || ending.truncation) return ending?.truncation;
  return new UserError(
    `Cannot read ${name}: it is cut off at byte ${offset + length} of the XML, before </mediawiki>. ` +
      "Fetch the whole file.",
  );
}

export function noPages(inputs: string[]): UserError {
  const where = inputs.length === 1 ? displayName(inputs[0]) : "the inputs";
  return new UserError(`There is no whole page in ${where}. Give a dump such as pages-articles.xml.bz2.`);
}

function raise(error: Error): never {
  throw error;
}
