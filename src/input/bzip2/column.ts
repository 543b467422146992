// Undoes move-to-front and zero-run coding, which leaves the last column of the block's sorted rotations.
import { type Bits, BlockError } from "./bits.ts";
import { readSymbols } from "./huffman.ts";
import { MAX_BLOCK_BYTES } from "./limits.ts";

/** A local copy, because V8 does not fold imported constants into hot loops. */
const MAX_ROWS = MAX_BLOCK_BYTES;
const ROWS_PER_STEP = 4;

export interface Column {
  length: number;
  /** For each row, `rank << 8 | byte`: its byte, and how many rows above it have the same. */
  rows: Int32Array;
  /** How many rows have each byte. */
  counts: Int32Array;
}

const ROWS = new Int32Array(MAX_ROWS + ROWS_PER_STEP);
const COUNTS = new Int32Array(256);
/** The move-to-front list, four bytes to a word, so that a move takes a quarter of the steps. */
const RECENT = new Int32Array(64);

/** Reads a block from its alphabet to its end. The column is valid until the next call. */
export function readColumn(bits: Bits): Column {
  const symbols = readSymbols(bits, readAlphabet(bits) + 1);
  COUNTS.fill(0);
  return { length: fillRows(symbols), rows: ROWS, counts: COUNTS };
}

/** Starts `RECENT` with the bytes that the block uses, and returns how many there are. */
function readAlphabet(bits: Bits): number {
  RECENT.fill(0);
  let count = 0;
  const ranges = bits.read(16);
  for (let byte = 0; byte < 256; byte++) {
    if (!(ranges & (0x8000 >> (byte >> 4))) || !bits.read(1)) continue;
    RECENT[count >> 2] |= byte << 8 * (count & 3);
    count++;
  }
  if (count === 0) throw new BlockError("its alphabet is empty");
  return count;
}

/**
 * Symbols 0 and 1 repeat the front byte: they are the digits 1 and 2 of a count in base 2, lowest first. Any other
 * symbol moves the byte at `symbol - 1` to the front. Which kind comes next is a coin toss, so masks replace a branch.
 */
function fillRows(symbols: Uint16Array): number {
  let length = 0;
  let digit = 0;
  for (let index = 0; index < symbols.length; index++) {
    const symbol = symbols[index];
    const ifRun = (symbol - 2) >> 31;
    const byte = moveToFront((symbol - 1) & ~ifRun);
    const count = (1 + (symbol & ifRun)) << (digit & ifRun);
    digit = (digit + 1) & ifRun;
    if (length + count > MAX_ROWS) throw new BlockError("it is too long");
    appendRows(length, byte, count);
    length += count;
  }
  return length;
}

function moveToFront(index: number): number {
  const last = index >> 2;
  const shift = 8 * (index & 3);
  const word = RECENT[last];
  const byte = (word >> shift) & 0xff;
  let carry = byte;
  for (let at = 0; at < last; at++) {
    const shifted = RECENT[at];
    RECENT[at] = shifted << 8 | carry;
    carry = shifted >>> 24;
  }
  const kept = -256 << shift;
  RECENT[last] = (word & kept) | ((word << 8 | carry) & ~kept);
  return byte;
}

/** Writes whole steps, which spares short runs a mispredicted branch. The next call overwrites the excess. */
function appendRows(row: number, byte: number, count: number): void {
  const end = row + count;
  let entry = COUNTS[byte] << 8 | byte;
  COUNTS[byte] += count;
  do {
    ROWS[row] = entry;
    ROWS[row + 1] = entry + 0x100;
    ROWS[row + 2] = entry + 0x200;
    ROWS[row + 3] = entry + 0x300;
    entry = entry + (ROWS_PER_STEP << 8) | 0;
    row += ROWS_PER_STEP;
  } while (row < end);
}
