/** Entity ids as numbers: a code, for sets and bitmaps, and a sort key, which orders them as their text does. */
import { bufferOf, type ByteBuffer } from "../bytes/byte_buffer.ts";

/** MediaInfo, property and item, in byte order. */
export const ID_LETTERS = "MPQ";
/** Wikibase keeps the number of an id in a signed 32-bit integer. */
export const ID_NUMBERS = 2 ** 31;
export const NOT_AN_ID = -1;

const MAX_DIGITS = 10;
const ZERO = 48;
const LETTER_INDEXES = new Int8Array(256).map((_, byte) => ID_LETTERS.indexOf(String.fromCharCode(byte)));

export function idCode(letter: string, number: number): number {
  return ID_LETTERS.indexOf(letter) * ID_NUMBERS + number;
}

/** The code of the id spelled by these bytes, or `NOT_AN_ID`. */
export function parseId(bytes: Uint8Array, start: number, end: number): number {
  const letter = LETTER_INDEXES[bytes[start]];
  if (end - start < 2 || letter < 0 || bytes[start + 1] === ZERO) return NOT_AN_ID;
  let number = 0;
  for (let i = start + 1; i < end; i++) {
    const digit = bytes[i] - ZERO;
    if (digit < 0 || digit > 9) return NOT_AN_ID;
    number = 10 * number + digit;
  }
  return number < ID_NUMBERS ? letter * ID_NUMBERS + number : NOT_AN_ID;
}

export function codeOf(id: string): number {
  const { bytes, length } = bufferOf(id);
  return parseId(bytes, 0, length);
}

/** `Q42` for `q42`, `wd:Q42`, `Item:Q42` or a URL of that entity. What is none of these is not made an id. */
export function tidyId(text: string): string {
  return /(?:^|[/:])([mpq]\d+)(?:\.\w+|\/)?(?:[?#].*)?>?$/i.exec(text.trim())?.[1].toUpperCase() ?? text;
}

/** The position of the id's letter in `ID_LETTERS`. */
export function letterOf(code: number): number {
  return Math.floor(code / ID_NUMBERS);
}

export function numberOf(code: number): number {
  return code & ID_NUMBERS - 1;
}

/** Sort keys are below this. */
export const SORT_KEYS = 2 ** 37;

// A sort key is the letter, then ten places in base 11: each digit plus one, and zeros where a short id has ended.
const HALF = 11 ** 5;

export const FIRST_ITEM_KEY = ID_LETTERS.indexOf("Q") * HALF * HALF;

/** These bytes spell an id. */
export function sortKey(bytes: Uint8Array, start: number, end: number): number {
  let key = LETTER_INDEXES[bytes[start]];
  for (let i = start + 1; i <= start + MAX_DIGITS; i++) key = 11 * key + (i < end ? bytes[i] - ZERO + 1 : 0);
  return key;
}

/** Makes `text` hold the id that has this sort key. */
export function spellId(key: number, text: ByteBuffer): void {
  const bytes = text.bytes;
  let high = Math.floor(key / HALF) | 0, low = key - high * HALF | 0, length = 1;
  for (let place = 5; place > 0; place--) {
    const highDigit = high % 11, lowDigit = low % 11;
    bytes[place] = highDigit + ZERO - 1;
    bytes[place + 5] = lowDigit + ZERO - 1;
    length += +(highDigit > 0) + +(lowDigit > 0);
    high = high / 11 | 0;
    low = low / 11 | 0;
  }
  bytes[0] = ID_LETTERS.charCodeAt(high);
  text.length = length;
}
