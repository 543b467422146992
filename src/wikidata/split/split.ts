/** The first pass: inputs to chunks. */
import { displayName } from "../../input/identity.ts";
import { UserError } from "../../work/errors.ts";
import { syncFiles } from "../../work/files.ts";
import { inOrder } from "../../work/in_order.ts";
import type { Job } from "../job.ts";
import { SECTIONS } from "../sort/section.ts";
import type { WorkFolder } from "../work_folder.ts";
import type { ChunkSettings } from "./chunk.ts";
import { type ChunkEntry, chunkLedger, type SplitTotals } from "./chunk_ledger.ts";
import { MORE_BYTES } from "./input_check.ts";
import type { ChunkSource, Scanned } from "./source.ts";

export interface Splitting {
  job: Job;
  folder: WorkFolder;
  /** Of the chunks on record. New ones are added. */
  totals: SplitTotals;
  workers: number;
  /** The codes of `--ids`. */
  ids?: Float64Array;
  /** Is given each chunk once it is on record. */
  onChunk?(entry: ChunkEntry): void | Promise<void>;
}

/** Makes the chunks that are not on record yet. */
export async function split<Piece, Result extends Scanned>(
  source: ChunkSource<Piece, Result>,
  { job, folder, totals, workers, ids, onChunk }: Splitting,
): Promise<void> {
  const ledger = chunkLedger(folder), { flavour, options } = job, limit = options.limit ?? Infinity;
  const settings = (chunk: number): ChunkSettings => ({
    flavour,
    options,
    chunk,
    limit: limit - totals.entities,
    ids,
    workPath: folder.path,
  });
  const reachesLimit = (result: Scanned): boolean =>
    "contents" in result && totals.entities + result.contents.entities >= limit;

  let started = totals.chunks;
  const scanned = inOrder(source, workers + 1, async (piece) => {
    const chunk = started++, entitiesBefore = totals.entities;
    return { piece, chunk, entitiesBefore, result: await source.scan(piece, settings(chunk)) as Result };
  });
  for await (let { piece, chunk, entitiesBefore, result } of scanned) {
    // How many entities the limit leaves for this chunk was not known while those before it were being scanned.
    const mayOvershoot = "refusal" in result || reachesLimit(result);
    if (mayOvershoot && limit < Infinity && entitiesBefore < totals.entities) {
      result = await source.scan(piece, settings(chunk));
    }
    const entry = { chunk, ...source.accept(piece, result, reachesLimit(result)) };
    if (reachesLimit(result)) entry.next = undefined;
    if (!entry.next && totals.entities + entry.entities === 0) throw noEntity(job);
    await syncFiles(filesOf(entry, folder));
    await ledger.append(entry);
    totals.add(entry);
    await onChunk?.(entry);
    if (!entry.next) break;
  }
}

function filesOf({ chunk, runs, quarantine, removedSnaks }: ChunkEntry, folder: WorkFolder): string[] {
  const paths = SECTIONS.filter(({ name }) => name in runs).map((section) => folder.chunkRun(section, chunk));
  return paths.concat([quarantine, removedSnaks].flatMap((file) => file ? [folder.staged(file.name)] : []));
}

function noEntity({ inputs, options }: Job): UserError {
  const where = inputs.length === 1 ? displayName(inputs[0].name) : "any of the inputs";
  return new UserError(
    `There is no entity to build in ${where}: only stubs for missing entities, or text that had to be set aside.` +
      (options.allowPartial ? ` ${MORE_BYTES}` : ""),
  );
}
