import { sameBytes } from "../../bytes/byte_buffer.ts";
import { loaded, type Merge } from "../sort/merge.ts";
import type { EntityRecord } from "./repeats.ts";

/** Many chunks of the source copy have the same label map. Visits each label once, in order of first appearance. */
export function distinctLabels(merge: Merge, visit: (label: EntityRecord) => void): void {
  const distinct: EntityRecord[] = [];
  for (let cursor = merge.next(); cursor !== undefined;) {
    for (const id = cursor.id; cursor !== undefined && cursor.id === id; cursor = merge.next()) note(distinct, cursor);
    if (distinct.length > 1) distinct.sort((one, other) => other.source - one.source);
    while (distinct.length > 0) visit(distinct.pop()!);
  }
}

function note(distinct: EntityRecord[], { id, source, start, end }: EntityRecord): void {
  const { view } = loaded;
  for (let i = 0; i < distinct.length; i++) {
    const known = distinct[i];
    if (known.end - known.start !== end - start || !sameBytes(view, known.start, view, start, end - start)) continue;
    known.source = Math.min(known.source, source);
    return;
  }
  distinct.push({ id, source, start, end });
}
