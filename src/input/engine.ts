import type { Transform } from "node:stream";

/** What lies under every `node:zlib` stream, in Node and Deno alike. */
interface ZlibStream extends Transform {
  _handle: {
    writeSync(flush: number, ...buffers: [Uint8Array, number, number, Uint8Array, number, number]): void;
    reset(): void;
  };
  _writeState: [outputLeft: number, inputLeft: number];
}

const NO_FLUSH = 0;

/**
 * A `node:zlib` decompressor, driven one step at a time into the caller's buffer.
 *
 * This goes beneath the stream interface, which allocates every output buffer (a fifth more CPU on gzip), hides where
 * members start, and ends without an error on a cut-off zstd frame, a second zstd frame or a gzip member after padding.
 */
export class Engine {
  private stream: ZlibStream;

  constructor(stream: Transform) {
    // `step` reports the error; without a listener it would be raised again, as an uncaught one.
    this.stream = stream.on("error", () => {}) as ZlibStream;
  }

  /** Decodes until the input is used up, the output is full or the compressed data ends. */
  step(input: Uint8Array, output: Uint8Array): { read: number; written: number; failure?: string } {
    try {
      this.stream._handle.writeSync(NO_FLUSH, input, 0, input.length, output, 0, output.length);
    } catch (error) {
      // zstd throws, whereas zlib destroys its stream.
      this.stream.destroy(error as Error);
    }
    const [outputLeft, inputLeft] = this.stream._writeState;
    const failure = this.stream.errored?.message;
    return { read: input.length - inputLeft, written: output.length - outputLeft, failure };
  }

  reset(): void {
    this.stream._handle.reset();
  }

  [Symbol.dispose](): void {
    this.stream.destroy();
  }
}
