/**
 * A file's metadata, decoded only where it is needed. The footer of a full claims file describes some 15,000 column
 * chunks, and decoding them all takes longer than the rest of a look-up.
 */
import type { CompressionCodec, ParquetType } from "hyparquet";
import { CompressionCodecs, FieldRepetitionTypes, ParquetTypes } from "hyparquet/src/constants.js";
import { deserializeTCompactProtocol, readZigZagBigInt } from "hyparquet/src/thrift.js";
import { textOf } from "../../bytes/byte_buffer.ts";
import type { Extent } from "./random_file.ts";
import { readerOf, readFields, readList, skipStruct } from "./thrift.ts";

export interface Leaf {
  /** The names from the top, joined by dots, with `[]` for an element of a list however the writer named that. */
  name: string;
  /** Its position among the file's columns. */
  index: number;
  type: ParquetType;
  /** The definition level of a value. */
  defined: number;
  /** For each list around it, outermost first, the definition level from which that list has an element. */
  lists: number[];
}

export interface ChunkInfo extends Extent {
  codec: CompressionCodec;
  /** Of a text column, where the writer gave them. They may be shortened. */
  min?: string;
  max?: string;
  columnIndex?: Extent;
  offsetIndex?: Extent;
}

export class Footer {
  leaves: Leaf[] = [];
  /** `chunks` holds where the description of each starts. */
  groups: { rows: number; chunks: number[] }[] = [];

  constructor(private readonly bytes: Uint8Array) {
    const reader = readerOf(bytes);
    const readGroup = (): Footer["groups"][number] => {
      const group = { rows: 0, chunks: [] as number[] };
      readFields(reader, {
        1: () => group.chunks = readList(reader, () => skipStruct(reader)),
        3: () => group.rows = Number(readZigZagBigInt(reader)),
      });
      return group;
    };
    readFields(reader, {
      2: () => this.leaves = leavesOf(readList(reader, () => deserializeTCompactProtocol(reader) as Element)),
      4: () => this.groups = readList(reader, readGroup),
    });
  }

  chunk(group: number, leaf: Leaf): ChunkInfo {
    const chunk = deserializeTCompactProtocol(readerOf(this.bytes, this.groups[group].chunks[leaf.index]));
    const { field_4: codec, field_7: length, field_9: data, field_11: dictionary, field_12: stats } = chunk.field_3;
    const extent = (offset?: bigint, length?: number): Extent | undefined =>
      length ? { offset: Number(offset), length: Number(length) } : undefined;
    const text = (bound?: Uint8Array): string | undefined => bound && textOf(bound, 0, bound.length);
    return {
      offset: Number(dictionary || data),
      length: Number(length),
      codec: CompressionCodecs[codec],
      min: text(stats?.field_6),
      max: text(stats?.field_5),
      offsetIndex: extent(chunk.field_4, chunk.field_5),
      columnIndex: extent(chunk.field_6, chunk.field_7),
    };
  }
}

/** Type, repetition, name and number of children. */
type Element = { field_1: number; field_3: number; field_4: Uint8Array; field_5?: number };

function leavesOf(elements: Element[]): Leaf[] {
  const leaves: Leaf[] = [];
  let next = 1;
  function visit(parent: string, defined: number, lists: number[], isElement: boolean): void {
    const { field_1: type, field_3: repetition, field_4: spelling, field_5: children = 0 } = elements[next++];
    const isList = FieldRepetitionTypes[repetition] === "REPEATED";
    const name = parent + (isList ? "[]" : isElement ? "" : `.${textOf(spelling, 0, spelling.length)}`);
    if (FieldRepetitionTypes[repetition] !== "REQUIRED") defined++;
    if (isList) lists = [...lists, defined];
    for (let child = 0; child < children; child++) visit(name, defined, lists, isList && children === 1);
    if (children > 0) return;
    leaves.push({ name: name.slice(1), index: leaves.length, type: ParquetTypes[type], defined, lists });
  }
  while (next < elements.length) visit("", 0, [], false);
  return leaves;
}
