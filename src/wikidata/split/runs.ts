import type { ScannedEntity } from "../scan/entity_reader.ts";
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
  entities: ScannedEntity[];
}

/** Sorts the scanned records by section, key and id, and writes a run for each section that has any. */
export function writeRuns(
  { scanner, entities }: ScannedRecords,
  chunk: number,
  rangeSize: number,
  folder: WorkFolder,
): Record<string, Block[]> {
  const { tape, records, recordsEnd, keys: { names } } = scanner;
  const buckets = new Buckets(entities, chunk, records, recordsEnd, names.length);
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

  constructor(entities: ScannedEntity[], chunk: number, records: Int32Array, recordsEnd: number, keyCount: number) {
    this.ids = new Float64Array(entities.map((entity) => entity.sortKey));
    this.sources = new Float64Array(entities.map(({ set }, index) => sourceOf(chunk, index, set)));
    this.sorted = new Int32Array(3 * recordsEnd / SIZE);
    this.bounds = new Int32Array(SECTIONS.length * keyCount + 2);
    for (const entity of entities) this.count(entity, records, keyCount);
    accumulate(this.bounds);
    const byId = [...entities.keys()].sort((one, other) => this.ids[one] - this.ids[other]);
    for (const index of byId) this.place(entities[index], index, records, keyCount);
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

  private count({ set, firstRecord, recordsEnd }: ScannedEntity, records: Int32Array, keyCount: number): void {
    for (let record = firstRecord; record < recordsEnd; record += SIZE) {
      this.bounds[bucketOf(records, record, set, keyCount) + 2]++;
    }
  }

  private place(entity: ScannedEntity, index: number, records: Int32Array, keyCount: number): void {
    for (let record = entity.firstRecord; record < entity.recordsEnd; record += SIZE) {
      const place = 3 * this.bounds[bucketOf(records, record, entity.set, keyCount) + 1]++;
      this.sorted[place] = index;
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
