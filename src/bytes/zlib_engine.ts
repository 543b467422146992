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
 * A `node:zlib` codec, driven one step at a time into the caller's buffer.
 *
 * This goes beneath the stream interface, which allocates every output buffer and, for each frame, a new context (a
 * fifth more CPU on gzip, a third more on zstd). It also hides where members start,
 * and ends without an error on a cut-off zstd frame, a second zstd frame or a gzip member after padding.
 */
export class ZlibEngine {
  private stream: ZlibStream;

  constructor(stream: Transform) {
    // `step` reports the error; without a listener it would be raised again, as an uncaught one.
    this.stream = stream.on("error", () => {}) as ZlibStream;
  }

  /** Works until the input is used up, the output is full or the compressed data ends. */
  step(input: Uint8Array, output: Uint8Array, flush = NO_FLUSH): { read: number; written: number; failure?: string } {
    try {
      this.stream._handle.writeSync(flush, input, 0, input.length, output, 0, output.length);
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
