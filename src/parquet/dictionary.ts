import type { Entries } from "../bytes/entries.ts";
import { Interner, MAX_INTERNED } from "../bytes/interner.ts";
import type { Column } from "./column.ts";

/** A reader that wants one page must fetch the whole dictionary, so it is kept small. */
const MAX_DICTIONARY_BYTES = 2 << 20;
/** Fewer values are smaller without a page of their own for the dictionary. */
const MIN_VALUES = 200;
/** A column whose first entries hardly repeat is not looked at further. */
const TRIAL_ENTRIES = 8192;

// One table serves all columns in turn, and so stays in the cache. Looking values up as they arrive took twice as long.
const INTERNERS = { 0: new Interner(0), 4: new Interner(4) };
let newCodes = new Int32Array(0);

/**
 * If the column's values repeat enough to gain from a dictionary, recodes them and returns it. The dictionary lasts
 * until the next call.
 */
export function useDictionary(column: Column): Entries | undefined {
  if (column.count < MIN_VALUES) return;
  const { entries } = column, interner = INTERNERS[entries.prefix as 0 | 4], dictionary = interner.entries;
  if (newCodes.length < entries.size) newCodes = new Int32Array(2 * entries.size);
  interner.clear();
  for (let start = 0; start < entries.size; start += TRIAL_ENTRIES) {
    const end = Math.min(entries.size, start + TRIAL_ENTRIES);
    if (dictionary.size + end - start > MAX_INTERNED) return;
    internAll(entries, start, end, interner, newCodes);
    const valuesSoFar = end / entries.size * column.count;
    if (1.1 * dictionary.size > valuesSoFar || dictionary.buffer.length > MAX_DICTIONARY_BYTES) return;
  }
  if (1.25 * dictionary.size >= column.count) return;
  column.recode(newCodes);
  return dictionary;
}

function internAll(entries: Entries, from: number, to: number, interner: Interner, codes: Int32Array): void {
  for (let code = from; code < to; code++) {
    const start = entries.start(code);
    codes[code] = interner.intern(entries.buffer.view, start, entries.end(code) - start | 0);
  }
}
