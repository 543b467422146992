import { sameBytes } from "../../bytes/byte_buffer.ts";
import { loaded, type Merge } from "../sort/merge.ts";
import type { EntityRecord } from "./repeats.ts";

/** Many chunks of the source copy have the same label map. Visits each label once, in order of first appearance. */
export function distinctLabels(merge: Merge, visit: (label: EntityRecord) => void): void {
  const distinct: EntityRecord[] = [];
  const flush = (): void => distinct.splice(0).sort((one, other) => one.source - other.source).forEach(visit);
  for (let cursor; (cursor = merge.next());) {
    const { id, source, start, end } = cursor;
    if (distinct.length > 0 && distinct[0].id !== id) flush();
    const same = distinct.find((known) =>
      known.end - known.start === end - start && sameBytes(loaded.view, known.start, loaded.view, start, end - start)
    );
    if (same) same.source = Math.min(same.source, source);
    else distinct.push({ id, source, start, end });
  }
  flush();
}
