import { bufferOf, type ByteBuffer, textOf } from "../../bytes/byte_buffer.ts";
import { Interner } from "../../bytes/interner.ts";

/** Wikidata has about 1,600 languages and sites. */
export const MAX_KEYS = 10_000;

/** The key of every row in a table that is not split by language or site. */
export const ALL = 0;
/** Two keys whose coverage is counted. */
export const EN = 1, MUL = 2;

/** A key becomes a folder's name, on file systems that ignore case too. */
export const SAFE_KEY = /^(?=.{1,64}$)[a-z0-9]+([-_][a-z0-9]+)*$/;

/** The language and site codes of one chunk, by number. */
export class Keys {
  /** Undefined for a key that cannot name a folder. */
  readonly names: (string | undefined)[] = ["all"];
  private readonly interner = new Interner(0);

  clear(): void {
    this.names.length = 1;
    this.interner.clear();
    for (const language of ["en", "mul"]) this.pop(bufferOf(language), 0);
  }

  /** Takes the text from `start` off the end of the tape, and returns its number. */
  pop(tape: ByteBuffer, start: number): number {
    const key = this.interner.intern(tape.view, start, tape.length - start) + 1;
    if (key === this.names.length) {
      const name = textOf(tape.bytes, start, tape.length);
      this.names.push(SAFE_KEY.test(name) ? name : undefined);
    }
    tape.length = start;
    return key;
  }
}
