/** What Wikibase always writes, and the tables therefore do not record. */
import type { MapTable } from "../schema.ts";

/** The maps that an entity has even when they are empty, by the letter of its id, in the dump's order. */
const MAPS: Record<string, string[]> = {
  Q: ["labels", "descriptions", "aliases", "claims", "sitelinks"],
  P: ["labels", "descriptions", "aliases", "claims"],
  M: ["labels", "descriptions", "statements"],
};

/** The members that start an entity's line. */
export const FIRST_MEMBERS = ["type", "datatype", "id"];

/** The column that tells which key of `claims` a statement is filed under. */
export const FILED_BY = "property";

/** Members that are written with no content wherever the member beside them is there. */
export const BLANKS = [
  { member: "badges", beside: "title", json: "[]" },
  { member: "snaks", beside: "hash", json: "{}" },
  { member: "snaks-order", beside: "hash", json: "[]" },
  { member: "value", beside: "type", json: "null" },
  { member: "altitude", beside: "latitude", json: "null" },
  { member: "precision", beside: "latitude", json: "null" },
];

export function mapPosition(table: MapTable): number {
  return MAPS.Q.indexOf(table.members[0]);
}

/** What an entity of this letter calls the table's map, and whether it has it even when empty. */
export function mapOf(letter: string, table: MapTable): { name: string; isAlways: boolean } {
  const name = table.members.find((member) => MAPS[letter].includes(member));
  return { name: name ?? table.members[0], isAlways: name !== undefined };
}
