import { bufferOf } from "../../bytes/byte_buffer.ts";

/** A string of two or more characters, quoted as the dump spells it, to compare with the input a word at a time. */
export class Literal {
  readonly length: number;
  readonly #head: number;
  readonly #tail: number;
  /** The words between the first and the last, which may overlap them. */
  readonly #middle: Int32Array;

  constructor(readonly text: string) {
    const { view, length } = bufferOf(JSON.stringify(text).replaceAll("/", "\\/"));
    this.length = length;
    this.#head = view.getInt32(0, true);
    this.#tail = view.getInt32(length - 4, true);
    this.#middle = new Int32Array(Math.max(0, length - 5 >> 2)).map((_, i) => view.getInt32(4 + 4 * i, true));
  }

  isAt(view: DataView, position: number): boolean {
    if (view.getInt32(position, true) !== this.#head) return false;
    const middle = this.#middle;
    for (let i = 0; i < middle.length; i++) {
      if (view.getInt32(position + 4 + 4 * i, true) !== middle[i]) return false;
    }
    return view.getInt32(position + this.length - 4, true) === this.#tail;
  }
}
