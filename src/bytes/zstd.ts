import { constants, createZstdCompress, createZstdDecompress } from "node:zlib";
import { ByteBuffer } from "./byte_buffer.ts";
import { ZlibEngine } from "./zlib_engine.ts";

const compressed = new ByteBuffer();

/** Makes one zstd frame after another with the same context. */
export class Compressor {
  private readonly engine: ZlibEngine;

  constructor(level: number, hasChecksum: boolean) {
    const params = { [constants.ZSTD_c_compressionLevel]: level, [constants.ZSTD_c_checksumFlag]: +hasChecksum };
    this.engine = new ZlibEngine(createZstdCompress({ params }));
  }

  /** The next call, on any compressor, overwrites the result. */
  compress(bytes: Uint8Array): Uint8Array {
    // With room for the worst case, the frame is made in one step.
    compressed.reserve(bytes.length + (bytes.length >> 7) + 128);
    const { written, failure } = this.engine.step(bytes, compressed.bytes, constants.ZSTD_e_end);
    if (failure) throw new Error(failure);
    return compressed.bytes.subarray(0, written);
  }
}

let decompressor: ZlibEngine | undefined;

/** Tells whether `frame` is sound and fills `output` exactly. */
export function decompressInto(frame: Uint8Array, output: Uint8Array): boolean {
  decompressor ??= new ZlibEngine(createZstdDecompress());
  const { read, written, failure } = decompressor.step(frame, output);
  const isSound = !failure && read === frame.length && written === output.length;
  if (!isSound) decompressor = undefined;
  return isSound;
}
