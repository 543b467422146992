/** Turns rows back into JSON, by following each field's origin the other way. */
import { bufferOf, type ByteBuffer } from "../../bytes/byte_buffer.ts";
import { ColumnReader } from "../../parquet/read/column_reader.ts";
import type { LeafType } from "../../parquet/schema.ts";
import { ENTITIES, LABELS, type Table, type TableField } from "../schema.ts";
import { BLANKS, FILED_BY, FIRST_MEMBERS } from "./dump_shape.ts";
import { COLON, COMMA, enclose, LIST, memberStart, OBJECT, put, putByte, putNumber, putString } from "./json_bytes.ts";

const NOTHING = bufferOf(""), NULL = bufferOf("null");

/** One place in the JSON. Its value is a list or map, or else comes from one of its scalars or from its members. */
class Slot {
  readonly scalars: { column: ColumnReader; type: LeafType }[] = [];
  readonly members: Slot[] = [];
  /** `bit` and `beside` stand for members, by their position. */
  blanks: { bit: number; beside: number; text: ByteBuffer }[] = [];
  items: Items | undefined = undefined;
  readonly prefix: ByteBuffer;

  constructor(readonly name?: string) {
    this.prefix = name === undefined ? NOTHING : memberStart(name);
  }

  /** The slot at a path of members, made if need be. */
  at([name, ...rest]: string[]): Slot {
    if (name === undefined) return this;
    if (!this.members.some((member) => member.name === name)) this.members.push(new Slot(name));
    return this.members.find((member) => member.name === name)!.at(rest);
  }
}

interface Items {
  item: Slot;
  /** Only a map has them. */
  keys: ColumnReader | undefined;
  /** All columns inside. The levels of the first tell how many items there are. */
  columns: ColumnReader[];
  /** How many lists lie around this one. */
  depth: number;
}

export class RowWriter {
  readonly columns: ColumnReader[] = [];
  readonly id: ColumnReader;
  /** Absent in a table whose rows are filed under the name of their folder, or under nothing. */
  readonly filedBy: ColumnReader | undefined;
  private readonly root = new Slot();
  /** The id, unless it is a member like any other. */
  private readonly subject: ColumnReader | undefined;

  constructor(table: Table) {
    if (table === ENTITIES) { for (const name of FIRST_MEMBERS) this.root.at([name]); }
    // The source copy's terms have the same columns as a dump's, and so can be written as those are.
    for (const field of (table.keyedBy === LABELS.keyedBy ? LABELS : table).fields) {
      if (field.from === "subject") this.subject = this.addColumn(field.name);
      else if (field.from !== "key") this.addMember(this.root, field, field.name, 0);
    }
    this.id = this.columns.find(({ name }) => name === table.sortedBy)!;
    this.filedBy = this.columns.find(({ name }) => name === FILED_BY);
    addBlanks(this.root);
  }

  /** Writes the members of the row that the columns are on, each after a comma, and moves them to the next. */
  write(out: ByteBuffer): void {
    this.subject?.next();
    writeMembers(this.root, out);
  }

  private addColumn(name: string): ColumnReader {
    this.columns.push(new ColumnReader(name));
    return this.columns.at(-1)!;
  }

  private addMember(parent: Slot, field: TableField, name: string, depth: number): void {
    // Older published files have whole-number coordinates in the field that JSON no longer fills.
    const path = field.from === "nowhere" ? [] : Array.isArray(field.from) ? field.from : [field.name];
    this.add(parent.at(path), field, name, depth);
  }

  private add(slot: Slot, field: TableField, name: string, depth: number): void {
    if (field.type === "struct") {
      for (const child of field.fields) {
        if (child.from !== "key") this.addMember(slot, child, `${name}.${child.name}`, depth);
      }
    } else if (field.type === "list") {
      const { element } = field, first = this.columns.length, item = new Slot();
      const key = element.type === "struct" ? element.fields.find(({ from }) => from === "key") : undefined;
      const keys = key && this.addColumn(`${name}[].${key.name}`);
      this.add(item, element, `${name}[]`, depth + 1);
      slot.items = { item, keys, columns: this.columns.slice(first), depth };
    } else if (field.type !== "null") slot.scalars.push({ column: this.addColumn(name), type: field.type });
  }
}

function addBlanks(slot: Slot): void {
  const bitOf = (name: string): number => 2 ** slot.members.findIndex((member) => member.name === name) | 0;
  slot.blanks = BLANKS
    .map(({ member, beside, json }) => ({
      bit: bitOf(member),
      beside: bitOf(beside),
      text: bufferOf(`,"${member}":${json}`),
    }))
    .filter(({ bit, beside }) => bit !== 0 && beside !== 0);
  for (const inner of slot.items ? [slot.items.item] : slot.members) addBlanks(inner);
}

/** Writes the slot's prefix and value, and tells whether it had one. Either way its columns move on. */
function writeSlot(slot: Slot, out: ByteBuffer): boolean {
  if (slot.items !== undefined) return writeItems(slot.items, slot.prefix, out);
  const start = out.length, scalars = slot.scalars;
  for (let i = 0; i < scalars.length; i++) {
    const { column, type } = scalars[i], code = column.next();
    if (code < 0 || out.length > start) continue;
    put(out, slot.prefix);
    if (type === "text") putString(out, column.data, column.starts[code], column.ends[code]);
    else putNumber(out, type === "integer" ? column.integer(code) : column.double(code));
  }
  if (slot.members.length > 0) {
    const end = out.length;
    put(out, slot.prefix);
    const first = out.length;
    if (writeMembers(slot, out) && end === start) enclose(out, first, OBJECT);
    else out.length = end;
  }
  return out.length > start;
}

function writeMembers({ members, blanks }: Slot, out: ByteBuffer): boolean {
  let written = 0;
  for (let i = 0; i < members.length; i++) if (writeSlot(members[i], out)) written |= 1 << i;
  for (let i = 0; i < blanks.length; i++) {
    if ((written & (blanks[i].bit | blanks[i].beside)) === blanks[i].beside) put(out, blanks[i].text);
  }
  return written !== 0;
}

function writeItems({ item, keys, columns, depth }: Items, prefix: ByteBuffer, out: ByteBuffer): boolean {
  const lead = columns[0];
  if (!(lead.definitions[lead.slot] >= lead.lists[depth])) {
    for (let i = 0; i < columns.length; i++) columns[i].slot++;
    return false;
  }
  put(out, prefix);
  const first = out.length;
  do {
    putByte(out, COMMA);
    if (keys !== undefined) writeKey(keys, out);
    if (!writeSlot(item, out)) writeEmpty(item, out);
  } while (lead.repetitions[lead.slot] === depth + 1);
  enclose(out, first, keys === undefined ? LIST : OBJECT);
  return true;
}

function writeKey(keys: ColumnReader, out: ByteBuffer): void {
  const code = keys.next();
  putString(out, keys.data, code < 0 ? 0 : keys.starts[code], code < 0 ? 0 : keys.ends[code]);
  putByte(out, COLON);
}

/** The tables store an empty object or list as null. */
function writeEmpty({ scalars, items }: Slot, out: ByteBuffer): void {
  if (scalars.length > 0) put(out, NULL);
  else enclose(out, out.length, items !== undefined && items.keys === undefined ? LIST : OBJECT);
}
