/** Loops that move several bytes at a time may read or write this far past the end of their data. */
export const SLACK = 64;

/** A growing run of bytes, open to hot loops: `reserve` room, write through `bytes` or `view`, then set `length`. */
export class ByteBuffer {
  bytes: Uint8Array<ArrayBuffer>;
  view: DataView;
  length = 0;
  #capacity: number;

  constructor(capacity = 256) {
    this.bytes = new Uint8Array(capacity + SLACK);
    this.view = new DataView(this.bytes.buffer);
    this.#capacity = capacity;
  }

  /** Makes room for `count` more bytes. `bytes` and `view` may be replaced. */
  reserve(count: number): void {
    if (this.length + count > this.#capacity) this.#grow(this.length + count);
  }

  append(bytes: Uint8Array): void {
    this.reserve(bytes.length);
    this.bytes.set(bytes, this.length);
    this.length += bytes.length;
  }

  /** For short pieces, on which it beats `set` and `subarray`. `source` must have `SLACK` after `end`. */
  appendFrom(source: DataView, start: number, end: number): void {
    this.reserve(end - start);
    const view = this.view;
    for (let from = start, to = this.length; from < end; from += 8, to += 8) {
      view.setInt32(to, source.getInt32(from, true), true);
      view.setInt32(to + 4, source.getInt32(from + 4, true), true);
    }
    this.length += end - start;
  }

  /** The bytes so far, not copied. */
  contents(): Uint8Array<ArrayBuffer> {
    return this.bytes.subarray(0, this.length);
  }

  #grow(needed: number): void {
    const old = this.contents();
    this.#capacity = Math.max(needed, 2 * this.#capacity);
    this.bytes = new Uint8Array(this.#capacity + SLACK);
    this.bytes.set(old);
    this.view = new DataView(this.bytes.buffer);
  }
}

/** Whether two stretches of `length` bytes are alike. */
export function sameBytes(view: DataView, first: number, second: number, length: number): boolean {
  let done = 0;
  for (; done + 4 <= length; done += 4) {
    if (view.getInt32(first + done, true) !== view.getInt32(second + done, true)) return false;
  }
  return ((view.getInt32(first + done, true) ^ view.getInt32(second + done, true)) & lowBytes(length - done)) === 0;
}

/** A mask for the first `count` bytes, 0 to 3, of a little-endian word. */
export function lowBytes(count: number): number {
  return (1 << 8 * count) - 1;
}

/** The UTF-8 of `text`, with slack after it. */
export function bufferOf(text: string): ByteBuffer {
  const bytes = new TextEncoder().encode(text);
  const buffer = new ByteBuffer(bytes.length);
  buffer.append(bytes);
  return buffer;
}

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export function textOf(bytes: Uint8Array, start: number, end: number): string {
  return decoder.decode(bytes.subarray(start, end));
}
