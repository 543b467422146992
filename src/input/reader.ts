import { TruncatedError } from "./errors.ts";
import type { ByteSource } from "./source.ts";

const READ_BYTES = 1 << 20;

/** A cursor over a source, with look-ahead. The bytes that it hands out are valid until it is next asked for some. */
export class ByteReader {
  /** The cursor's position in the source. */
  offset = 0;
  readonly name: string;
  private source: ByteSource;
  private buffer = new Uint8Array(0);
  private start = 0;
  private end = 0;
  private exhausted = false;

  constructor(source: ByteSource) {
    this.source = source;
    this.name = source.name;
  }

  /** Everything that is buffered from the cursor on: at least `count` bytes, unless the source ends first. */
  async peek(count = 1): Promise<Uint8Array> {
    while (this.end - this.start < count && !this.exhausted) {
      this.makeRoom(count);
      const read = await this.source.read(this.buffer.subarray(this.end, this.end + READ_BYTES));
      if (read === null) this.exhausted = true;
      else this.end += read;
    }
    return this.buffer.subarray(this.start, this.end);
  }

  /** Like `peek`, where the end of the source would cut off the structure that `inside` names. */
  async require(count: number, inside: string): Promise<Uint8Array> {
    const bytes = await this.peek(count);
    if (bytes.length < count) throw new TruncatedError(this.name, this.offset + bytes.length, inside);
    return bytes;
  }

  /** Consumes exactly `count` bytes. */
  async take(count: number, inside: string): Promise<Uint8Array> {
    const bytes = await this.require(count, inside);
    this.advance(count);
    return bytes.subarray(0, count);
  }

  /** Consumes `count` bytes as they come, so that those before a cut are not lost. */
  async *takeInParts(count: number, inside: string): AsyncGenerator<Uint8Array> {
    while (count > 0) {
      const bytes = (await this.require(1, inside)).subarray(0, count);
      this.advance(bytes.length);
      count -= bytes.length;
      yield bytes;
    }
  }

  /** Moves past bytes that have been peeked at. */
  advance(count: number): void {
    this.start += count;
    this.offset += count;
  }

  /** Moves to the first byte that satisfies `test`. Resolves to false if there is none. */
  async advanceTo(test: (byte: number) => boolean): Promise<boolean> {
    for (let bytes; (bytes = await this.peek()).length > 0;) {
      const found = bytes.findIndex(test);
      this.advance(found < 0 ? bytes.length : found);
      if (found >= 0) return true;
    }
    return false;
  }

  /** Jumps to `offset` or the end, whichever is first. Resolves to false, and stays, if the source cannot seek. */
  async seek(offset: number): Promise<boolean> {
    if (!this.source.seek) return false;
    this.offset = await this.source.seek(offset);
    this.start = this.end = 0;
    this.exhausted = false;
    return true;
  }

  /** Makes room for one more read. Twice the look-ahead is kept free, so that bytes are seldom moved. */
  private makeRoom(lookAhead: number): void {
    if (this.end + READ_BYTES <= this.buffer.length) return;
    const unread = this.buffer.subarray(this.start, this.end);
    if (this.buffer.length < lookAhead + READ_BYTES) this.buffer = new Uint8Array(2 * (lookAhead + READ_BYTES));
    this.buffer.set(unread);
    this.start = 0;
    this.end = unread.length;
  }
}
