import { ByteBuffer, textOf } from "../../bytes/byte_buffer.ts";

export const QUOTE = 34, COMMA = 44, COLON = 58, NEWLINE = 10;
export const OPEN_LIST = 91, CLOSE_LIST = 93, OPEN_OBJECT = 123, CLOSE_OBJECT = 125;
const SPACE = 32, TAB = 9, RETURN = 13, BACKSLASH = 92, PLUS = 43, MINUS = 45, DOT = 46, ZERO = 48;
const LOWER_E = 101, LOWER_U = 117;

/** How deep lists and objects may nest inside a value that the schema does not know. */
export const MAX_NESTING = 100;

const ESCAPES = new Uint8Array(256);
for (const [letter, meaning] of ['""', "\\\\", "//", "b\b", "f\f", "n\n", "r\r", "t\t"]) {
  ESCAPES[letter.charCodeAt(0)] = meaning.charCodeAt(0);
}
const HEX_DIGITS = new Int8Array(256).map((_, byte) =>
  "0123456789abcdef".indexOf(String.fromCharCode(byte).toLowerCase())
);

/** Input that is not JSON, or not an entity. */
export class InvalidInput extends Error {
  constructor(readonly position: number, problem: string) {
    super(problem);
  }
}

export function isBlank(byte: number): boolean {
  return byte === SPACE || byte === TAB || byte === RETURN;
}

export function startsNumber(byte: number): boolean {
  return byte === MINUS || isDigit(byte);
}

function isDigit(byte: number): boolean {
  return byte >= ZERO && byte <= ZERO + 9;
}

/**
 * Reads and validates the tokens of JSON. Methods take the position at which a token starts, and return the one after
 * it. The text must be followed by a zero byte, at which every loop stops, and then by slack.
 */
export class Lexer {
  bytes: Uint8Array = new Uint8Array(0);
  view: DataView = new DataView(this.bytes.buffer);
  /** Strings are unescaped onto the end of this, which must have room for them. */
  readonly tape: ByteBuffer = new ByteBuffer();
  /** The value of the last number read. */
  number = 0.5;
  /** Where the last escape stands that was half of a surrogate pair, and became U+FFFD. */
  loneSurrogate = -1;
  newlines = 0;
  /** Text that is read twice has its lines counted once. */
  #lastNewline = -1;

  open(bytes: Uint8Array): void {
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.loneSurrogate = this.#lastNewline = -1;
  }

  space(position: number): number {
    return this.bytes[position] > SPACE ? position : this.#skipSpace(position);
  }

  /** From the end of a key to the start of its value. */
  colon(position: number): number {
    if (this.bytes[position] !== COLON && this.bytes[position = this.space(position)] !== COLON) {
      throw new InvalidInput(position, "expected a colon");
    }
    return this.space(position + 1);
  }

  /** From the end of an item to the start of the next one, or to the `closer` if there is none. */
  next(position: number, closer: number): number {
    position = this.space(position);
    if (this.bytes[position] === closer) return position;
    if (this.bytes[position] !== COMMA) throw missingSeparator(position, closer);
    position = this.space(position + 1);
    if (this.bytes[position] === closer) throw new InvalidInput(position, "expected something after the comma");
    return position;
  }

  /** Appends the string's UTF-8 to the tape. */
  string(position: number): number {
    const view = this.view, tape = this.tape, out = tape.view;
    if (this.bytes[position++] !== QUOTE) throw new InvalidInput(position - 1, "expected a string in double quotes");
    let to = tape.length;
    while (true) {
      const word = view.getInt32(position, true);
      out.setInt32(to, word, true);
      // Flags the top bit of the first byte that is a quote or a control character, or else a backslash.
      const stops = ((word ^ 0x02020202) - 0x21212121 | (word ^ 0x5c5c5c5c) - 0x01010101) & ~word & 0x80808080;
      if (stops === 0) {
        position += 4;
        to += 4;
        continue;
      }
      const plain = 31 - Math.clz32(stops & -stops) >> 3;
      position += plain;
      tape.length = to + plain;
      if ((word >> 8 * plain & 255) === QUOTE) return position + 1;
      position = this.#escapes(position);
      to = tape.length;
    }
  }

  /** The string as JavaScript text, and where it ends. Not for hot paths. */
  stringText(position: number): [text: string, end: number] {
    const tape = this.tape, start = tape.length, end = this.string(position);
    const text = textOf(tape.bytes, start, tape.length);
    tape.length = start;
    return [text, end];
  }

  skipString(position: number): number {
    const start = this.tape.length, end = this.string(position);
    this.tape.length = start;
    return end;
  }

