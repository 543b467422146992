/** Whether `bytes` holds `magic`, a string of one character to a byte, at `offset`. */
export function hasMagic(bytes: Uint8Array, magic: string, offset = 0): boolean {
  return String.fromCharCode(...bytes.subarray(offset, offset + magic.length)) === magic;
}

/** Whether `bytes` starts with `magic`, or ends part of the way through it. */
export function hasMagicSoFar(bytes: Uint8Array, magic: string): boolean {
  return hasMagic(bytes, magic.slice(0, bytes.length));
}

/** The unsigned little-endian number that `bytes` spell. */
export function littleEndian(bytes: Uint8Array): number {
  return bytes.reduceRight((value, byte) => value * 256 + byte, 0);
}
