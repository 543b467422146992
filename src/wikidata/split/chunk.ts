/** A worker's job in the split: scan one batch of JSON, and write it as one sorted run for each section. */
import { basename } from "node:path";
import { addCount, type Counts } from "../counts.ts";
import { ID_LETTERS, letterOf, numberOf } from "../entity_id.ts";
import { DocumentReader, Refusal, type StretchReport, type Tolerance } from "../scan/document_reader.ts";
import { EntityReader } from "../scan/entity_reader.ts";
import { RECORD } from "../scan/scanner.ts";
import { BYTE } from "../scan/syntax.ts";
import { ENTITIES, MAP_TABLES } from "../schema.ts";
import { datasetName } from "../sets.ts";
import type { Block } from "../sort/block.ts";
import { rowCountAt } from "../tape.ts";
import { type StagedFile, WorkFolder } from "../work_folder.ts";
import type { Part } from "./batches.ts";
import { Quarantine } from "./quarantine.ts";
import { writeRuns } from "./runs.ts";

export interface ChunkJob {
  chunk: number;
  bytes: Uint8Array<SharedArrayBuffer>;
  length: number;
  parts: (Part & { name: string })[];
  tolerance: Tolerance;
  /** Reading stops after this many entities. */
  limit: number;
  rangeSize: number;
  workPath: string;
}

/** What a chunk holds, counted as it was scanned. */
export interface ChunkContents {
  entities: number;
  stubs: number;
  /** By dataset. */
  rows: Counts;
  /** The greatest number after each of `ID_LETTERS`. */
  highestIds: number[];
  quarantined: Counts;
  quarantine?: StagedFile;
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
  const folder = new WorkFolder(job.workPath, true), quarantine = new Quarantine(folder, chunk, bytes);
  const parts: StretchReport[] = [];
  const documents = new DocumentReader(reader, job.tolerance, limit, (id, oddity) => {
    const { name, offset, start } = job.parts[parts.length];
    quarantine.add(id, oddity, basename(name), offset + oddity.start - start);
  });
  reader.open(bytes, job.length);
  try {
    for (const part of job.parts) if (!documents.isFull) parts.push(documents.read(part));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    quarantine.finish();
    const before = bytes.subarray(job.parts[parts.length].start, error.position);
    const newlines = before.reduce((count, byte) => count + +(byte === BYTE.NEWLINE), 0);
    return { parts, refusal: { message: error.message, flag: error.flag, offset: before.length, newlines } };
  }
  const contents = {
    ...countEntities(),
    quarantined: quarantine.counts,
    quarantine: quarantine.finish(),
    runs: writeRuns(reader, chunk, job.rangeSize, folder),
  };
  return { parts, contents };
}

function countEntities(): Pick<ChunkContents, "entities" | "stubs" | "rows" | "highestIds"> {
  const { entities, stubs, scanner: { tape, records } } = reader;
  const rows: Counts = {}, highestIds = Array.from(ID_LETTERS, () => 0);
  for (const { code } of entities) highestIds[letterOf(code)] = Math.max(highestIds[letterOf(code)], numberOf(code));
  for (const [set, members] of Map.groupBy(entities, (entity) => entity.set)) {
    const headers = members.map(({ recordsEnd }) => records[recordsEnd - RECORD.SIZE + RECORD.START]);
    addCount(rows, datasetName(set, ENTITIES), members.length);
    MAP_TABLES.forEach((table, index) => {
      const count = headers.reduce((sum, header) => sum + tape.view.getInt32(rowCountAt(header, index), true), 0);
      addCount(rows, datasetName(set, table), count);
    });
  }
  return { entities: entities.length, stubs, rows, highestIds };
}
