const STEP = 1 << 18;
const staging = new Uint8Array(STEP + 8);

/**
 * `target.set(source, offset)` for shared memory. V8 copies that a byte at a time, five times slower, unless both
 * sides are aligned alike. So the bytes go by way of private memory, where they can be shifted cheaply.
 */
export function copyShared(source: Uint8Array, target: Uint8Array, offset: number): void {
  const sourceSkew = source.byteOffset % 8, targetSkew = (target.byteOffset + offset) % 8;
  for (let done = 0; done < source.length; done += STEP) {
    const piece = source.subarray(done, done + STEP);
    staging.set(piece, sourceSkew);
    staging.copyWithin(targetSkew, sourceSkew, sourceSkew + piece.length);
    target.set(staging.subarray(targetSkew, targetSkew + piece.length), offset + done);
  }
}
