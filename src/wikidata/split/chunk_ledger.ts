import type { InputPosition } from "../../input/resuming.ts";
import { Ledger } from "../../work/ledger.ts";
import { addCounts, type Counts } from "../counts.ts";
import { ID_LETTERS } from "../entity_id.ts";
import type { StretchReport } from "../scan/document_reader.ts";
import type { StagedFile, WorkFolder } from "../work_folder.ts";
import type { ChunkContents } from "./chunk.ts";
import { NOTHING_READ } from "./input_check.ts";

export interface ChunkEntry extends ChunkContents {
  chunk: number;
  jsonBytes: number;
  /** Where the next chunk starts. Absent in the last one. */
  next?: InputPosition;
  /** On the input that `next` is in. */
  report: StretchReport;
  /** Of all the JSON so far, where an input is a pipe. */
  checksum: number;
}

export function chunkLedger(folder: WorkFolder): Ledger<ChunkEntry> {
  return new Ledger(folder.chunkLedger);
}

/** The sum of the chunks on record. */
export class SplitTotals {
  chunks = 0;
  entities = 0;
  stubs = 0;
  jsonBytes = 0;
  /** The size of the records in all runs. */
  recordBytes = 0;
  readonly entitiesBefore: number[] = [];
  readonly rows: Counts = {};
  readonly matches: Counts = {};
  readonly quarantined: Counts = {};
  readonly quarantineFiles = new Map<number, StagedFile>();
  readonly removedSnakFiles = new Map<number, StagedFile>();
  highestIds: number[] = Array.from(ID_LETTERS, () => 0);
  next: InputPosition | undefined = { input: 0, offset: 0 };
  report = NOTHING_READ;
  checksum = 0;

  add(entry: ChunkEntry): void {
    this.chunks++;
    this.entitiesBefore.push(this.entities);
    this.entities += entry.entities;
    this.stubs += entry.stubs;
    this.jsonBytes += entry.jsonBytes;
    for (const block of Object.values(entry.runs).flat()) this.recordBytes += block[6];
    addCounts(this.rows, entry.rows);
    addCounts(this.matches, entry.matches ?? {});
    addCounts(this.quarantined, entry.quarantined);
    if (entry.quarantine) this.quarantineFiles.set(entry.chunk, entry.quarantine);
    if (entry.removedSnaks) this.removedSnakFiles.set(entry.chunk, entry.removedSnaks);
    this.highestIds = this.highestIds.map((highest, letter) => Math.max(highest, entry.highestIds[letter]));
    ({ next: this.next, report: this.report, checksum: this.checksum } = entry);
  }
}
