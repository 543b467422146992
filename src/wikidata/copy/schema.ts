/** The tables of the source copy, `philippesaade/wikidata`, and where in its cells each field comes from. */
import {
  ALIASES,
  CLAIMS,
  DATA_VALUE,
  DATATYPE,
  DESCRIPTIONS,
  ITSELF,
  LABELS,
  LINKS,
  list,
  type MapTable,
  PROPERTY,
  RANK,
  snakGroups,
  struct,
  SUBJECT,
  type TableField,
  within,
} from "../schema.ts";

function without(names: string[], fields: TableField[]): TableField[] {
  return fields.filter(({ name }) => !names.includes(name));
}

/** A term is its bare text. */
function bareTerms(table: MapTable): MapTable {
  const fields = table.fields.map((field) => field.name === "value" ? { ...field, ...ITSELF } : field);
  return { ...table, fields, trusts: undefined };
}

const SNAK = [PROPERTY, struct("datavalue", without(["entity-type", "numeric-id"], DATA_VALUE)), DATATYPE];

export const COPY_LABELS = bareTerms(LABELS);

export const COPY_MAP_TABLES: MapTable[] = [
  COPY_LABELS,
  bareTerms(DESCRIPTIONS),
  bareTerms(ALIASES),
  { ...LINKS, fields: without(["badges"], LINKS.fields) },
  {
    ...CLAIMS,
    fields: [
      SUBJECT,
      ...within("mainsnak", SNAK),
      RANK,
      list("references", snakGroups("element", SNAK)),
      snakGroups("qualifiers", SNAK),
    ],
  },
];
