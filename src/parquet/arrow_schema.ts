import * as arrow from "@uwdata/flechette";
import type { KeyValue } from "hyparquet";
import { Buffer } from "node:buffer";
import type { Field, LeafType, Schema } from "./schema.ts";

const LEAF_TYPES = {
  text: arrow.largeUtf8,
  binary: arrow.largeBinary,
  integer: arrow.int64,
  double: arrow.float64,
  null: arrow.nullType,
} satisfies Record<LeafType, () => arrow.DataType>;

function arrowField(field: Field): arrow.Field {
  if (field.type === "struct") return arrow.field(field.name, arrow.struct(field.fields.map(arrowField)));
  if (field.type === "list") return arrow.field(field.name, arrow.largeList(arrowField(field.element)));
  return arrow.field(field.name, LEAF_TYPES[field.type]());
}

/** The footer entry from which Arrow readers learn that strings and lists are of the large kind. */
export function arrowSchemaEntry(schema: Schema): KeyValue {
  const emptyTable = new arrow.Table({ fields: schema.fields.map(arrowField) }, []);
  return { key: "ARROW:schema", value: Buffer.from(arrow.tableToIPC(emptyTable, {})!).toString("base64") };
}
