import { SLACK } from "../bytes/byte_buffer.ts";
import type { Column } from "./column.ts";

/**
 * The repetition structure shared by all columns under one list, or under the row. Each of those columns stores one
 * level pair per slot. A slot is an element of the list, or stands for an ancestor that has none.
 */
export interface Slots {
  count: number;
  /** The slot of each element. */
  ofElement: Int32Array;
  /** The first slot of each row, and then `count`. */
  ofRow: Int32Array;
  /** Like all levels, with slack after the last. */
  repetition: Uint8Array;
  maxRepetition: number;
}

/** How far each slot is defined, on the way down to one field. */
export interface Definition {
  levels: Uint8Array;
  /** The level at which that field is present. */
  max: number;
}

let counting = new Int32Array(0);

export function rowSlots(rows: number): [Slots, Definition] {
  if (counting.length <= rows) counting = countTo(2 * rows);
  const zeros = new Uint8Array(rows + SLACK);
  return [
    { count: rows, ofElement: counting, ofRow: counting.subarray(0, rows + 1), repetition: zeros, maxRepetition: 0 },
    { levels: zeros, max: 0 },
  ];
}

function countTo(last: number): Int32Array<ArrayBuffer> {
  const numbers = new Int32Array(last + 1);
  for (let i = 0; i <= last; i++) numbers[i] = i;
  return numbers;
}

/** One field further down: present in the elements where any of `columns` has a value, and otherwise as its parent. */
export function define(slots: Slots, parent: Definition, columns: Column[]): Definition {
  const max = parent.max + 1, filled = columns.filter(({ count }) => count > 0);
  if (filled.length === 0) return { levels: parent.levels, max };
  const levels = parent.levels.slice(0, slots.count + SLACK);
  for (const column of filled) {
    if (column.count === slots.count) levels.fill(max);
    else raise(levels, max, slots.ofElement, column);
  }
  return { levels, max };
}

function raise(levels: Uint8Array, level: number, ofElement: Int32Array, column: Column): void {
  for (let i = 0; i < column.count; i++) levels[ofElement[column.ownerOf(i)]] = level;
}

/** The slots inside a list, defined down to its elements. */
export function listSlots(outer: Slots, parent: Definition, list: Column): [Slots, Definition] {
  const most = outer.count + list.count + SLACK;
  const slots = {
    count: 0,
    ofElement: new Int32Array(list.count),
    ofRow: new Int32Array(outer.ofRow.length),
    repetition: new Uint8Array(most),
    maxRepetition: outer.maxRepetition + 1,
  };
  // The list, its repeated group and its element each take a level. No list is empty, and no element is null unless
  // it is itself a list, which then takes its own level.
  const holdsLists = list.place.children[0].field.type === "list";
  const definition = { levels: new Uint8Array(most), max: parent.max + (holdsLists ? 2 : 3) };
  slots.ofRow[outer.ofRow.length - 1] = slots.count = fillSlots(outer, parent.levels, list, slots, definition);
  return [slots, definition];
}

function fillSlots(outer: Slots, outerLevels: Uint8Array, list: Column, slots: Slots, definition: Definition): number {
  const elements = list.count, { ofElement, ofRow, repetition, maxRepetition } = slots;
  const { levels, max } = definition, { ofElement: ofOwner, repetition: outerRepetition, count: outerCount } = outer;
  let count = 0;
  for (let slot = 0, element = 0, row = 0; slot < outerCount; slot++) {
    const first = count;
    levels[first] = outerLevels[slot];
    while (element < elements && ofOwner[list.ownerOf(element)] === slot) {
      repetition[count] = maxRepetition;
      levels[count] = max;
      ofElement[element++] = count++;
    }
    count = Math.max(count, first + 1);
    if ((repetition[first] = outerRepetition[slot]) === 0) ofRow[row++] = first;
  }
  return count;
}
