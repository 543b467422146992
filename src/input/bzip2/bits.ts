/** Bytes that must follow the data in a `Bits` buffer, so that the end need not be checked for at every symbol. */
export const PADDING_BYTES = 256;

/** Says why the bits at some place are not a block. */
export class BlockError extends Error {}

/** The bits from `position` on, at the top of an int32. The first 25 are valid. */
export function bitsAt(view: DataView, position: number): number {
  return view.getInt32(position >>> 3) << (position & 7);
}

/** A cursor over bits, most significant first. */
export class Bits {
  readonly view: DataView;
  /** Where the data ends and the padding starts, in bits. */
  readonly end: number;
  position = 0;

  constructor(padded: Uint8Array) {
    this.view = new DataView(padded.buffer, padded.byteOffset, padded.length);
    this.end = (padded.length - PADDING_BYTES) * 8;
  }

  /** Whether the cursor has run into the padding. What it read there means nothing. */
  get overrun(): boolean {
    return this.position > this.end;
  }

  /** Reads 1 to 24 bits. Past the end they are zeros. */
  read(count: number): number {
    const value = this.overrun ? 0 : bitsAt(this.view, this.position) >>> (32 - count);
    this.position += count;
    return value;
  }

  readCrc(): number {
    return this.read(16) << 16 | this.read(16);
  }

  readMarker(): number {
    return this.read(24) * 2 ** 24 + this.read(24);
  }
}
