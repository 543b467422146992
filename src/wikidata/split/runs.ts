import type { EntityReader, ScannedEntity } from "../scan/entity_reader.ts";
import { RECORD_END, RECORD_KEY, RECORD_SIZE, RECORD_START, RECORD_TABLE } from "../scan/scanner.ts";
import { SCANNED_TABLES } from "../schema.ts";
import { SETS } from "../sets.ts";
import { type Block, RunWriter } from "../sort/block.ts";
import { blockBytesFor } from "../sort/ranges.ts";
import { SECTIONS } from "../sort/section.ts";
import { sourceOf } from "../sort/source.ts";
import type { WorkFolder } from "../work_folder.ts";

/** For each set and table, the position of its section. */
const SECTION_INDEXES = SETS.map((set) =>
  SCANNED_TABLES.map((table) =>
    SECTIONS.findIndex((section) => section.table === table && (section.set ?? set) === set)
  )
);

const run = new RunWriter();

/** Sorts the scanned records by section, key and id, and writes a run for each section that has any. */
export function writeRuns(
  reader: EntityReader,
  chunk: number,
  rangeSize: number,
  folder: WorkFolder,
): Record<string, Block[]> {
  const { tape, records: { items: records }, keys: { names } } = reader.scanner;
  const entities = reader.entities.toSorted((one, other) => one.sortKey - other.sortKey);
  const ids = Float64Array.from(entities, (entity) => entity.sortKey);
  const sources = Float64Array.from(entities, ({ set }, rank) => sourceOf(chunk, rank, set));
  const { order, ends } = sortIntoBuckets(entities, records, names.length);
  const keys = names.flatMap((name, key) => name === undefined ? [] : [{ name, key }])
    .sort((one, other) => one.name < other.name ? -1 : 1);

  function addBucket(name: string, bucket: number): number {
    const start = bucket > 0 ? ends[bucket - 1] : 0;
    for (let i = start; i < ends[bucket]; i++) {
      const rank = order[2 * i], record = order[2 * i + 1];
      run.add(name, ids[rank], sources[rank], tape.view, records[record + RECORD_START], records[record + RECORD_END]);
    }
    return ends[bucket] - start;
  }

  const runs: Record<string, Block[]> = {};
  SECTIONS.forEach((section, index) => {
    run.blockBytes = blockBytesFor(rangeSize * section.rangeShare);
    const added = keys.reduce((count, { name, key }) => count + addBucket(name, index * names.length + key), 0);
    if (added > 0) runs[section.name] = run.save(folder.chunkRun(section, chunk));
  });
  return runs;
}

/** A counting sort into a bucket for each section and key. `order` has pairs of an entity's rank and a record. */
function sortIntoBuckets(
  entities: ScannedEntity[],
  records: Int32Array,
  keyCount: number,
): { order: Int32Array; ends: Int32Array } {
  const bucketOf = (sections: number[], record: number): number =>
    sections[records[record + RECORD_TABLE]] * keyCount + records[record + RECORD_KEY];

  const next = new Int32Array(SECTIONS.length * keyCount + 1);
  for (const { set, firstRecord, recordsEnd } of entities) {
    const sections = SECTION_INDEXES[set];
    for (let record = firstRecord; record < recordsEnd; record += RECORD_SIZE) next[bucketOf(sections, record) + 1]++;
  }
  for (let bucket = 1; bucket < next.length; bucket++) next[bucket] += next[bucket - 1];

  const order = new Int32Array(2 * next.at(-1)!);
  entities.forEach(({ set, firstRecord, recordsEnd }, rank) => {
    const sections = SECTION_INDEXES[set];
    for (let record = firstRecord; record < recordsEnd; record += RECORD_SIZE) {
      const place = next[bucketOf(sections, record)]++;
      order[2 * place] = rank;
      order[2 * place + 1] = record;
    }
  });
  return { order, ends: next };
}
