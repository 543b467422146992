/** Small steps over UTF-8 that the XML reader and the wikitext scanner share. */
import { appendText, type ByteBuffer } from "../bytes/byte_buffer.ts";

export const TAB = 9, LINE_FEED = 10, RETURN = 13, SPACE = 32, HASH = 35, AMPERSAND = 38, SLASH = 47, COLON = 58;
export const LESS = 60, GREATER = 62, OPEN_BRACKET = 91, CLOSE_BRACKET = 93;
export const OPEN_BRACE = 123, PIPE = 124, CLOSE_BRACE = 125;

/** Where `byte` first stands from `start` on, or else `end`. `view` needs slack after `end`. */
export function find(view: DataView, byte: number, start: number, end: number): number {
  const pattern = Math.imul(byte, 0x01010101);
  for (let at = start | 0; at < end; at = at + 4 | 0) {
    const flags = flagBelow(view.getInt32(at, true) ^ pattern, 0x01010101);
    if (flags !== 0) return Math.min(end, at + firstFlagged(flags) | 0);
  }
  return end;
}

/** Sets the high bit of the first byte of `word` that is below the one that `limits` repeats. Later ones are unsure. */
export function flagBelow(word: number, limits: number): number {
  return (word - limits | 0) & ~word & 0x80808080;
}

/** Which byte of a little-endian word is the first with its high bit set. */
export function firstFlagged(flags: number): number {
  return 31 - Math.clz32(flags & -flags) >> 3;
}

/** Whether the ASCII text `word` stands at `at`. */
export function standsAt(bytes: Uint8Array, at: number, word: string): boolean {
  for (let i = 0; i < word.length; i++) if (bytes[at + i] !== word.charCodeAt(i)) return false;
  return true;
}

/** Where the ASCII text `word` first stands from `start` on, or else `end`. */
export function findWord(bytes: Uint8Array, view: DataView, word: string, start: number, end: number): number {
  for (let at = start; (at = find(view, word.charCodeAt(0), at, end)) + word.length <= end; at++) {
    if (standsAt(bytes, at, word)) return at;
  }
  return end;
}

export function isSpace(byte: number): boolean {
  return byte === SPACE || byte === LINE_FEED || byte === TAB || byte === RETURN;
}

export function skipSpace(bytes: Uint8Array, at: number, end: number): number {
  while (at < end && isSpace(bytes[at])) at++;
  return at;
}

/** How many bytes the character that starts with `lead` has. */
export function widthOf(lead: number): number {
  return lead < 0x80 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
}

export function codePointAt(bytes: Uint8Array, at: number): number {
  const lead = bytes[at];
  if (lead < 0x80) return lead;
  if (lead < 0xe0) return (lead & 0x1f) << 6 | bytes[at + 1] & 0x3f;
  if (lead < 0xf0) return (lead & 0xf) << 12 | (bytes[at + 1] & 0x3f) << 6 | bytes[at + 2] & 0x3f;
  return (lead & 7) << 18 | (bytes[at + 1] & 0x3f) << 12 | (bytes[at + 2] & 0x3f) << 6 | bytes[at + 3] & 0x3f;
}

/** Replaces what `buffer` holds. */
export function setText(buffer: ByteBuffer, text: string): ByteBuffer {
  buffer.length = 0;
  return appendText(buffer, text);
}
