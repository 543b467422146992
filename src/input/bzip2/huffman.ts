// A block's symbols: each group of 50 is written in one of up to six Huffman codes.
import { type Bits, bitsAt, BlockError } from "./bits.ts";

const MAX_CODES = 6;
const MAX_GROUPS = 1 << 15;
const GROUP_SYMBOLS = 50;
const MAX_ALPHABET = 258;
const MAX_LENGTH = 20;
const TABLE_BITS = 10;

// An entry is `symbol << LENGTH_BITS | length of its code word`, or 0 where there is no such word.
const LENGTH_BITS = 5;
const LENGTH_MASK = (1 << LENGTH_BITS) - 1;

/** For each code, the entry for every value of the next `TABLE_BITS` bits. */
const TABLES = new Uint16Array(MAX_CODES << TABLE_BITS);

/** For each code, what decodes the words that are too long for its table. Words are padded to `MAX_LENGTH` bits. */
const LONG_WORDS = Array.from({ length: MAX_CODES }, () => ({
  /** In the order of their words. */
  entries: new Uint16Array(MAX_ALPHABET),
  /** By length: the first word that is longer, and its index in `entries`. */
  limits: new Int32Array(MAX_LENGTH + 1),
  indexes: new Int32Array(MAX_LENGTH + 1),
}));

const LENGTHS = new Uint8Array(MAX_ALPHABET);
/** Which code each group uses. */
const SELECTORS = new Uint8Array(MAX_GROUPS);
const SYMBOLS = new Uint16Array(MAX_GROUPS * GROUP_SYMBOLS);

/** Reads the codes, then the symbols before `endOfBlock`, the alphabet's last. They are valid until the next call. */
export function readSymbols(bits: Bits, endOfBlock: number): Uint16Array {
  const codes = bits.read(3);
  if (codes < 2 || codes > MAX_CODES) throw new BlockError("the number of Huffman codes is invalid");
  const groups = readSelectors(bits, codes);
  for (let code = 0; code < codes; code++) buildCode(code, readLengths(bits, endOfBlock + 1));

  for (let group = 0; group < groups && !bits.overrun; group++) {
    const end = readGroup(bits, group, endOfBlock);
    if (end >= 0 && !bits.overrun) return SYMBOLS.subarray(0, end);
  }
  throw new BlockError("it has no end");
}

function readSelectors(bits: Bits, codes: number): number {
  const groups = bits.read(15);
  let recent = 0x543210; // A move-to-front list, four bits to a code.
  for (let group = 0; group < groups; group++) {
    let index = 0;
    while (bits.read(1)) if (++index === codes) throw new BlockError("a selector is invalid");
    const code = SELECTORS[group] = (recent >> 4 * index) & 0xf;
    const moved = (16 << 4 * index) - 1;
    recent = (recent & ~moved) | ((recent << 4 | code) & moved);
  }
  return groups;
}

function readLengths(bits: Bits, alphabet: number): Uint8Array {
  for (let symbol = 0, length = bits.read(5); symbol < alphabet; symbol++) {
    while (bits.read(1)) length += bits.read(1) ? -1 : 1;
    if (length < 1 || length > MAX_LENGTH) throw new BlockError("a Huffman code length is invalid");
    LENGTHS[symbol] = length;
  }
  return LENGTHS.subarray(0, alphabet);
}

/** Words are handed out in order of length, then of symbol. */
function buildCode(code: number, lengths: Uint8Array): void {
  const table = TABLES.subarray(code << TABLE_BITS, (code + 1) << TABLE_BITS).fill(0);
  const { entries, limits, indexes } = LONG_WORDS[code];
  const beyondTable = MAX_LENGTH - TABLE_BITS;
  let word = 0;
  let index = 0;
  for (let length = 1; length <= MAX_LENGTH; length++) {
    for (let symbol = 0; symbol < lengths.length; symbol++) {
      if (lengths[symbol] !== length) continue;
      const entry = entries[index++] = symbol << LENGTH_BITS | length;
      const next = word + (1 << (MAX_LENGTH - length));
      if (length <= TABLE_BITS) table.fill(entry, word >> beyondTable, next >> beyondTable);
      word = next;
    }
    limits[length] = word;
    indexes[length] = index;
  }
}

/** Returns the index of `endOfBlock` in `SYMBOLS` if this group holds it, else -1. */
function readGroup(bits: Bits, group: number, endOfBlock: number): number {
  const { view } = bits;
  const code = SELECTORS[group];
  let { position } = bits;
  for (let index = group * GROUP_SYMBOLS, end = index + GROUP_SYMBOLS; index < end; index++) {
    const window = bitsAt(view, position);
    const entry = TABLES[code << TABLE_BITS | window >>> (32 - TABLE_BITS)] || lookUpLong(code, window);
    const symbol = SYMBOLS[index] = entry >> LENGTH_BITS;
    position += entry & LENGTH_MASK;
    if (entry === 0) {
      bits.position = position + MAX_LENGTH;
      throw new BlockError("a Huffman code word is invalid");
    }
    if (symbol === endOfBlock) {
      bits.position = position;
      return index;
    }
  }
  bits.position = position;
  return -1;
}

function lookUpLong(code: number, window: number): number {
  const { entries, limits, indexes } = LONG_WORDS[code];
  const word = window >>> (32 - MAX_LENGTH);
  for (let length = TABLE_BITS + 1; length <= MAX_LENGTH; length++) {
    if (word >= limits[length]) continue;
    return entries[indexes[length - 1] + ((word - limits[length - 1]) >> (MAX_LENGTH - length))];
  }
  return 0;
}
