/** A table's row as a tree shaped like its JSON, made by following each field's origin the other way. */
import { bufferOf, type ByteBuffer } from "../../bytes/byte_buffer.ts";
import { ColumnReader, withRoom } from "../../parquet/read/column_reader.ts";
import type { LeafType } from "../../parquet/schema.ts";
import type { TableField } from "../schema.ts";
import { BLANKS } from "./dump_shape.ts";
import { memberStart } from "./json_bytes.ts";

export const ALWAYS = -1;

/** The row, or the items of one list. Its columns have the same slots, so one counter serves them all. */
export class Level {
  readonly columns: ColumnReader[] = [];
  slot = 0;

  /** `depth` is how many lists lie around its columns. */
  constructor(readonly depth: number) {}

  addColumn(name: string): ColumnReader {
    this.columns.push(new ColumnReader(name));
    return this.columns.at(-1)!;
  }
}

export interface Items {
  /** Its parts have no names: each is a form that an item may take. */
  item: Shape;
  /** Only a map has them. */
  keys: ColumnReader | undefined;
  /** The items' level and all below it, as far as they have columns. */
  levels: Level[];
  /** What stands for an item of nothing but nulls. */
  blank: ByteBuffer;
}

/** A member with a column, an object or a list as its value. One that may take several forms is several parts. */
export interface Part {
  name: string | undefined;
  prefix: ByteBuffer;
  column: ColumnReader | undefined;
  type: LeafType | undefined;
  object: Shape | undefined;
  items: Items | undefined;
}

/** Tells by a column's name whether to read it. */
export type Wanted = (column: string) => boolean;

export class Shape {
  readonly parts: Part[] = [];
  /** By slot, a bit for each part that has a value there. Most columns are null in most rows, and are passed over. */
  masks: Int32Array = new Int32Array(0);
  /** The bits of the parts that are, or hold, lists. Those must be looked at in every slot. */
  listBits = 0;
  blanks: { bits: number; beside: number; text: ByteBuffer }[] = [];

  constructor(readonly level: Level, private readonly wanted: Wanted) {}

  /** `path` leads from this object to the field's value. `column` is the name of the field's column. */
  add(path: (string | undefined)[], field: TableField, column: string): void {
    const name = path.at(-1);
    if (field.type === "struct") {
      for (const child of field.fields) {
        if (child.from !== "key") this.add([...path, ...pathOf(child)], child, `${column}.${child.name}`);
      }
    } else if (field.type === "list") {
      const items = itemsOf(field.element, `${column}[]`, this.level.depth + 1, this.wanted);
      if (items.levels.length > 0) this.objectAt(path.slice(0, -1)).addPart(name, { items });
    } else if (this.wanted(column)) {
      const value = field.type === "null" ? {} : { column: this.level.addColumn(column), type: field.type };
      this.objectAt(path.slice(0, -1)).addPart(name, value);
    }
  }

  /** Is called once all fields are added. */
  complete(): this {
    for (const { object } of this.parts) object?.complete();
    const bitsOf = (test: (part: Part) => unknown): number =>
      this.parts.reduce((bits, part, i) => test(part) ? bits | 1 << i : bits, 0);
    this.listBits = bitsOf(({ items, object }) => items ?? object?.listBits);
    this.blanks = BLANKS.map(({ member, beside, json }) => ({
      bits: bitsOf(({ name }) => name === member),
      beside: beside ? bitsOf(({ name }) => beside.includes(name!)) : ALWAYS,
      text: bufferOf(`,"${member}":${json}`),
    })).filter(({ bits, beside }) => bits !== 0 && beside !== 0);
    return this;
  }

  /** This shape's level, and those below it. */
  levels(): Level[] {
    return [
      ...new Set([this.level, ...this.parts.flatMap(({ object, items }) => items?.levels ?? object?.levels() ?? [])]),
    ];
  }

  /** Works out the masks for the rows that the columns have loaded. */
  mark(): void {
    const [first] = this.level.columns, slots = first ? first.end - first.slot : 0;
    this.masks = withRoom(this.masks, slots).fill(0, 0, slots);
    this.parts.forEach(({ column, object, items }, bit) => {
      (object ?? items?.item)?.mark();
      if (object) markAny(this.masks, bit, object.masks, slots);
      if (column?.hasValues) {
        markEqual(this.masks, bit, column.definitions.subarray(column.slot, column.end), column.defined);
      }
    });
  }

  private objectAt(path: (string | undefined)[]): Shape {
    if (path.length === 0) return this;
    const part = this.parts.find(({ name, object }) => object && name === path[0]) ??
      this.addPart(path[0], { object: new Shape(this.level, this.wanted) });
    return part.object!.objectAt(path.slice(1));
  }

  private addPart(name: string | undefined, { column, type, object, items }: Partial<Part>): Part {
    this.parts.push({
      name,
      prefix: name === undefined ? bufferOf("") : memberStart(name),
      column,
      type,
      object,
      items,
    });
    return this.parts.at(-1)!;
  }
}

/** Older published files have whole-number coordinates in the field that JSON no longer fills. */
export function pathOf({ name, from }: TableField): string[] {
  return from === "nowhere" ? [] : Array.isArray(from) ? from : [name];
}

function itemsOf(element: TableField, column: string, depth: number, wanted: Wanted): Items {
  const level = new Level(depth), item = new Shape(level, wanted);
  const key = element.type === "struct" ? element.fields.find(({ from }) => from === "key") : undefined;
  const keys = key && wanted(`${column}.${key.name}`) ? level.addColumn(`${column}.${key.name}`) : undefined;
  item.add([undefined], element, column);
  const [form] = item.complete().parts, isList = form?.items && !form.items.keys;
  const levels = item.levels().filter(({ columns }) => columns.length > 0);
  return { item, keys, levels, blank: bufferOf(form?.column ? "null" : isList ? "[]" : "{}") };
}

function markEqual(masks: Int32Array, bit: number, levels: Uint8Array, level: number): void {
  for (let slot = 0; slot < levels.length; slot++) masks[slot] |= +(levels[slot] === level) << bit;
}

function markAny(masks: Int32Array, bit: number, inner: Int32Array, slots: number): void {
  for (let slot = 0; slot < slots; slot++) masks[slot] |= +(inner[slot] !== 0) << bit;
}
