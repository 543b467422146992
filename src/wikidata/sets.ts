import type { Table } from "./schema.ts";

export const MAIN = 0, SCHOLAR = 1;
export type EntitySet = typeof MAIN | typeof SCHOLAR;
export const SETS: EntitySet[] = [MAIN, SCHOLAR];
export const SET_NAMES = ["main", "scholar"];

/** The folder, and Hub repo, that holds one table of one set. */
export function datasetName(set: EntitySet, table: Table): string {
  return `${set === SCHOLAR ? "wikidata-scholar" : "wikidata"}-${table.name}`;
}

/** An entity is scholarly if any of its P31 statements, at any rank, has one of these items as its value. */
// deno-fmt-ignore
export const SCHOLARLY_CLASSES = [
  13442814, 871232, 2782326, 815382, 187685, 1348305, 1907875, 18918145, 45182324, 23927052, 1402850, 15781350,
  1266946, 7316896, 580922, 5246046, 30749496, 111475835, 56478376, 798134, 114613919, 92998777, 58901591, 10885494,
  132115645, 59387148, 1385450, 130709863, 54670950, 51282918, 51282711, 15706459, 111475860, 51283092, 58900768,
  58897583, 58898636, 591041, 193842, 58632367, 3099732, 637866, 21481766,
];
