import { addCount, type Counts } from "../counts.ts";
import { ENTITIES, MAP_TABLES } from "../schema.ts";
import { datasetName } from "../sets.ts";
import { loaded, type Merge } from "../sort/merge.ts";
import { setOf } from "../sort/source.ts";
import { rowCountAt } from "../tape.ts";

export interface EntityRecord {
  id: number;
  source: number;
  start: number;
  end: number;
}

/** Of the entities with one id, the one with the highest revision is kept, or else the last. */
export function chooseEntities(merge: Merge, keep: (kept: EntityRecord) => void, drop: (lost: EntityRecord) => void) {
  let best: EntityRecord | undefined;
  for (let cursor; (cursor = merge.next());) {
    const record = { id: cursor.id, source: cursor.source, start: cursor.start, end: cursor.end };
    if (best?.id === record.id) {
      const wins = revisionOf(record) === revisionOf(best)
        ? record.source > best.source
        : revisionOf(record) > revisionOf(best);
      drop(wins ? best : record);
      if (wins) best = record;
    } else {
      if (best) keep(best);
      best = record;
    }
  }
  if (best) keep(best);
}

function revisionOf({ start }: EntityRecord): number {
  return loaded.view.getFloat64(start, true);
}

/** Adds the rows that the entity was scanned with, in every table. */
export function countRows(counts: Counts, { source, start }: EntityRecord): void {
  addCount(counts, datasetName(setOf(source), ENTITIES), 1);
  MAP_TABLES.forEach((table, index) => {
    addCount(counts, datasetName(setOf(source), table), loaded.view.getInt32(rowCountAt(start, index), true));
  });
}
