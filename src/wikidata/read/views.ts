/** The views and macros that `sql` offers over the Wikidata tables. */
import { resolve } from "node:path";
import type { Field } from "../../parquet/schema.ts";
import { quoteName, quoteText, readParquet } from "../../sql/quote.ts";
import { ENTITY_URI, type Table } from "../schema.ts";
import type { Source } from "./source.ts";

export function wikidataViews(source: Source): string[] {
  const has = (name: string): boolean => source.tables.some((table) => table.name === name);
  const isWhole = source.flavour === "release" && source.manifest && !source.manifest.options.subset;
  return [
    ...source.tables.map((table) => `CREATE VIEW ${table.name} AS ${selectTable(source, table)}`),
    ...has("claims") ? [TRUTHY, SUBCLASSES] : [],
    ...labelMacro(has("labels"), has("claims_labels") && !isWhole),
  ];
}

/** The key and the set are taken from each file's path, since DuckDB then passes over files without opening them. */
function selectTable(source: Source, table: Table): string {
  const paths = source.series.filter((series) => series.table === table).flatMap(({ paths }) => paths);
  const columns = table.fields.map((field) => {
    const name = quoteName(field.name);
    if (paths.length === 0) return `NULL::${sqlType(field)} AS ${name}`;
    return field.name === table.keyedBy ? `parse_path(filename)[-2] AS ${name}` : name;
  });
  const from = paths.length === 0
    ? "(SELECT '' AS filename WHERE false)"
    : readParquet(paths.map((path) => resolve(source.name, path)), "filename = true");
  // Both sets name what they mention, and a join must not find a name twice.
  if (table.name === "claims_labels") return `SELECT DISTINCT ${columns} FROM ${from}`;
  return `SELECT ${columns}, starts_with(parse_path(filename)[-3], 'wikidata-scholar-') AS scholarly FROM ${from}`;
}

const SQL_TYPES = { text: "VARCHAR", binary: "BLOB", integer: "BIGINT", double: "DOUBLE", null: "INTEGER" };

function sqlType(field: Field): string {
  if (field.type === "list") return `${sqlType(field.element)}[]`;
  if (field.type !== "struct") return SQL_TYPES[field.type];
  return `STRUCT(${field.fields.map((child) => `${quoteName(child.name)} ${sqlType(child)}`)})`;
}

/** An anti-join holds only the few preferred statements in memory, where a window would hold all. */
const TRUTHY = `
  CREATE VIEW truthy AS
  SELECT id, property, datatype,
    coalesce(datavalue.id, datavalue.datavalue__string, datavalue.text, datavalue.time, datavalue.amount,
      'Point(' || coalesce(datavalue.longitude.longitude__number, datavalue.longitude.longitude__integer) || ' ' ||
      coalesce(datavalue.latitude.latitude__number, datavalue.latitude.latitude__integer) || ')') AS value,
    datavalue.id AS entity,
    datavalue.language AS language,
    TRY_CAST(datavalue.amount AS DOUBLE) AS amount,
    replace(nullif(datavalue.unit, '1'), ${quoteText(ENTITY_URI)}, '') AS unit,
    TRY_CAST(regexp_extract(datavalue.time, '^[+-]\\d+') AS BIGINT) AS year,
    datavalue.precision.precision__integer AS precision,
    coalesce(datavalue.latitude.latitude__number, datavalue.latitude.latitude__integer) AS latitude,
    coalesce(datavalue.longitude.longitude__number, datavalue.longitude.longitude__integer) AS longitude,
    scholarly
  FROM claims
  ANTI JOIN (SELECT id AS subject, property AS preferred FROM claims WHERE rank = 'preferred')
    ON rank = 'normal' AND id = subject AND property = preferred
  WHERE rank <> 'deprecated'`;

// A macro's arguments are pasted into its body, so columns there have names that no caller's would.

const SUBCLASSES = `
  CREATE MACRO subclasses(class) AS TABLE
  WITH RECURSIVE
    _edges AS MATERIALIZED (SELECT id AS _child, entity AS _parent FROM truthy WHERE property = 'P279'),
    _found(_id) AS (SELECT class::VARCHAR UNION SELECT _child FROM _edges JOIN _found ON _parent = _id)
  SELECT _id AS id FROM _found`;

/** `claims_labels` adds nothing to a whole `labels`, but names what a part of it lacks. */
function labelMacro(readsLabels: boolean, readsMentions: boolean): string[] {
  const selects = [
    ...readsLabels ? ["SELECT id, language, value FROM labels"] : [],
    ...readsMentions ? [`SELECT replace(ref, ${quoteText(ENTITY_URI)}, ''), language, label FROM claims_labels`] : [],
  ];
  const body = (language: string): string => `
    coalesce((
      SELECT arg_min(_label, list_position([${language}, 'mul', 'en'], _language))
      FROM (${selects.join(" UNION ALL ")}) AS _names(_id, _language, _label)
      WHERE _id = entity AND _language IN (${language}, 'mul', 'en')
    ), entity)`;
  if (selects.length === 0) return [];
  return [`CREATE MACRO label(entity) AS ${body("'en'")}, (entity, wanted) AS ${body("wanted")}`];
}
