/**
 * The form that rows take between scanning and milling: a run of tokens, in the order of the JSON. A token is one
 * byte, the index of a place in the table's schema, and then
 *
 * - nothing, for the row itself or a list: a row or an element starts;
 * - a double, for a number;
 * - for text, a byte that is its length, or names one of the field's words, or says that a 32-bit length follows;
 *   then the UTF-8, unless it is a word.
 *
 * Absent values have no token.
 */
import type { ByteBuffer } from "../bytes/byte_buffer.ts";

export const TOKEN = {
  /** The tag of the row. */
  ROW: 0,
  /** Stands for a tag where there is none. */
  NONE: -1,
  FIRST_WORD: 224,
  LONG_TEXT: 255,
  NUMBER_BYTES: 9,
} as const;

const { FIRST_WORD, LONG_TEXT } = TOKEN;

/** Completes the text token at `token`, whose UTF-8 runs from `token + 2` to the end of the tape. */
export function closeText(tape: ByteBuffer, token: number, tag: number): void {
  const length = tape.length - token - 2;
  tape.bytes[token] = tag;
  if (length < FIRST_WORD) tape.bytes[token + 1] = length;
  else closeLongText(tape, token, length);
}

function closeLongText(tape: ByteBuffer, token: number, length: number): void {
  tape.bytes[token + 1] = LONG_TEXT;
  tape.bytes.copyWithin(token + 6, token + 2, tape.length);
  tape.view.setInt32(token + 2, length, true);
  tape.length += 4;
}

/** Where the UTF-8 of a text token starts. It is not a word. */
export function textStart(bytes: Uint8Array, token: number): number {
  return token + (bytes[token + 1] === LONG_TEXT ? 6 : 2);
}

/** Where a text token ends. */
export function textEnd({ bytes, view }: ByteBuffer, token: number): number {
  const length = bytes[token + 1];
  if (length < FIRST_WORD) return token + 2 + length;
  return length === LONG_TEXT ? token + 6 + view.getInt32(token + 2, true) : token + 2;
}
