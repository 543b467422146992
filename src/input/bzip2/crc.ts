// bzip2's CRC-32 takes the most significant bit first, so zlib's is of no use.
const POLYNOMIAL = 0x04c11db7;

/** Entry `256 * k + byte` is the remainder of that byte followed by `k` zero bytes. */
const TABLE = new Int32Array(8 * 256);
for (let byte = 0; byte < 256; byte++) {
  let remainder = byte << 24;
  for (let k = 0; k < 8; k++) {
    for (let bit = 0; bit < 8; bit++) remainder = remainder << 1 ^ (remainder < 0 ? POLYNOMIAL : 0);
    TABLE[256 * k + byte] = remainder;
  }
}

/** The checksum of a block's decoded bytes, as an int32. Takes eight bytes a step. */
export function blockCrc(bytes: Uint8Array): number {
  const { length } = bytes;
  const view = new DataView(bytes.buffer, bytes.byteOffset, length);
  let crc = -1;
  let at = 0;
  for (; at + 8 <= length; at += 8) {
    crc = remainderOf(view.getInt32(at + 4), 0) ^ remainderOf(view.getInt32(at) ^ crc, 4);
  }
  for (; at < length; at++) crc = crc << 8 ^ TABLE[crc >>> 24 ^ bytes[at]];
  return ~crc;
}

/** The remainder of four bytes followed by `zeros` zero bytes. */
function remainderOf(word: number, zeros: number): number {
  return (TABLE[256 * (zeros + 3) + (word >>> 24)] ^ TABLE[256 * (zeros + 2) + (word >>> 16 & 0xff)]) ^
    (TABLE[256 * (zeros + 1) + (word >>> 8 & 0xff)] ^ TABLE[256 * zeros + (word & 0xff)]);
}

/** A stream's checksum after one more block. */
export function addToStreamCrc(streamCrc: number, crc: number): number {
  return (streamCrc << 1 | streamCrc >>> 31) ^ crc;
}
