/** Ids as strings, to and from their sort keys. */
import { bufferOf, ByteBuffer, textOf } from "../../bytes/byte_buffer.ts";
import { sortKey, spellId } from "../entity_id.ts";

const spelling = new ByteBuffer();

export function idOf(key: number): string {
  spellId(key, spelling);
  return textOf(spelling.bytes, 0, spelling.length);
}

export function sortKeyOf(id: string): number {
  const { bytes, length } = bufferOf(id);
  return sortKey(bytes, 0, length);
}
