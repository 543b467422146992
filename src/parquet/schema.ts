import type { SchemaElement } from "hyparquet";

export type LeafType = "text" | "binary" | "integer" | "double" | "null";

/** How a column's values are stored. `auto` is a dictionary where that is smaller, and otherwise plain. */
export type ValueEncoding = "auto" | "plain" | "delta";

/** A nullable field. `Notes` is whatever else the declaring code wants to say of each field. */
export type Field<Notes = unknown> =
  & Notes
  & { name: string }
  & (
    | { type: LeafType; encoding?: ValueEncoding }
    | { type: "struct"; fields: Field<Notes>[] }
    | { type: "list"; element: Field<Notes> }
  );

export interface Schema<Notes = unknown> {
  fields: Field<Notes>[];
  /** The top-level column by which the rows ascend. */
  sortedBy?: string;
}

/** A field at one place in a schema. The same `Field` may stand at several. */
export interface Place<Notes = unknown> {
  field: Field<Notes>;
  /** Its position in a depth-first walk, where the row itself is 0. */
  index: number;
  /** As in a file's metadata, with the `list` level of each list. */
  path: string[];
  children: Place<Notes>[];
}

/** Every place in the schema, by index. */
export function placesOf<Notes>(schema: Schema<Notes>): Place<Notes>[] {
  const places: Place<Notes>[] = [];
  function visit(field: Field<Notes>, path: string[]): Place<Notes> {
    const place: Place<Notes> = { field, index: places.length, path, children: [] };
    places.push(place);
    if (field.type === "struct") place.children = field.fields.map((child) => visit(child, [...path, child.name]));
    if (field.type === "list") place.children = [visit(field.element, [...path, "list", field.element.name])];
    return place;
  }
  visit({ name: "schema", type: "struct", fields: schema.fields } as Field<Notes>, []);
  return places;
}

export const LEAF_ELEMENTS = {
  text: { type: "BYTE_ARRAY", converted_type: "UTF8", logical_type: { type: "STRING" } },
  binary: { type: "BYTE_ARRAY" },
  integer: { type: "INT64" },
  double: { type: "DOUBLE" },
  null: { type: "INT32", logical_type: { type: "NULL" } },
} satisfies Record<LeafType, Partial<SchemaElement>>;

/** The schema as a file's footer spells it. */
export function schemaElements(schema: Schema): SchemaElement[] {
  return placesOf(schema).flatMap(({ field, index, children }): SchemaElement[] => {
    const element: SchemaElement = { name: field.name, repetition_type: index > 0 ? "OPTIONAL" : "REQUIRED" };
    if (field.type === "struct") return [{ ...element, num_children: children.length }];
    if (field.type !== "list") return [{ ...element, ...LEAF_ELEMENTS[field.type] }];
    return [
      { ...element, num_children: 1, converted_type: "LIST", logical_type: { type: "LIST" } },
      { name: "list", repetition_type: "REPEATED", num_children: 1 },
    ];
  });
}
