import type { EntityList } from "../scan/entity_list.ts";
import { RECORD, type Scanner } from "../scan/scanner.ts";
import { TABLES } from "../schema.ts";
import { SETS } from "../sets.ts";
import { type Block, runWriter as run } from "../sort/block.ts";
import { blockBytesFor } from "../sort/ranges.ts";
import { SECTIONS } from "../sort/section.ts";
import { sourceOf } from "../sort/source.ts";
import type { WorkFolder } from "../work_folder.ts";

const { END, KEY, SIZE, START, TABLE } = RECORD;

/** For each set and table, the position of its section. */
const SECTION_INDEXES = SETS.map((set) =>
  TABLES.map((table) => SECTIONS.findIndex((section) => section.table === table && (section.set ?? set) === set))
);

/** Written to only so that the reads that warm the cache are not optimised away. */
const sink = new Int32Array(1);
const READ_AHEAD = 3 * 64;

/** The records on one scanner's tape, and whose they are, in the order of the input. */
export interface ScannedRecords {
  scanner: Scanner;
  entities: EntityList;
}

/** Sorts the scanned records by section, key and id, and writes a run for each section that has any. */
export function writeRuns(
  { scanner, entities }: ScannedRecords,
  chunk: number,
  rangeSize: number,
  folder: WorkFolder,
): Record<string, Block[]> {
  const { tape, records, recordsEnd, keys: { names } } = scanner;
  const buckets = new Buckets(entities, chunk, records.subarray(0, recordsEnd), names.length);
  const keys = names.flatMap((name, key) => name === undefined ? [] : [{ name, key }])
    .sort((one, other) => one.name < other.name ? -1 : 1);

  const runs: Record<string, Block[]> = {};
  for (const [index, section] of SECTIONS.entries()) {
    run.blockBytes = blockBytesFor(rangeSize * section.rangeShare);
    for (const { name, key } of keys) buckets.write(index * names.length + key, name, tape.view);
    if (!run.isEmpty) runs[section.name] = run.save(folder.chunkRun(section, chunk));
  }
  return runs;
}

/** A counting sort of records, taken in the order of their ids, into a bucket for each section and key. */
class Buckets {
  private readonly ids: Float64Array;
  private readonly sources: Float64Array;
  /** For each record in its sorted place: its entity's index, and where it starts and ends on the tape. */
  private readonly sorted: Int32Array;
  /** Once all are placed, bucket `b` runs from `bounds[b]` to `bounds[b + 1]`. */
  private readonly bounds: Int32Array;

  constructor(readonly entities: EntityList, chunk: number, readonly records: Int32Array, readonly keyCount: number) {
    const ids = this.ids = new Float64Array(entities.length).map((_, index) => entities.sortKey(index));
    this.sources = ids.map((_, index) => sourceOf(chunk, index, entities.set(index)));
    this.sorted = new Int32Array(3 * records.length / SIZE);
    this.bounds = new Int32Array(SECTIONS.length * keyCount + 2);
    const byId = new Int32Array(entities.length).map((_, index) => index).sort((one, other) => ids[one] - ids[other]);
    byId.forEach((entity) => this.count(entity));
    accumulate(this.bounds);
    byId.forEach((entity) => this.place(entity));
  }

  write(bucket: number, key: string, tape: DataView): void {
    const { ids, sources, sorted, bounds } = this;
    for (let i = 3 * bounds[bucket], end = 3 * bounds[bucket + 1], warmUntil = i; i < end; i += 3) {
      if (i === warmUntil) this.warm(i, warmUntil = Math.min(i + READ_AHEAD, end), tape);
      run.add(key, ids[sorted[i]], sources[sorted[i]], tape, sorted[i + 1], sorted[i + 2]);
    }
  }

  /** Records lie all over the tape. Touching the next few in one loop lets their cache misses overlap. */
  private warm(from: number, until: number, tape: DataView): void {
    const sorted = this.sorted;
    let sum = 0;
    for (let i = from; i < until; i += 3) sum ^= tape.getUint8(sorted[i + 1]) ^ tape.getUint8(sorted[i + 2]);
    sink[0] = sum;
  }

  private count(entity: number): void {
    const { entities, records, keyCount } = this, set = entities.set(entity);
    for (let record = entities.firstRecord(entity), end = entities.recordsEnd(entity); record < end; record += SIZE) {
      this.bounds[bucketOf(records, record, set, keyCount) + 2]++;
    }
  }

  private place(entity: number): void {
    const { entities, records, keyCount } = this, set = entities.set(entity);
    for (let record = entities.firstRecord(entity), end = entities.recordsEnd(entity); record < end; record += SIZE) {
      const place = 3 * this.bounds[bucketOf(records, record, set, keyCount) + 1]++;
      this.sorted[place] = entity;
      this.sorted[place + 1] = records[record + START];
      this.sorted[place + 2] = records[record + END];
    }
  }
}

function bucketOf(records: Int32Array, record: number, set: number, keyCount: number): number {
  return SECTION_INDEXES[set][records[record + TABLE]] * keyCount + records[record + KEY];
}

function accumulate(counts: Int32Array): void {
  for (let i = 1; i < counts.length; i++) counts[i] += counts[i - 1];
}
