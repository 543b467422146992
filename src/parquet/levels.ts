import type { IntList } from "../bytes/int_list.ts";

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
  if (counting.length <= rows) counting = new Int32Array(2 * rows + 1).map((_, i) => i);
  const zeros = new Uint8Array(rows);
  return [
    { count: rows, ofElement: counting, ofRow: counting.subarray(0, rows + 1), repetition: zeros, maxRepetition: 0 },
    { levels: zeros, max: 0 },
  ];
}

/** One field further down: present in the elements that any of `ownerLists` names, and otherwise as its parent. */
export function define(slots: Slots, parent: Definition, ownerLists: IntList[]): Definition {
  const levels = parent.levels.slice(), max = parent.max + 1, ofElement = slots.ofElement;
  for (const { items, length } of ownerLists) {
    for (let i = 0; i < length; i++) levels[ofElement[items[i]]] = max;
  }
  return { levels, max };
}

/** The slots inside a list, given which outer element owns each of its elements, defined down to those elements. */
export function listSlots(outer: Slots, parent: Definition, owners: IntList): [Slots, Definition] {
  // The list, its repeated group and its element each take a level. No list is empty and no element null.
  const max = parent.max + 3, maxRepetition = outer.maxRepetition + 1;
  const ofElement = new Int32Array(owners.length), ofRow = new Int32Array(outer.ofRow.length);
  const repetition = new Uint8Array(outer.count + owners.length), levels = new Uint8Array(repetition.length);
  let count = 0, element = 0, row = 0;
  for (let slot = 0; slot < outer.count; slot++) {
    const first = count;
    if (outer.repetition[slot] === 0) ofRow[row++] = first;
    while (element < owners.length && outer.ofElement[owners.items[element]] === slot) {
      repetition[count] = maxRepetition;
      levels[count] = max;
      ofElement[element++] = count++;
    }
    if (count === first) levels[count++] = parent.levels[slot];
    repetition[first] = outer.repetition[slot];
  }
  ofRow[row] = count;
  return [{ count, ofElement, ofRow, repetition, maxRepetition }, { levels: levels.subarray(0, count), max }];
}
