/** The tables that a parse and a selection write. docs/wikipedia.md says what the columns mean. */
import { type Layout, layoutOf } from "../parquet/footer.ts";
import type { Field } from "../parquet/schema.ts";

export const KINDS = ["article", "redirect", "template", "module", "blacklisted", "other"] as const;
export type Kind = typeof KINDS[number];

/** `word` and `label` are text and integers that repeat, and so gain from a dictionary. */
const TYPES = {
  text: { type: "text", encoding: "plain" },
  word: { type: "text" },
  integer: { type: "integer", encoding: "plain" },
  label: { type: "integer" },
  double: { type: "double", encoding: "plain" },
  timestamp: { type: "integer", encoding: "plain" },
} as const;

const REFERENCE = { page_id: "label", namespace: "label", target: "text", target_id: "integer" } as const;

const COLUMNS = {
  pages: {
    id: "integer",
    namespace: "label",
    title: "text",
    kind: "word",
    revision: "integer",
    timestamp: "timestamp",
    contributor: "word",
    contributor_id: "integer",
    model: "word",
    format: "word",
    bytes: "integer",
    text: "text",
  },
  redirects: {
    page_id: "integer",
    title: "text",
    namespace: "label",
    target: "text",
    fragment: "text",
    target_id: "integer",
    final: "text",
    final_id: "integer",
    hops: "label",
    status: "word",
  },
  links: { ...REFERENCE, final_id: "integer" },
  categories: { ...REFERENCE, target: "word", final_id: "integer" },
  templates: { ...REFERENCE, target: "word", final_id: "integer", form: "word", context: "word" },
  ranks: {
    page_id: "integer",
    title: "text",
    bytes: "integer",
    inlinks: "integer",
    pagerank: "double",
    rank: "integer",
  },
  selection: {
    rank: "integer",
    page_id: "integer",
    title: "text",
    level: "label",
    reason: "word",
    score: "double",
    inlinks: "integer",
    bytes: "integer",
  },
} satisfies Record<string, Record<string, keyof typeof TYPES>>;

export type TableName = keyof typeof COLUMNS;
export type ColumnName<Table extends TableName> = keyof typeof COLUMNS[Table];

export const REFERENCE_TABLES = ["links", "categories", "templates"] as const;
export const PARSED_TABLES = ["pages", "redirects", ...REFERENCE_TABLES, "ranks"] as const;
export type ParsedTable = typeof PARSED_TABLES[number];

export function fieldsOf(table: TableName): Field[] {
  return Object.entries<keyof typeof TYPES>(COLUMNS[table]).map(([name, type]) => ({ name, ...TYPES[type] }));
}

export function layoutOfTable(table: TableName): Layout {
  const layout = layoutOf({ fields: fieldsOf(table) }), types: Record<string, string> = COLUMNS[table];
  for (const element of layout.elements.filter(({ name }) => types[name] === "timestamp")) {
    element.logical_type = { type: "TIMESTAMP", isAdjustedToUTC: false, unit: "MICROS" };
  }
  return layout;
}
