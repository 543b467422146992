import { ByteWriter } from "hyparquet-writer/src/bytewriter.js";
import { bufferOf } from "../bytes/byte_buffer.ts";
import { IntList } from "../bytes/int_list.ts";
import { type ColumnChunk, encodeColumn } from "./column_chunk.ts";
import { define, type Definition, listSlots, rowSlots, type Slots } from "./levels.ts";
import { type Place, placesOf, type Schema } from "./schema.ts";
import { Values } from "./values.ts";

/** An encoded row group. Nothing in it depends on where in a file it will stand. */
export interface RowGroup {
  bytes: Uint8Array<ArrayBuffer>;
  rows: number;
  columns: ColumnChunk[];
}

/**
 * Collects one field of the rows being built. It records only what is there, and in which element of the nearest list
 * (or which row), so nulls cost nothing and the fields of one element may come in any order.
 */
export class Column {
  readonly owners = new IntList();
  readonly values: Values;

  /** `scope` has one item for each element of the nearest list, or for each row. */
  constructor(readonly place: Place, readonly scope: IntList | undefined) {
    const { field } = place;
    this.values = field.type === "struct" || field.type === "list"
      ? new Values("null", "plain")
      : new Values(field.type, field.encoding ?? "auto");
  }

  /** On a list, starts an element. */
  open(): void {
    this.owners.push(this.scope!.length - 1);
  }

  /** `code` comes from this column's `values`, since the last row group was finished. */
  add(code: number): void {
    this.open();
    this.values.codes.push(code);
  }

  addBytes(source: DataView, start: number, length: number): void {
    this.add(this.values.store(source, start, length));
  }

  addText(text: string): void {
    const { view, length } = bufferOf(text);
    this.addBytes(view, 0, length);
  }

  addNumber(value: number): void {
    this.add(this.values.storeNumber(value));
  }
}

const out = new ByteWriter();

/** Builds row groups one after another, in the same memory. A struct is null where all its fields are. */
export class RowGroupBuilder {
  /** By the index of their places. */
  readonly columns: Column[] = [];
  readonly #rows: IntList;

  constructor(readonly schema: Schema) {
    const root = new Column(placesOf(schema)[0], undefined);
    const addColumns = (parent: Column, scope: IntList): void => {
      this.columns.push(parent);
      const inner = parent.place.field.type === "list" ? parent.owners : scope;
      for (const child of parent.place.children) addColumns(new Column(child, inner), inner);
    };
    addColumns(root, this.#rows = root.owners);
  }

  get rows(): number {
    return this.#rows.length;
  }

  /** A top-level column. */
  column(name: string): Column {
    return this.columns[this.columns[0].place.children.find(({ field }) => field.name === name)!.index];
  }

  startRow(): void {
    this.#rows.push(0);
  }

  /** Encodes the rows so far, of which there is at least one, and starts afresh. */
  finish(): RowGroup {
    const rows = this.rows;
    out.index = out.offset = 0;
    const columns = this.#encodeInside(this.columns[0].place, ...rowSlots(rows));
    for (const { owners, values } of this.columns) {
      owners.length = 0;
      values.clear();
    }
    return { bytes: new Uint8Array(out.getBuffer()), rows, columns };
  }

  /** `definition` reaches down to `place` itself. */
  #encodeInside(place: Place, slots: Slots, definition: Definition): ColumnChunk[] {
    const { values, owners } = this.columns[place.index];
    if (place.field.type !== "struct") {
      const isSorted = place.path.length === 1 && place.field.name === this.schema.sortedBy;
      return [encodeColumn(out, { values, owners, slots, definition, isSorted })];
    }
    return place.children.flatMap((child) =>
      child.field.type === "list"
        ? this.#encodeInside(child.children[0], ...listSlots(slots, definition, this.columns[child.index].owners))
        : this.#encodeInside(child, slots, define(slots, definition, this.#ownerLists(child)))
    );
  }

  #ownerLists(place: Place): IntList[] {
    if (place.field.type !== "struct") return [this.columns[place.index].owners];
    return place.children.flatMap((child) => this.#ownerLists(child));
  }
}
