/** The shape of an entity's JSON, and what in it Wikibase always writes, which the tables therefore do not record. */
import { MAP_TABLES, type MapTable, type Table } from "../schema.ts";

/** A member's name or a list's index, on a path into an entity. */
export type Step = string | number;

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

/** Members that are written even with no content: always, or where one of the members `beside` them is there. */
export const BLANKS: { member: string; beside?: string[]; json: string }[] = [
  { member: "badges", json: "[]" },
  { member: "snaks", json: "{}" },
  { member: "snaks-order", json: "[]" },
  { member: "value", beside: ["type"], json: "null" },
  { member: "altitude", beside: ["latitude", "longitude", "globe"], json: "null" },
  { member: "precision", beside: ["latitude", "longitude", "globe"], json: "null" },
];

export function isMap(table: Table): table is MapTable {
  return "members" in table;
}

/** The table that a member of an entity goes to, if it is a map. */
export function tableOf(member: Step): MapTable | undefined {
  return MAP_TABLES.find(({ members }) => members.includes(member as string));
}

export function mapPosition(table: MapTable): number {
  return MAPS.Q.indexOf(table.members[0]);
}

/** What an entity of this letter calls the table's map, and whether it has it even when empty. */
export function mapOf(letter: string, table: MapTable): { name: string; isAlways: boolean } {
  const name = table.members.find((member) => MAPS[letter].includes(member));
  return { name: name ?? table.members[0], isAlways: name !== undefined };
}
