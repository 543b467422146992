import type { Bits } from "./bits.ts";

export const BLOCK_MARKER = 0x314159265359;
export const END_MARKER = 0x177245385090;

/** For each 16-bit value, 1 + the bit of a byte at which a block marker starts if that value follows the byte. */
const SHIFT_BEFORE = new Uint8Array(1 << 16);
for (let shift = 0; shift < 8; shift++) {
  SHIFT_BEFORE[Math.floor(BLOCK_MARKER / 2 ** (24 + shift)) & 0xffff] = 1 + shift;
}

/** The first bit in `from..to` at which a block marker starts, or -1. The cursor is left just past that marker. */
export function findBlockMarker(bits: Bits, from: number, to: number): number {
  const { view } = bits;
  for (let byte = from >>> 3; byte * 8 < to; byte++) {
    const shift = SHIFT_BEFORE[view.getUint16(byte + 1)] - 1;
    if (shift < 0) continue;
    const start = bits.position = byte * 8 + shift;
    if (start >= from && start < to && bits.readMarker() === BLOCK_MARKER) return start;
  }
  return -1;
}
