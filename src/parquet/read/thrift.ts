/** Finds things in Thrift's compact protocol without decoding what lies between them. */
import type { DataReader } from "hyparquet/src/types.js";
import { readVarInt, readZigZag } from "hyparquet/src/thrift.js";

const TRUE = 1, FALSE = 2, BYTE = 3, I64 = 6, DOUBLE = 7, BINARY = 8, LIST = 9, STRUCT = 12;

export function readerOf(bytes: Uint8Array, offset = 0): DataReader {
  return { view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length), offset };
}

/** Passes a struct. The fields with a reader, by their number, are read by it; the rest are skipped. */
export function readFields(reader: DataReader, fields: Record<number, () => void>): void {
  for (let field = 0, header; (header = reader.view.getUint8(reader.offset++)) !== 0;) {
    field = header >> 4 ? field + (header >> 4) : readZigZag(reader);
    if (field in fields) fields[field]();
    else skip(reader, header & 15);
  }
}

export function readList<Item>(reader: DataReader, readItem: () => Item): Item[] {
  const items: Item[] = [];
  for (let left = listLength(reader); left > 0; left--) items.push(readItem());
  return items;
}

/** Returns where the struct started. */
export function skipStruct(reader: DataReader): number {
  const start = reader.offset;
  for (let header; (header = reader.view.getUint8(reader.offset++)) !== 0;) {
    if (header < 16) readVarInt(reader);
    skip(reader, header & 15);
  }
  return start;
}

function listLength(reader: DataReader): number {
  const length = reader.view.getUint8(reader.offset++) >> 4;
  return length === 15 ? readVarInt(reader) : length;
}

function skip(reader: DataReader, type: number): void {
  if (type === TRUE || type === FALSE) return;
  if (type === BYTE || type === DOUBLE) reader.offset += type === BYTE ? 1 : 8;
  else if (type <= I64) readVarInt(reader);
  else if (type === STRUCT) skipStruct(reader);
  else if (type === BINARY) {
    const length = readVarInt(reader) >>> 0;
    reader.offset += length;
  } else if (type === LIST) {
    // In a list, a boolean takes a byte.
    const itemType = Math.max(BYTE, reader.view.getUint8(reader.offset) & 15);
    for (let left = listLength(reader); left > 0 && reader.offset < reader.view.byteLength; left--) {
      skip(reader, itemType);
    }
  } else throw new Error(`unknown Thrift type ${type}`);
}
