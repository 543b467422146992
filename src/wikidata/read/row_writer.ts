/** Turns a table's rows back into JSON. */
import type { ByteBuffer } from "../../bytes/byte_buffer.ts";
import { ColumnReader } from "../../parquet/read/column_reader.ts";
import type { LeafType } from "../../parquet/schema.ts";
import { BYTE } from "../scan/syntax.ts";
import { ENTITIES, LABELS, type Table, type TableField } from "../schema.ts";
import { FILED_BY, FIRST_MEMBERS } from "./dump_shape.ts";
import { enclose, put, putByte, putNumber, putString } from "./json_bytes.ts";
import { ALWAYS, type Items, Level, pathOf, Shape, type Wanted } from "./row_shape.ts";

const { COLON, COMMA, OPEN_LIST, OPEN_OBJECT } = BYTE;

export class RowWriter {
  /** All that must be loaded, but for `id`. */
  readonly columns: ColumnReader[];
  /** These two are the caller's to step through. Only claims have the second. */
  readonly id: ColumnReader;
  readonly filedBy: ColumnReader | undefined;
  private readonly root: Shape;
  private readonly levels: Level[];

  constructor(table: Table, wanted: Wanted = () => true) {
    const root = this.root = new Shape(new Level(0), wanted);
    for (const field of membersOf(table)) root.add(pathOf(field), field, field.name);
    this.levels = root.complete().levels();
    this.id = new ColumnReader(table.sortedBy!);
    this.filedBy = table.fields.some(({ name }) => name === FILED_BY) ? new ColumnReader(FILED_BY) : undefined;
    this.columns = [this.filedBy ?? [], ...this.levels.map(({ columns }) => columns)].flat();
  }

  /** Starts on the rows that the columns have loaded. */
  begin(): void {
    for (const level of this.levels) level.slot = 0;
    this.root.mark();
  }

  /** Writes the members of the next row, each after a comma. */
  write(out: ByteBuffer): void {
    writeParts(this.root, out);
    this.root.level.slot++;
  }

  /** Whether the rows written took just what the columns had loaded. */
  get isAtEnd(): boolean {
    return this.levels.every((level) => level.columns.every(({ slot, end }) => level.slot === end - slot));
  }
}

/** The fields that are not told by the entity or the map that the row is in. */
function membersOf(table: Table): TableField[] {
  // The source copy's terms have the same columns as a dump's, and so can be written as those are.
  const { fields } = table.keyedBy === LABELS.keyedBy ? LABELS : table;
  const first = table === ENTITIES ? FIRST_MEMBERS.map((name) => fields.find((field) => field.name === name)!) : [];
  return [...new Set([...first, ...fields])].filter(({ from }) => from !== "subject" && from !== "key");
}

/** Tells whether there were any. */
function writeParts({ parts, masks, listBits, blanks, level }: Shape, out: ByteBuffer): boolean {
  let written = masks[level.slot] | listBits;
  for (let left = written; left !== 0; left &= left - 1) {
    const bit = left & -left, { prefix, column, type, object, items } = parts[31 - Math.clz32(bit)];
    if (items !== undefined && skipIfNull(items)) {
      written ^= bit;
      continue;
    }
    put(out, prefix);
    const start = out.length;
    if (column !== undefined) writeValue(column, type, out);
    else if (items !== undefined) writeItems(items, out);
    else {
      writeParts(object!, out);
      enclose(out, start, OPEN_OBJECT);
    }
  }
  for (let i = 0; i < blanks.length; i++) {
    const { bits, beside, text } = blanks[i];
    if ((written & bits) === 0 && (beside === ALWAYS || (written & beside) !== 0)) put(out, text);
  }
  return written !== 0;
}

function writeValue(column: ColumnReader, type: LeafType | undefined, out: ByteBuffer): void {
  const code = column.nextValue();
  if (type === "text") putString(out, column.data, column.starts[code], column.ends[code]);
  else putNumber(out, type === "integer" ? column.integer(code) : column.double(code));
}

/** A list without items still takes a slot in each column inside it. */
function skipIfNull({ levels, item }: Items): boolean {
  const lead = levels[0].columns[0];
  if (lead.definitions[lead.slot + levels[0].slot] >= lead.lists[item.level.depth - 1]) return false;
  for (let i = 0; i < levels.length; i++) levels[i].slot++;
  return true;
}

function writeItems({ item, keys, levels, blank }: Items, out: ByteBuffer): void {
  const { level } = item, lead = levels[0].columns[0], start = out.length;
  do {
    putByte(out, COMMA);
    if (keys !== undefined) writeKey(keys, level, out);
    if (!writeParts(item, out)) put(out, blank);
    level.slot++;
  } while (lead.repetitions[lead.slot + levels[0].slot] === level.depth);
  enclose(out, start, keys === undefined ? OPEN_LIST : OPEN_OBJECT);
}

function writeKey(keys: ColumnReader, level: Level, out: ByteBuffer): void {
  if (keys.definitions[keys.slot + level.slot] === keys.defined) writeValue(keys, "text", out);
  else putString(out, keys.data, 0, 0);
  putByte(out, COLON);
}
