import { ByteWriter } from "hyparquet-writer/src/bytewriter.js";
import { Column } from "./column.ts";
import { type ColumnChunk, encodeColumn, type Inspector } from "./column_chunk.ts";
import { define, type Definition, listSlots, rowSlots, type Slots } from "./levels.ts";
import { type Place, placesOf, type Schema } from "./schema.ts";

/** An encoded row group. Nothing in it depends on where in a file it will stand. */
export interface RowGroup {
  bytes: Uint8Array<ArrayBuffer>;
  rows: number;
  columns: ColumnChunk[];
}

const out = new ByteWriter();

/** Builds row groups one after another, in the same memory. A struct is null where all its fields are. */
export class RowGroupBuilder {
  /** By the index of their places. */
  readonly columns: Column[] = [];
  private readonly root: Column;
  private inspect: Inspector | undefined;

  constructor(readonly schema: Schema) {
    const addColumns = (parent: Column, scope: Column): void => {
      this.columns.push(parent);
      const inner = parent.place.field.type === "list" ? parent : scope;
      for (const child of parent.place.children) addColumns(new Column(child, inner), inner);
    };
    this.root = new Column(placesOf(schema)[0]);
    addColumns(this.root, this.root);
  }

  get rows(): number {
    return this.root.count;
  }

  /** A top-level column. */
  column(name: string): Column {
    return this.columns[this.root.place.children.find(({ field }) => field.name === name)!.index];
  }

  startRow(): void {
    this.root.count++;
  }

  /** Encodes the rows so far, of which there is at least one, and starts afresh. */
  finish(inspect?: Inspector): RowGroup {
    this.inspect = inspect;
    const rows = this.rows;
    out.index = out.offset = 0;
    const columns = this.encodeInside(this.root.place, ...rowSlots(rows));
    for (const column of this.columns) column.clear();
    return { bytes: new Uint8Array(out.getBuffer()), rows, columns };
  }

  /** `definition` reaches down to `place` itself or, for a list, to just above it. */
  private encodeInside(place: Place, slots: Slots, definition: Definition): ColumnChunk[] {
    if (place.field.type === "list") {
      return this.encodeInside(place.children[0], ...listSlots(slots, definition, this.columns[place.index]));
    }
    if (place.field.type !== "struct") {
      const isSorted = place.path.length === 1 && place.field.name === this.schema.sortedBy;
      return [
        encodeColumn(out, { column: this.columns[place.index], slots, definition, isSorted, inspect: this.inspect }),
      ];
    }
    return place.children.flatMap((child) => {
      const inner = child.field.type === "list" ? definition : define(slots, definition, this.columnsIn(child));
      return this.encodeInside(child, slots, inner);
    });
  }

  private columnsIn(place: Place): Column[] {
    if (place.field.type !== "struct") return [this.columns[place.index]];
    return place.children.flatMap((child) => this.columnsIn(child));
  }
}
