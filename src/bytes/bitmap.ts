/** A set of whole numbers, which may pass 2^32, in memory that workers share. Untouched pages take no room. */
export type Bitmap = Uint8Array<SharedArrayBuffer>;

export function createBitmap(size: number): Bitmap {
  return new Uint8Array(new SharedArrayBuffer(Math.ceil(size / 8)));
}

export function hasBit(bitmap: Bitmap, index: number): boolean {
  return (bitmap[Math.floor(index / 8)] >> (index & 7) & 1) === 1;
}

/** Tells whether the bit was clear before. */
export function setBit(bitmap: Bitmap, index: number): boolean {
  if (hasBit(bitmap, index)) return false;
  bitmap[Math.floor(index / 8)] |= 1 << (index & 7);
  return true;
}
