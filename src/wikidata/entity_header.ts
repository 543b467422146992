/**
 * An entity's own record starts with what it takes to decide, without its other records, whether it is built:
 *
 *     its revision                                   a double
 *     its number of rows in each of `MAP_TABLES`     32-bit integers, like the rest
 *     flags
 *     its classes, then its superclasses             each a count and item numbers; none without `--subclasses`
 */
import type { ByteBuffer } from "../bytes/byte_buffer.ts";
import { MAP_TABLES } from "./schema.ts";

const ROWS = 8, FLAGS = ROWS + 4 * MAP_TABLES.length, CLASSES = FLAGS + 4;

/** A filter left the entity out. Lower flags say which of its tables have a row in `en` or in `mul`. */
export const OUTSIDE = 1 << 2 * MAP_TABLES.length;

export function languageFlag(table: number, isMul: boolean): number {
  return 1 << 2 * table + +isMul;
}

/** The items that an entity is an instance of, and a subclass of. */
export interface Lineage {
  classes: number[];
  superclasses: number[];
}

export const NO_LINEAGE: Lineage = { classes: [], superclasses: [] };

export function appendHeader(
  tape: ByteBuffer,
  revision: number,
  rows: Int32Array,
  flags: number,
  { classes, superclasses }: Lineage,
): void {
  tape.reserve(CLASSES + 4 * (classes.length + superclasses.length + 2));
  const { view, length: record } = tape;
  view.setFloat64(record, revision, true);
  for (let table = 0; table < rows.length; table++) view.setInt32(record + ROWS + 4 * table, rows[table], true);
  view.setInt32(record + FLAGS, flags, true);
  tape.length = writeList(view, writeList(view, record + CLASSES, classes), superclasses) | 0;
}

export function revisionAt(view: DataView, record: number): number {
  return view.getFloat64(record, true);
}

export function rowsAt(view: DataView, record: number, table: number): number {
  return view.getInt32(record + ROWS + 4 * table, true);
}

export function flagsAt(view: DataView, record: number): number {
  return view.getInt32(record + FLAGS, true);
}

export function lineageAt(view: DataView, record: number): Lineage {
  const classes = record + CLASSES;
  return { classes: readList(view, classes), superclasses: readList(view, listEnd(view, classes)) };
}

/** Where the entity's row starts. */
export function headerEnd(view: DataView, record: number): number {
  return listEnd(view, listEnd(view, record + CLASSES));
}

function writeList(view: DataView, at: number, numbers: number[]): number {
  view.setInt32(at, numbers.length, true);
  for (let i = 0; i < numbers.length; i++) view.setInt32(at + 4 + 4 * i, numbers[i], true);
  return listEnd(view, at);
}

function readList(view: DataView, at: number): number[] {
  const numbers = [];
  for (let next = at + 4, end = listEnd(view, at); next < end; next += 4) numbers.push(view.getInt32(next, true));
  return numbers;
}

function listEnd(view: DataView, at: number): number {
  return at + 4 + 4 * view.getInt32(at, true);
}
