/** A worker's job in the split: scan one batch of JSON, and write it as one sorted run for each section. */
import { addCount, type Counts } from "../counts.ts";
import { rowsAt } from "../entity_header.ts";
import type { Job } from "../job.ts";
import { DocumentReader, Refusal, type StretchReport } from "../scan/document_reader.ts";
import { EntityReader } from "../scan/entity_reader.ts";
import { RECORD } from "../scan/scanner.ts";
import { BYTE } from "../scan/syntax.ts";
import { ENTITIES, MAP_TABLES } from "../schema.ts";
import { datasetName, SETS } from "../sets.ts";
import type { Block } from "../sort/block.ts";
import { Selector } from "../subset/selector.ts";
import { type StagedFile, WorkFolder } from "../work_folder.ts";
import type { Part } from "./batches.ts";
import { Quarantine } from "./quarantine.ts";
import { type ScannedRecords, writeRuns } from "./runs.ts";

/** What a worker needs to make a chunk of any kind of input. */
export interface ChunkSettings extends Pick<Job, "flavour" | "options"> {
  chunk: number;
  /** Reading stops after this many entities. */
  limit: number;
  /** The codes of `--ids`. */
  ids?: Float64Array;
  workPath: string;
}

export interface ChunkJob extends ChunkSettings {
  bytes: Uint8Array<SharedArrayBuffer>;
  length: number;
  parts: (Part & { name: string })[];
}

/** What a chunk holds, counted as it was scanned. */
export interface ChunkContents {
  entities: number;
  stubs: number;
  /** By dataset. */
  rows: Counts;
  /** The greatest number after each of `ID_LETTERS`. */
  highestIds: number[];
  /** By criterion, for a subset. */
  matches?: Counts;
  quarantined: Counts;
  quarantine?: StagedFile;
  removedSnaks?: StagedFile;
  /** By section. */
  runs: Record<string, Block[]>;
}

export interface RefusalReport extends Pick<Refusal, "message" | "flag"> {
  /** From the start of the part. */
  offset: number;
  newlines: number;
}

export type ChunkResult =
  & { parts: StretchReport[] }
  /** A refusal is in the first part that has no report. */
  & ({ contents: ChunkContents } | { refusal: RefusalReport });

const reader = new EntityReader();

export function writeChunk(job: ChunkJob): ChunkResult {
  const { chunk, bytes, limit } = job;
  using quarantine = new Quarantine(new WorkFolder(job.workPath, true), chunk);
  const parts: StretchReport[] = [];
  const documents = new DocumentReader(reader, job.options, limit, (id, oddity, isKept) => {
    const { name, offset, start } = job.parts[parts.length], entity = isKept ? reader.entities.length - 1 : undefined;
    quarantine.add(oddity, bytes, { id, entity, input: name, offset: offset + oddity.start - start });
  });
  reader.clear(job.options.subset && new Selector(job, job.ids));
  reader.open(bytes, job.length);
  try {
    for (const part of job.parts) if (!documents.isFull) parts.push(documents.read(part));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const before = bytes.subarray(job.parts[parts.length].start, error.position);
    const newlines = before.reduce((count, byte) => count + +(byte === BYTE.NEWLINE), 0);
    return { parts, refusal: { message: error.message, flag: error.flag, offset: before.length, newlines } };
  }
  return { parts, contents: chunkContents(reader, job, quarantine) };
}

/** Writes all that `reader` has scanned, and the source copy's `labelMaps`. */
export function chunkContents(
  reader: EntityReader,
  { chunk, options, workPath }: ChunkSettings,
  quarantine: Quarantine,
  labelMaps?: ScannedRecords,
): ChunkContents {
  const folder = new WorkFolder(workPath, true), scanned = labelMaps ? [reader, labelMaps] : [reader];
  const runs = Object.assign({}, ...scanned.map((records) => writeRuns(records, chunk, options.rangeSize, folder)));
  const highestIds = reader.entities.highestIds
    .map((highest, letter) => Math.max(highest, labelMaps?.entities.highestIds[letter] ?? 0));
  return {
    entities: reader.entities.length,
    stubs: reader.stubs,
    rows: countRows(reader),
    highestIds,
    matches: reader.selector?.matches,
    quarantined: quarantine.counts,
    quarantine: quarantine.finish(),
    runs,
  };
}

function countRows({ entities, scanner: { tape, records } }: EntityReader): Counts {
  const tables = [...MAP_TABLES, ENTITIES], counts = SETS.map(() => tables.map(() => 0)), rows: Counts = {};
  for (let entity = 0; entity < entities.length; entity++) {
    const ofSet = counts[entities.set(entity)];
    const header = records[entities.recordsEnd(entity) - RECORD.SIZE + RECORD.START];
    for (let table = 0; table < MAP_TABLES.length; table++) ofSet[table] += rowsAt(tape.view, header, table);
    ofSet[MAP_TABLES.length]++;
  }
  for (const set of SETS) tables.forEach((table, index) => addCount(rows, datasetName(set, table), counts[set][index]));
  return rows;
}
