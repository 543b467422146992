/** A place where decoding can start again. Plain JSON data. */
export interface RestartPoint {
  /** Offset in the decoded bytes. */
  decoded: number;
  /** Offset in the source of a gzip member, a zstd frame or a bzip2 block. */
  source: number;
  /** A bzip2 block starts at any bit of that byte, and continues the checksum of its stream. */
  bzip2?: { bit: number; streamCrc: number };
  /** Where bytes are delivered before they are checked: the CRC-32 of those from `decoded` until the piece's end. */
  seen?: { until: number; crc: number };
  /** The state of the md5 of the source's first `source` bytes, where one is being checked. */
  md5?: string;
}

export interface Piece {
  /** Never empty, at most `PIECE_BYTES`, and valid only until the next read. May be a view of shared memory. */
  bytes: Uint8Array;
  /** Bytes of the source consumed so far. */
  sourceOffset: number;
  /** The latest restart point at or before this piece's first byte. Plain input has none, but for an md5. */
  restart?: RestartPoint;
}

export const PIECE_BYTES = 1 << 20;
