import { revisionAt } from "../entity_header.ts";
import { loaded, type Merge } from "../sort/merge.ts";

export interface EntityRecord {
  id: number;
  source: number;
  start: number;
  end: number;
}

type Visitor = (entity: EntityRecord) => void;

/** Of the entities with one id, the one with the highest revision is kept, or else the last. */
export function chooseEntities(merge: Merge, keep: Visitor, drop: Visitor): void {
  let best: EntityRecord | undefined;
  for (let cursor; (cursor = merge.next());) {
    const record = { id: cursor.id, source: cursor.source, start: cursor.start, end: cursor.end };
    if (best?.id === record.id) {
      const [revision, bestRevision] = [record, best].map(({ start }) => revisionAt(loaded.view, start));
      const wins = revision === bestRevision ? record.source > best.source : revision > bestRevision;
      drop(wins ? best : record);
      if (wins) best = record;
    } else {
      if (best) keep(best);
      best = record;
    }
  }
  if (best) keep(best);
}
