import { Buffer } from "node:buffer";
import type { IHasher } from "hash-wasm";
import { UserError } from "../work/errors.ts";
import { TruncatedError } from "./errors.ts";
import type { Piece, RestartPoint } from "./piece.ts";
import type { ByteSource } from "./source.ts";

export class WrongMd5Error extends UserError {
  constructor(readonly input: string, readonly actual: string, readonly expected: string) {
    super(
      `The md5 of ${input} is ${actual}, but should be ${expected}. If that sum is the right one, ` +
        "discard what was made from the file and fetch it again, perhaps from another mirror.",
    );
  }
}

/**
 * Hashes a source in step with its decoding rather than its reading, which runs ahead. So the state that is saved
 * with a restart point covers just the bytes before it, and every byte that is decoded in any run is hashed.
 */
export class Md5Check {
  /** To be read in place of the original. */
  readonly source: ByteSource;
  private unhashed: Uint8Array[] = [];
  private hashedBytes = 0;

  private constructor(original: ByteSource, private readonly expected: string, private readonly hasher: IHasher) {
    this.source = {
      name: original.name,
      read: async (into) => {
        const count = await original.read(into);
        if (count) this.unhashed.push(into.slice(0, count));
        return count;
      },
      seek: original.seek && ((offset) => {
        this.unhashed = [];
        return original.seek!(offset);
      }),
      close: () => original.close(),
    };
  }

  static async of(source: ByteSource, expected: string): Promise<Md5Check> {
    // Unlike node:crypto, this one can save its state.
    const { createMD5 } = await import("hash-wasm");
    return new Md5Check(source, expected.toLowerCase(), await createMD5());
  }

  /** Adds the state to the restart points of `pieces`, which begin at `start`, and checks the sum at their end. */
  async *follow(pieces: AsyncIterable<Piece>, start: RestartPoint): AsyncGenerator<Piece> {
    if (start.md5) this.hasher.load(Buffer.from(start.md5, "base64"));
    this.hashedBytes = start.source;
    let savedAt = -1, md5 = "";
    try {
      for await (const piece of pieces) {
        const latest = piece.restart ?? { decoded: this.hashedBytes, source: this.hashedBytes };
        if (latest.decoded !== savedAt) {
          this.hashUpTo(latest.source);
          savedAt = latest.decoded;
          md5 = Buffer.from(this.hasher.save()).toString("base64");
        }
        this.hashUpTo(piece.sourceOffset);
        yield { ...piece, restart: { ...latest, md5 } };
      }
    } catch (error) {
      // A caller may put up with a cut, which must not excuse a wrong sum.
      if (error instanceof TruncatedError) this.check();
      throw error;
    }
    this.check();
  }

  private hashUpTo(offset: number): void {
    while (this.hashedBytes < offset && this.unhashed.length > 0) {
      const bytes = this.unhashed[0].subarray(0, offset - this.hashedBytes);
      this.hasher.update(bytes);
      this.hashedBytes += bytes.length;
      this.unhashed[0] = this.unhashed[0].subarray(bytes.length);
      if (this.unhashed[0].length === 0) this.unhashed.shift();
    }
  }

  private check(): void {
    this.hashUpTo(Infinity);
    const actual = this.hasher.digest();
    if (actual !== this.expected) throw new WrongMd5Error(this.source.name, actual, this.expected);
  }
}
