import { ALIASES, CLAIMS, CLAIMS_LABELS, DESCRIPTIONS, ENTITIES, LABELS, LINKS, type Table } from "../schema.ts";
import { type EntitySet, MAIN, SCHOLAR } from "../sets.ts";

/** Records that are sorted together, by key and then by id. */
export interface Section {
  name: string;
  table: Table;
  /** Absent where both sets are sorted together, and parted only as they are milled. */
  set?: EntitySet;
  /** The share of the range size that one of its ranges takes. Short rows cost more per byte to mill. */
  rangeShare: number;
}

function bothSets(table: Table): Section {
  return { name: table.name, table, rangeShare: 0.5 };
}

/** In the order of milling: `entities` finds repeated ids, and claims decide what `labels` gives `claims_labels`. */
export const SECTIONS: Section[] = [
  bothSets(ENTITIES),
  { name: "claims", table: CLAIMS, set: MAIN, rangeShare: 1 },
  { name: "scholar-claims", table: CLAIMS, set: SCHOLAR, rangeShare: 1 },
  ...[DESCRIPTIONS, LABELS, LINKS, ALIASES].map(bothSets),
  // Only the source copy has records for it, from the label maps in its snaks.
  bothSets(CLAIMS_LABELS),
];

/** A place in a section's order: a language or site code, and the sort key of an id. */
export type Position = [key: string, id: number];

export const SECTION_START: Position = ["", 0];
export const SECTION_END: Position = ["~", 0];

export function isBefore([key, id]: Position, [otherKey, otherId]: Position): boolean {
  return key < otherKey || key === otherKey && id < otherId;
}
