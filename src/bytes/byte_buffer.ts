/** Loops that move several bytes at a time may read or write this far past the end of their data. */
export const SLACK = 64;

const LOOP_BYTES = 400;
const NO_BYTES = new Uint8Array(0), NO_VIEW = new DataView(NO_BYTES.buffer);

/**
 * A growing run of bytes, open to hot loops: `reserve` room, write through `bytes` or `view`, then set `length`.
 * Round that with `| 0`: given one boxed number, V8 recompiles every user of the class to treat it as a double.
 */
export class ByteBuffer {
  bytes: Uint8Array<ArrayBuffer> = NO_BYTES;
  view: DataView = NO_VIEW;
  length = 0;
  private capacity = 0;

  constructor(capacity = 64) {
    this.grow(capacity);
  }

  /** Makes room for `count` more bytes. `bytes` and `view` may be replaced. */
  reserve(count: number): void {
    if (this.length + count > this.capacity) this.grow(this.length + count);
  }

  append(bytes: Uint8Array): void {
    this.reserve(bytes.length);
    this.bytes.set(bytes, this.length);
    this.length = this.length + bytes.length | 0;
  }

  /** `source` must have `SLACK` after `end`. */
  appendFrom(source: DataView, start: number, end: number): void {
    this.reserve(end - start);
    const view = this.view;
    // On short pieces, a loop beats making a subarray for `set`.
    if (end - start > LOOP_BYTES) {
      return this.append(new Uint8Array(source.buffer, source.byteOffset + start, end - start));
    }
    for (let from = start | 0, to = this.length | 0; from < end; from = from + 8 | 0, to = to + 8 | 0) {
      view.setInt32(to, source.getInt32(from, true), true);
      view.setInt32(to + 4 | 0, source.getInt32(from + 4 | 0, true), true);
    }
    this.length = this.length + end - start | 0;
  }

  /** The bytes so far, not copied. */
  contents(): Uint8Array<ArrayBuffer> {
    return this.bytes.subarray(0, this.length);
  }

  private grow(needed: number): void {
    const old = this.contents();
    this.capacity = Math.max(needed, Math.min(2 * this.capacity, 2 ** 30)) | 0;
    this.bytes = new Uint8Array(this.capacity + SLACK);
    this.bytes.set(old);
    this.view = new DataView(this.bytes.buffer);
  }
}

/** Whether two stretches of `length` bytes are alike. Both need slack. */
export function sameBytes(
  one: DataView,
  oneStart: number,
  other: DataView,
  otherStart: number,
  length: number,
): boolean {
  if (length < 4) return ((one.getInt32(oneStart, true) ^ other.getInt32(otherStart, true)) & lowBytes(length)) === 0;
  // From the end, where strings that start alike differ. The word at the start may overlap the one after it.
  for (let at = length - 4 | 0; at > 0; at = at - 4 | 0) {
    if (one.getInt32(oneStart + at | 0, true) !== other.getInt32(otherStart + at | 0, true)) return false;
  }
  return one.getInt32(oneStart, true) === other.getInt32(otherStart, true);
}

/** A mask for the first `count` bytes, 0 to 3, of a little-endian word. */
export function lowBytes(count: number): number {
  return (1 << 8 * count) - 1;
}

const encoder = new TextEncoder();

export function appendText(buffer: ByteBuffer, text: string): ByteBuffer {
  buffer.reserve(3 * text.length);
  buffer.length = buffer.length + encoder.encodeInto(text, buffer.bytes.subarray(buffer.length)).written | 0;
  return buffer;
}

/** The UTF-8 of `text`, with slack after it. */
export function bufferOf(text: string): ByteBuffer {
  const bytes = encoder.encode(text);
  const buffer = new ByteBuffer(bytes.length);
  buffer.append(bytes);
  return buffer;
}

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export function textOf(bytes: Uint8Array, start: number, end: number): string {
  return decoder.decode(bytes.subarray(start, end));
}
