/** Writes JSON as bytes. Each member or element is written after a comma, and `enclose` makes the first a bracket. */
import { bufferOf, type ByteBuffer } from "../../bytes/byte_buffer.ts";
import { BYTE } from "../scan/syntax.ts";

const { CLOSE_LIST, CLOSE_OBJECT, OPEN_OBJECT, QUOTE } = BYTE;

/** By byte, for those that cannot stand in a string. */
const ESCAPES = Array.from(
  { length: 128 },
  (_, byte) => bufferOf(JSON.stringify(String.fromCharCode(byte)).slice(1, -1)),
);

export function put(out: ByteBuffer, text: ByteBuffer): void {
  out.appendFrom(text.view, 0, text.length);
}

export function putByte(out: ByteBuffer, byte: number): void {
  out.reserve(1);
  out.bytes[out.length++] = byte;
}

/** Makes an object or a list of all that was written from `start` on. */
export function enclose(out: ByteBuffer, start: number, opener: typeof BYTE.OPEN_OBJECT | typeof BYTE.OPEN_LIST): void {
  if (out.length === start) putByte(out, opener);
  else out.bytes[start] = opener;
  putByte(out, opener === OPEN_OBJECT ? CLOSE_OBJECT : CLOSE_LIST);
}

/** `,"name":` */
export function memberStart(name: string): ByteBuffer {
  return bufferOf(`,${JSON.stringify(name)}:`);
}

export function putString(out: ByteBuffer, { view: source }: ByteBuffer, start: number, end: number): void {
  out.reserve(6 * (end - start) + 2);
  const view = out.view;
  let to = out.length | 0;
  view.setUint8(to++, QUOTE);
  for (let from = start | 0; from < end;) {
    // Four bytes are copied, of which those before the first that needs an escape are kept.
    const word = source.getInt32(from, true), quotes = word ^ 0x22222222, slashes = word ^ 0x5c5c5c5c;
    const marks = (word - 0x20202020 | quotes - 0x01010101 | slashes - 0x01010101) & ~word & 0x80808080;
    const plain = Math.min(end - from | 0, marks === 0 ? 4 : 31 - Math.clz32(marks & -marks) >> 3);
    view.setInt32(to, word, true);
    from = from + plain | 0;
    to = to + plain | 0;
    if (plain === 4 || from === end) continue;
    const escape = ESCAPES[source.getUint8(from++)];
    for (let i = 0; i < escape.length; i++) view.setUint8(to++, escape.bytes[i]);
  }
  view.setUint8(to, QUOTE);
  out.length = to + 1 | 0;
}

export function putNumber(out: ByteBuffer, number: number): void {
  const text = Object.is(number, -0) ? "-0" : Number.isFinite(number) ? String(number) : "null";
  out.reserve(text.length);
  for (let i = 0; i < text.length; i++) out.bytes[out.length++] = text.charCodeAt(i);
}
