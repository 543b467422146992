/**
 * A run is a sorted file of blocks, each compressed alone. A block is a row of segments, one for each key:
 *
 *     segment   key length (1 byte), key, length of its records (4 bytes), records
 *     record    change in sort key, change in source, length (three varints), tape
 */
import type { ByteBuffer } from "../../bytes/byte_buffer.ts";
import { BlobFileWriter, type BlobLocation } from "../../parquet/blob_file.ts";
import type { Position } from "./section.ts";

/** A block as the ledger records it. */
export type Block = [...first: Position, ...last: Position, ...location: BlobLocation];

const MAX_HEADER_BYTES = 24;

/** Takes records in order, and writes them as a run. It can be used again after `save`. */
class RunWriter {
  blockBytes = 0;
  private readonly file = new BlobFileWriter();
  private blocks: Block[] = [];
  private first: Position | undefined = undefined;
  private key = "";
  /** Where the records of the open segment start. */
  private segment = 0;
  private id = 0.5;
  private source = 0.5;

  add(key: string, id: number, source: number, tape: DataView, start: number, end: number): void {
    const page = this.file.page;
    if (this.file.blobBytes >= this.blockBytes) this.endBlock();
    if (key !== this.key) this.startSegment(key, id);
    page.reserve(MAX_HEADER_BYTES);
    const step = source - this.source;
    writeVarint(page, id - this.id);
    writeVarint(page, step < 0 ? -2 * step - 1 : 2 * step);
    writeVarint(page, end - start);
    page.appendFrom(tape, start, end);
    this.id = id;
    this.source = source;
  }

  get isEmpty(): boolean {
    return this.first === undefined;
  }

  /** There is at least one record. */
  save(path: string): Block[] {
    this.endBlock();
    const blocks = this.blocks;
    this.blocks = [];
    this.file.save(path);
    return blocks;
  }

  private startSegment(key: string, id: number): void {
    const page = this.file.page;
    if (this.first) this.endSegment();
    this.first ??= [key, id];
    page.reserve(key.length + 5);
    page.bytes[page.length++] = key.length;
    for (let i = 0; i < key.length; i++) page.bytes[page.length++] = key.charCodeAt(i);
    this.segment = page.length += 4;
    this.key = key;
    this.id = this.source = 0;
  }

  private endSegment(): void {
    const page = this.file.page;
    page.view.setInt32(this.segment - 4, page.length - this.segment, true);
  }

  private endBlock(): void {
    this.endSegment();
    this.blocks.push([...this.first!, this.key, this.id, ...this.file.endBlob()]);
    this.first = undefined;
    this.key = "";
  }
}

export const runWriter = new RunWriter();

function writeVarint(out: ByteBuffer, value: number): void {
  const bytes = out.bytes;
  let to = out.length;
  for (; value >= 128; value = Math.floor(value / 128)) bytes[to++] = value & 127 | 128;
  bytes[to] = value;
  out.length = to + 1;
}

/** Reads the records of one segment. */
export class Cursor {
  // Starting as fractions keeps V8 from compiling for small integers first.
  id = 0.5;
  source = 0.5;
  /** The tape of the current record. */
  start = 0;
  end = 0;

  constructor(readonly bytes: Uint8Array, start: number, readonly segmentEnd: number) {
    this.id = this.source = 0;
    this.start = this.end = start;
  }

  advance(): boolean {
    if (this.end === this.segmentEnd) return false;
    this.start = this.end;
    this.id += this.varint();
    const step = this.varint();
    this.source += step & 1 ? -(step + 1) / 2 : step / 2;
    const length = this.varint() | 0;
    this.end = this.start + length;
    return true;
  }

  private varint(): number {
    let byte = this.bytes[this.start++], value = byte & 127;
    for (let scale = 128; byte >= 128; scale *= 128) value += ((byte = this.bytes[this.start++]) & 127) * scale;
    return value;
  }
}

/** Shows `visit` each segment of the block that lies from `blockStart` to the end of `buffer`. */
export function forEachSegment(
  buffer: ByteBuffer,
  blockStart: number,
  visit: (key: string, start: number, end: number) => void,
): void {
  const { bytes, view } = buffer;
  for (let position = blockStart; position < buffer.length;) {
    let key = "";
    for (let left = bytes[position++]; left > 0; left--) key += String.fromCharCode(bytes[position++]);
    const start = position + 4;
    position = start + view.getInt32(position, true);
    visit(key, start, position);
  }
}
