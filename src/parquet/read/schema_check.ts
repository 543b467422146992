import { type Field, LEAF_ELEMENTS, type LeafType, type Schema } from "../schema.ts";
import type { Leaf } from "./footer.ts";

/** The names and types of a field's columns, as `Leaf` has them. */
function columnsOf(field: Field, name = field.name): [string, LeafType][] {
  if (field.type === "list") return columnsOf(field.element, `${name}[]`);
  if (field.type !== "struct") return [[name, field.type]];
  return field.fields.flatMap((child) => columnsOf(child, `${name}.${child.name}`));
}

/** The first way in which a file's columns are not those of the schema, if any. */
export function schemaDifference(leaves: Leaf[], schema: Schema): string | undefined {
  const expected = new Map(schema.fields.flatMap((field) => columnsOf(field)));
  const missing = expected.keys().find((name) => !leaves.some((leaf) => leaf.name === name));
  if (missing) return `it has no column ${missing}`;
  const order = [...expected.keys()];
  for (const { name, type, index } of leaves) {
    const declared = expected.get(name);
    if (!declared) return `it has an unknown column ${name}`;
    // Writers differ in the type that they give a column of nothing but nulls.
    if (declared !== "null" && type !== LEAF_ELEMENTS[declared].type) {
      return `its column ${name} is ${type}, not ${LEAF_ELEMENTS[declared].type}`;
    }
    if (order[index] !== name) return `its column ${name} is out of place`;
  }
}