  /** Sets `number`. */
  readNumber(start: number): number {
    const bytes = this.bytes, digits = bytes[start] === MINUS ? start + 1 : start;
    let position = digits, whole = 0;
    if (bytes[position] === ZERO) position++;
    else for (; isDigit(bytes[position]); position++) whole = 10 * whole + bytes[position] - ZERO;
    if (position === digits) throw new InvalidInput(position, "expected a digit");
    const wholeEnd = position;
    if (bytes[position] === DOT) position = this.#digits(position + 1);
    if ((bytes[position] | 32) === LOWER_E) {
      position = this.#digits(position + (bytes[position + 1] === PLUS || bytes[position + 1] === MINUS ? 2 : 1));
    }
    const isExact = position === wholeEnd && position - digits < 16;
    this.number = isExact ? (digits > start ? -whole : whole) : Number(textOf(bytes, start, position));
    return position;
  }

  /** Validates any value. */
  skipValue(position: number, depth = 0): number {
    const byte = this.bytes[position];
    if (byte === QUOTE) return this.skipString(position);
    if (startsNumber(byte)) return this.readNumber(position);
    if (byte !== OPEN_LIST && byte !== OPEN_OBJECT) return this.#keyword(position);
    if (depth === MAX_NESTING) throw new InvalidInput(position, `values nest more than ${MAX_NESTING} deep`);
    const closer = byte === OPEN_LIST ? CLOSE_LIST : CLOSE_OBJECT;
    for (position = this.space(position + 1); this.bytes[position] !== closer; position = this.next(position, closer)) {
      if (byte === OPEN_OBJECT) position = this.colon(this.skipString(position));
      position = this.skipValue(position, depth + 1);
    }
    return position + 1;
  }

  #skipSpace(position: number): number {
    for (const bytes = this.bytes;; position++) {
      if (isBlank(bytes[position])) continue;
      if (bytes[position] !== NEWLINE) return position;
      if (position > this.#lastNewline) {
        this.#lastNewline = position;
        this.newlines++;
      }
    }
  }

  #digits(position: number): number {
    if (!isDigit(this.bytes[position])) throw new InvalidInput(position, "expected a digit");
    while (isDigit(this.bytes[position])) position++;
    return position;
  }

  #keyword(position: number): number {
    const keyword = ["null", "true", "false"].find((word) => word.charCodeAt(0) === this.bytes[position]);
    if (!keyword) throw new InvalidInput(position, "expected a value");
    for (let i = 1; i < keyword.length; i++) {
      if (this.bytes[position + i] !== keyword.charCodeAt(i)) {
        throw new InvalidInput(position + i, `expected ${keyword}`);
      }
    }
    return position + keyword.length;
  }

  /** Unescapes a run of escapes onto the tape. In most scripts, whole words are such runs. */
  #escapes(position: number): number {
    const bytes = this.bytes, out = this.tape.bytes;
    if (bytes[position] !== BACKSLASH) {
      throw new InvalidInput(position, "a string is not closed, or has a control character");
    }
    let to = this.tape.length;
    while (bytes[position] === BACKSLASH) {
      if (bytes[position + 1] !== LOWER_U) {
        if ((out[to++] = ESCAPES[bytes[position + 1]]) === 0) throw new InvalidInput(position + 1, "unknown escape");
        position += 2;
        continue;
      }
      let point = this.#hex(position + 2);
      position += 6;
      if (point >> 11 === 0xd800 >> 11) {
        const isPair = point < 0xdc00 && bytes[position] === BACKSLASH && bytes[position + 1] === LOWER_U &&
          this.#hex(position + 2) >> 10 === 0xdc00 >> 10;
        point = isPair ? 0x10000 + ((point & 0x3ff) << 10 | this.#hex(position + 2) & 0x3ff) : 0xfffd;
        if (isPair) position += 6;
        else this.loneSurrogate = position - 6;
      }
      to = writeUtf8(out, to, point);
    }
    this.tape.length = to;
    return position;
  }

  #hex(position: number): number {
    const bytes = this.bytes;
    const unit = HEX_DIGITS[bytes[position]] << 12 | HEX_DIGITS[bytes[position + 1]] << 8 |
      HEX_DIGITS[bytes[position + 2]] << 4 | HEX_DIGITS[bytes[position + 3]];
    if (unit >= 0) return unit;
    while (HEX_DIGITS[bytes[position]] >= 0) position++;
    throw new InvalidInput(position, "expected four hex digits after \\u");
  }
}

function missingSeparator(position: number, closer: number): InvalidInput {
  return new InvalidInput(position, `expected a comma or ${String.fromCharCode(closer)}`);
}

function writeUtf8(out: Uint8Array, to: number, point: number): number {
  if (point < 0x80) {
    out[to] = point;
    return to + 1;
  }
  if (point < 0x800) {
    out[to++] = 0xc0 | point >> 6;
  } else {
    if (point < 0x10000) {
      out[to++] = 0xe0 | point >> 12;
    } else {
      out[to++] = 0xf0 | point >> 18;
      out[to++] = 0x80 | point >> 12 & 0x3f;
    }
    out[to++] = 0x80 | point >> 6 & 0x3f;
  }
  out[to] = 0x80 | point & 0x3f;
  return to + 1;
}
