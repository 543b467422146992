/** The published tables, and where in an entity's JSON each field comes from. Everything else derives from this. */
import type { Field, Schema } from "../parquet/schema.ts";

export const MENTION_FIELDS = ["labels", "property-labels", "unit-labels"] as const;
export type MentionField = typeof MENTION_FIELDS[number];

export const ENTITY_URI = "http://www.wikidata.org/entity/";

export interface Origin {
  /**
   * A path of members from the JSON value of the enclosing struct or list element; by default, the field's name. Or:
   * `subject`, the entity's id; `key`, the key of the enclosing JSON map; `nowhere`, for a field that JSON never fills.
   */
  from?: string[] | "subject" | "key" | "nowhere";
  /** Common values, the commonest first. They only save time and room. Work folders hold their positions. */
  words?: string[];
  /** The values name entities, which `claims_labels` lists under this field. */
  mentions?: MentionField;
}

export type TableField = Field<Origin>;

export interface Table extends Schema<Origin> {
  name: string;
  /** The column whose value names the folder of a row. Without one, the folder is `all`. */
  keyedBy?: string;
}

/** A table whose rows come from a map in the entity. */
export interface MapTable extends Table {
  /** The map's name in the entity, and other names that it goes by. */
  members: string[];
  /** Whether an entry of the map is a list of rows, rather than one row. */
  holdsLists: boolean;
  /** Where a row repeats its key in a member named by `keyedBy`: which of the two counts if they differ. */
  trusts?: "map" | "member";
  /** Members that the API derives from others. */
  ignores?: string[];
}

type Options = Origin & { encoding?: "plain" | "delta" };

const text = (name: string, options: Options = {}): TableField => ({ name, type: "text", ...options });
const integer = (name: string, origin: Origin = {}): TableField => ({ name, type: "integer", ...origin });
const double = (name: string, origin: Origin = {}): TableField => ({ name, type: "double", ...origin });
export const list = (name: string, element: TableField): TableField => ({ name, type: "list", element });
const texts = (name: string): TableField => list(name, text("element"));

export function struct(name: string, fields: TableField[], origin: Origin = {}): TableField {
  return { name, type: "struct", fields, ...origin };
}

/** Lifts the fields of a JSON object into the struct around it. */
export function within(member: string, fields: TableField[]): TableField[] {
  return fields.map((field) => ({
    ...field,
    from: [member, ...Array.isArray(field.from) ? field.from : [field.name]],
  }));
}

/** The JSON value of the enclosing struct, where it is of this field's type. */
export const ITSELF: Origin = { from: [] };

function coordinate(name: string): TableField {
  return struct(name, [double(`${name}__number`, ITSELF), integer(`${name}__integer`, { from: "nowhere" })]);
}

export const DATA_VALUE = [
  text("id", { mentions: "labels" }),
  text("datavalue__string", ITSELF),
  struct("precision", [integer("precision__integer", ITSELF), double("precision__number", ITSELF)]),
  text("text"),
  text("language"),
  text("amount"),
  text("unit", { mentions: "unit-labels" }),
  text("upperBound"),
  text("lowerBound"),
  text("time"),
  integer("timezone"),
  integer("before"),
  integer("after"),
  text("calendarmodel", { words: [`${ENTITY_URI}Q1985727`, `${ENTITY_URI}Q1985786`] }),
  coordinate("latitude"),
  coordinate("longitude"),
  { name: "altitude", type: "null" },
  text("globe", { words: [`${ENTITY_URI}Q2`] }),
  text("entity-type", { words: ["item", "property"] }),
  integer("numeric-id"),
] satisfies TableField[];

const VALUE_TYPES = ["wikibase-entityid", "string", "time", "monolingualtext", "quantity", "globecoordinate"];
const DATATYPES = ["wikibase-item", "external-id", "string", "time", "url", "monolingualtext", "quantity"];

export const PROPERTY = text("property", { mentions: "property-labels" });
export const DATATYPE = text("datatype", { words: DATATYPES });
export const RANK = text("rank", { words: ["normal", "preferred", "deprecated"] });

const SNAK = [
  text("snaktype", { words: ["value", "somevalue", "novalue"] }),
  PROPERTY,
  text("hash", { encoding: "plain" }),
  struct("datavalue", DATA_VALUE, { from: ["datavalue", "value"] }),
  text("datavalue_type", { from: ["datavalue", "type"], words: VALUE_TYPES }),
  DATATYPE,
];

export function snakGroups(name: string, snak = SNAK): TableField {
  const snaks = { ...list("value", struct("element", snak)), ...ITSELF };
  return list(name, struct("element", [text("key", { from: "key" }), snaks]));
}

export const SUBJECT = text("id", { from: "subject" });

function terms(name: string, holdsLists: boolean): MapTable {
  return {
    name,
    members: [name],
    holdsLists,
    keyedBy: "language",
    trusts: "map",
    sortedBy: "id",
    fields: [text("id", { from: "subject", encoding: "plain" }), text("language", { from: "key" }), text("value")],
  };
}

export const LABELS = terms("labels", false);
export const DESCRIPTIONS = terms("descriptions", false);
export const ALIASES = terms("aliases", true);

export const LINKS: MapTable = {
  name: "links",
  members: ["sitelinks"],
  holdsLists: false,
  keyedBy: "site",
  trusts: "member",
  ignores: ["url"],
  sortedBy: "id",
  fields: [
    text("id", { from: "subject", encoding: "plain" }),
    text("site", { from: "key" }),
    text("title", { encoding: "plain" }),
    texts("badges"),
  ],
};

export const CLAIMS: MapTable = {
  name: "claims",
  members: ["claims", "statements"],
  holdsLists: true,
  sortedBy: "id",
  fields: [
    SUBJECT,
    ...within("mainsnak", SNAK),
    text("statement_type", { from: ["type"], words: ["statement"] }),
    text("statement_id", { from: ["id"], encoding: "delta" }),
    RANK,
    list("references", struct("element", [text("hash"), snakGroups("snaks"), texts("snaks-order")])),
    snakGroups("qualifiers"),
    texts("qualifiers-order"),
  ],
};

/** One row for each entity, from its own members. */
export const ENTITIES: Table & Pick<MapTable, "ignores"> = {
  name: "entities",
  sortedBy: "id",
  ignores: ["redirects"],
  fields: [
    text("id", { encoding: "plain" }),
    text("type"),
    text("datatype"),
    integer("ns"),
    text("title", { encoding: "plain" }),
    integer("pageid"),
    integer("lastrevid"),
    text("modified"),
  ],
};

/** The labels of whatever a set's statements mention. */
export const CLAIMS_LABELS: Table = {
  name: "claims_labels",
  keyedBy: "language",
  sortedBy: "ref",
  fields: [text("field"), text("ref", { encoding: "plain" }), text("language"), text("label")],
};

export const MAP_TABLES = [LABELS, DESCRIPTIONS, ALIASES, LINKS, CLAIMS];

/** Records name their table by its position here. */
export const TABLES: Table[] = [...MAP_TABLES, CLAIMS_LABELS, ENTITIES];
