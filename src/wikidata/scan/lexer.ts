import { ByteBuffer, textOf } from "../../bytes/byte_buffer.ts";
import { BYTE } from "./syntax.ts";

const { BACKSLASH, CLOSE_LIST, CLOSE_OBJECT, COLON, COMMA, NEWLINE, OPEN_LIST, OPEN_OBJECT, QUOTE } = BYTE;
const { DOT, LOWER_E, LOWER_U, MINUS, PLUS, RETURN, SPACE, TAB, ZERO } = BYTE;

/** How deep lists and objects may nest inside a value that the schema does not know. */
export const MAX_NESTING = 100;

const ESCAPES = new Uint8Array(256);
for (const [letter, meaning] of ['""', "\\\\", "//", "b\b", "f\f", "n\n", "r\r", "t\t"]) {
  ESCAPES[letter.charCodeAt(0)] = meaning.charCodeAt(0);
}
const ESCAPE_START = BACKSLASH << 8 | LOWER_U;
const encoder = new TextEncoder();
/** Filled in by `packUtf8` as they are met. */
const UTF8_OF_UNIT = new Int32Array(1 << 16);
const HEX_DIGITS = new Int8Array(256).map((_, byte) =>
  "0123456789abcdef".indexOf(String.fromCharCode(byte).toLowerCase())
);

/** Input that is not JSON, or not an entity. */
export class InvalidInput extends Error {
  constructor(readonly position: number, problem: string) {
    super(problem);
  }
}

/** Input that may well be JSON, but is more than the scanner takes. */
export class PastLimit extends InvalidInput {}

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
  private lastNewline = -1;

  open(bytes: Uint8Array): void {
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.loneSurrogate = this.lastNewline = -1;
  }

  space(position: number): number {
    return this.bytes[position] > SPACE ? position : this.skipSpace(position);
  }

  /** Counts the lines of text that is passed over without being read. */
  countLines(start: number, end: number): void {
    for (let position = start; position < end; position++) position = this.space(position);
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

  expectString(position: number): void {
    if (this.bytes[position] !== QUOTE) throw new InvalidInput(position, "expected a string in double quotes");
  }

  /** Appends the string's UTF-8 to the tape. */
  string(position: number): number {
    this.expectString(position);
    return this.stringAfterQuote(position + 1, this.tape.length);
  }

  /** Puts the string's UTF-8 on the tape at `to`, and ends the tape there. */
  stringAfterQuote(position: number, to: number): number {
    const view = this.view, tape = this.tape, out = tape.view;
    while (true) {
      let word = 0, stops = 0, length = 0;
      for (position |= 0, to |= 0;; length = length + 4 | 0) {
        word = view.getInt32(position + length | 0, true);
        out.setInt32(to + length | 0, word, true);
        // Flags the top bit of the first byte that is a quote or a control character, or else a backslash.
        stops = ((word ^ 0x02020202) - 0x21212121 | (word ^ 0x5c5c5c5c) - 0x01010101) & ~word & 0x80808080;
        if (stops !== 0) break;
      }
      const plainBits = 31 - Math.clz32(stops & -stops) & 24;
      length = length + (plainBits >> 3) | 0;
      tape.length = to + length | 0;
      if ((word >> plainBits & 255) === QUOTE) return position + length + 1 | 0;
      position = this.escapes(position + length | 0);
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
    if (bytes[position] === DOT) position = this.digits(position + 1);
    if ((bytes[position] | 32) === LOWER_E) {
      position = this.digits(position + (bytes[position + 1] === PLUS || bytes[position + 1] === MINUS ? 2 : 1));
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
    if (byte !== OPEN_LIST && byte !== OPEN_OBJECT) return this.keyword(position);
    if (depth === MAX_NESTING) throw new PastLimit(position, `values nest more than ${MAX_NESTING} deep`);
    const closer = byte === OPEN_LIST ? CLOSE_LIST : CLOSE_OBJECT;
    for (position = this.space(position + 1); this.bytes[position] !== closer; position = this.next(position, closer)) {
      if (byte === OPEN_OBJECT) position = this.colon(this.skipString(position));
      position = this.skipValue(position, depth + 1);
    }
    return position + 1;
  }

  private skipSpace(position: number): number {
    for (const bytes = this.bytes;; position++) {
      if (isBlank(bytes[position])) continue;
      if (bytes[position] !== NEWLINE) return position;
      if (position > this.lastNewline) {
        this.lastNewline = position;
        this.newlines++;
      }
    }
  }

  private digits(position: number): number {
    if (!isDigit(this.bytes[position])) throw new InvalidInput(position, "expected a digit");
    while (isDigit(this.bytes[position])) position++;
    return position;
  }

  private keyword(position: number): number {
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
  private escapes(position: number): number {
    const bytes = this.bytes, view = this.view, out = this.tape.view;
    if (bytes[position] !== BACKSLASH) {
      throw new InvalidInput(position, "a string is not closed, or has a control character");
    }
    let to = this.tape.length | 0;
    for (position |= 0; bytes[position] === BACKSLASH; position = position + 6 | 0) {
      const letter = bytes[position + 1 | 0];
      if (letter !== LOWER_U) {
        if (ESCAPES[letter] === 0) throw new InvalidInput(position + 1, "unknown escape");
        out.setUint8(to++, ESCAPES[letter]);
        position = position - 4 | 0;
        continue;
      }
      const unit = hexAt(view, position + 2 | 0);
      if (unit >> 11 !== 0xd800 >> 11) {
        const utf8 = UTF8_OF_UNIT[unit] || (UTF8_OF_UNIT[unit] = packUtf8(unit));
        out.setInt32(to, utf8, true);
        to = to + (utf8 >> 24) | 0;
        continue;
      }
      const low = unit < 0xdc00 && view.getUint16(position + 6) === ESCAPE_START ? hexAt(view, position + 8) : 0;
      const text = isLow(low) ? String.fromCharCode(unit, low) : "\ufffd";
      to = to + encoder.encodeInto(text, this.tape.bytes.subarray(to, to + 4)).written | 0;
      if (isLow(low)) position += 6;
      else this.loneSurrogate = position;
    }
    this.tape.length = to;
    return position;
  }
}

function isLow(unit: number): boolean {
  return unit >> 10 === 0xdc00 >> 10;
}

function hexAt(view: DataView, position: number): number {
  const word = view.getInt32(position, true);
  const unit = HEX_DIGITS[word & 255] << 12 | HEX_DIGITS[word >> 8 & 255] << 8 | HEX_DIGITS[word >> 16 & 255] << 4 |
    HEX_DIGITS[word >>> 24];
  if (unit < 0) throw badHex(view, position);
  return unit;
}

function badHex(view: DataView, position: number): InvalidInput {
  while (HEX_DIGITS[view.getUint8(position)] >= 0) position++;
  return new InvalidInput(position, "expected four hex digits after \\u");
}

function missingSeparator(position: number, closer: number): InvalidInput {
  return new InvalidInput(position, `expected a comma or ${String.fromCharCode(closer)}`);
}

/** The one to three bytes of a character that is not a surrogate, with their number in the top byte. */
function packUtf8(unit: number): number {
  const bytes = encoder.encode(String.fromCharCode(unit));
  return bytes.reduce((packed, byte, i) => packed | byte << 8 * i, bytes.length << 24);
}
