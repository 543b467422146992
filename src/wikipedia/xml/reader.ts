/**
 * A pull reader for XML in UTF-8, which can start between any two elements and leaves text as bytes. With saxes, and
 * the way through strings and back, a megabyte takes 9 ms to read; with this, a whole parse of it takes 14.
 */
import { decodeXML } from "entities/decode";
import { appendText, ByteBuffer, textOf } from "../../bytes/byte_buffer.ts";
import * as scan from "../scanning.ts";
import { AMPERSAND, find, findWord, firstFlagged, flagBelow, GREATER, LESS, SLASH, standsAt } from "../scanning.ts";

/** The document breaks a rule at `position`. */
export class XmlError extends Error {
  constructor(readonly position: number, cause: string) {
    super(cause);
  }
}

/** The bytes end before the document does. */
export class CutOffError extends Error {}

export const OPEN = 1, CLOSE = 2, END = 3;

const MAX_DEPTH = 100;
const MAX_REFERENCE_BYTES = 32;
const QUOTE = 34, APOSTROPHE = 39, SEMICOLON = 59, EXCLAMATION = 33, QUESTION = 63;
const ATTRIBUTE = /\s([^\s=]+)\s*=\s*(?:"([^"]*)"|'([^']*)')/g;
const MAX_TAG_BYTES = 1 << 14;
const CDATA = "<![CDATA[";

const names = new Map<number, string>();

export class XmlReader {
  /** The local name of the tag that was read last. */
  name = "";
  position = 0;
  /** That tag closed itself, and the next call reports so. */
  private isEmpty = false;
  private attributesStart = 0;
  private attributesEnd = 0;
  private readonly view: DataView;
  private readonly scratch = new ByteBuffer();

  /** `bytes` starts its buffer, and has slack after `end`. */
  constructor(private readonly bytes: Uint8Array, private readonly end: number) {
    this.view = new DataView(bytes.buffer);
  }

  /** Moves to the next tag, where no text may come first. */
  next(): number {
    if (this.isEmpty) return this.closeEmpty();
    const { bytes, end } = this;
    while (true) {
      const at = this.position = scan.skipSpace(bytes, this.position, end);
      if (at === end) return END;
      if (bytes[at] === LESS) {
        if (!this.skipNote()) return this.readTag();
      } else if (standsAt(bytes, at, "\xef\xbb\xbf")) this.position += 3;
      else throw new XmlError(at, "there is text where a tag should be");
    }
  }

  /** Moves to the next child of `parent`, or past the end of `parent`. */
  nextChild(parent: string): boolean {
    const found = this.next();
    if (found === END) throw new CutOffError();
    if (found === CLOSE) this.expect(parent);
    return found === OPEN;
  }

  /** Looks up the attributes of the tag that was read last, also once the reader has moved on. */
  attributesOfTag(): (name: string) => string | undefined {
    const { bytes, attributesStart, attributesEnd } = this;
    return (name) => {
      const match = textOf(bytes, attributesStart, attributesEnd).matchAll(ATTRIBUTE).find(([, key]) => key === name);
      return match && decodeXML(match[2] ?? match[3]);
    };
  }

  /** Replaces `out` with the text of the element that was just opened, and moves past its end. */
  readBytes(out: ByteBuffer): void {
    const name = this.name;
    out.length = 0;
    if (this.readTextAndTag(out) === OPEN) throw new XmlError(this.position, `<${name}> has <${this.name}> inside`);
    this.expect(name);
  }

  /** The same as a string, without white space around it. */
  readString(): string {
    this.readBytes(this.scratch);
    return textOf(this.scratch.bytes, 0, this.scratch.length).trim();
  }

  readInteger(): number {
    const { name, scratch } = this;
    this.readBytes(scratch);
    const { bytes, length } = scratch, first = scan.skipSpace(bytes, 0, length), isNegative = bytes[first] === 45;
    const start = isNegative ? first + 1 : first;
    let value = 0, at = start;
    for (; at < length && bytes[at] >= 48 && bytes[at] <= 57; at++) value = 10 * value + bytes[at] - 48;
    if (at > start && scan.skipSpace(bytes, at, length) === length && Number.isSafeInteger(value)) {
      return isNegative ? -value : value;
    }
    throw new XmlError(this.position, `<${name}> does not hold a whole number`);
  }

  /** Moves past the end of the element that was just opened. */
  skip(depth = 0): void {
    const name = this.name;
    if (depth > MAX_DEPTH) throw new XmlError(this.position, `elements are nested more than ${MAX_DEPTH} deep`);
    this.scratch.length = 0;
    while (this.readTextAndTag(this.scratch) === OPEN) this.skip(depth + 1);
    this.expect(name);
  }

  private expect(name: string): void {
    if (this.name !== name) throw new XmlError(this.position, `<${name}> is closed by </${this.name}>`);
  }

  private closeEmpty(): number {
    this.isEmpty = false;
    return CLOSE;
  }

  private readTextAndTag(out: ByteBuffer): number {
    if (this.isEmpty) return this.closeEmpty();
    while (true) {
      this.unescape(out, find(this.view, LESS, this.position, this.end));
      if (standsAt(this.bytes, this.position, CDATA)) this.readCdata(out);
      else if (!this.skipNote()) return this.readTag();
    }
  }

  /** Copies four bytes a turn, and looks closer only at an `&` or a control character. */
  private unescape(out: ByteBuffer, end: number): void {
    if (end === this.end) throw new CutOffError();
    out.reserve(end - this.position);
    const { bytes, view } = this, { bytes: outBytes, view: outView } = out;
    let at = this.position | 0, to = out.length | 0;
    while (true) {
      let flags = 0;
      for (; at < end; at = at + 4 | 0, to = to + 4 | 0) {
        const word = view.getInt32(at, true);
        outView.setInt32(to, word, true);
        if ((flags = flagBelow(word, 0x20202020) | flagBelow(word ^ 0x26262626, 0x01010101)) !== 0) break;
      }
      const plain = flags === 0 ? 0 : firstFlagged(flags);
      at = at + plain | 0;
      to = to + plain | 0;
      if (at >= end) break;

      const byte = bytes[at];
      if (byte === scan.LINE_FEED || byte === scan.TAB) {
        at = at + 1 | 0;
        to = to + 1 | 0;
      } else if (byte === scan.RETURN) {
        if (bytes[++at] !== scan.LINE_FEED) outBytes[to++] = scan.LINE_FEED;
      } else if (byte === AMPERSAND) {
        this.position = at;
        out.length = to;
        this.readReference(out, end);
        at = this.position;
        to = out.length;
      } else throw controlCharacter(at, byte);
    }
    out.length = to - (at - end) | 0;
    this.position = end;
  }

  private readReference(out: ByteBuffer, end: number): void {
    const bytes = this.bytes, at = this.position;
    if (standsAt(bytes, at, "&lt;")) return this.put(out, LESS, 4);
    if (standsAt(bytes, at, "&gt;")) return this.put(out, GREATER, 4);
    if (standsAt(bytes, at, "&quot;")) return this.put(out, QUOTE, 6);
    if (standsAt(bytes, at, "&amp;")) return this.put(out, AMPERSAND, 5);
    if (standsAt(bytes, at, "&apos;")) return this.put(out, APOSTROPHE, 6);

    const semicolon = find(this.view, SEMICOLON, at, Math.min(end, at + MAX_REFERENCE_BYTES));
    const digits = /^&#(\d+|x[\da-fA-F]+);$/.exec(textOf(bytes, at, semicolon + 1))?.[1],
      codePoint = Number(`0${digits}`);
    const isAllowed = codePoint < scan.SPACE ? scan.isSpace(codePoint) : codePoint <= 0x10ffff;
    if (!isAllowed) throw new XmlError(at, "an & starts no escape that XML allows");
    out.append(new TextEncoder().encode(String.fromCodePoint(codePoint)));
    this.position = semicolon + 1;
  }

  private put(out: ByteBuffer, byte: number, read: number): void {
    out.bytes[out.length++] = byte;
    this.position += read;
  }

  private readCdata(out: ByteBuffer): void {
    const start = this.position + CDATA.length;
    this.skipPast("]]>");
    appendText(out, textOf(this.bytes, start, this.position - "]]>".length).replace(/\r\n?/g, "\n"));
  }

  /** Moves past a comment, processing instruction or doctype, if one is next. */
  private skipNote(): boolean {
    const second = this.bytes[this.position + 1];
    if (second === QUESTION) this.skipPast("?>");
    else if (second === EXCLAMATION) this.skipPast(standsAt(this.bytes, this.position, "<!--") ? "-->" : ">");
    return second === QUESTION || second === EXCLAMATION;
  }

  private skipPast(word: string): void {
    const at = findWord(this.bytes, this.view, word, this.position + 2, this.end);
    if (at === this.end) throw new CutOffError();
    this.position = at + word.length;
  }

  private readTag(): number {
    const { bytes } = this, end = Math.min(this.end, this.position + MAX_TAG_BYTES);
    const isClosing = bytes[this.position + 1] === SLASH;
    let start = this.position + (isClosing ? 2 : 1), at = start, hash = 0;
    for (let byte; at < end && (byte = bytes[at]) > scan.SPACE && byte !== GREATER && byte !== SLASH; at++) {
      if (byte === scan.COLON) start = at + 1;
      hash = byte === scan.COLON ? 0 : Math.imul(hash, 31) + byte & 0xfffffff;
    }
    const nameEnd = at;
    for (let byte, quote = 0; at < end && ((byte = bytes[at]) !== GREATER || quote !== 0); at++) {
      // Also between quotes, or one that is left open could swallow a page.
      if (byte === LESS) throw new XmlError(this.position, "a tag is not closed");
      if (byte < scan.SPACE && !scan.isSpace(byte)) throw controlCharacter(at, byte);
      if (byte === quote) quote = 0;
      else if (quote === 0 && (byte === QUOTE || byte === APOSTROPHE)) quote = byte;
    }
    if (at >= end) throw end === this.end ? new CutOffError() : new XmlError(this.position, "a tag is not closed");

    let name = names.get(hash);
    if (name === undefined || name.length !== nameEnd - start || !standsAt(bytes, start, name)) {
      names.set(hash, name = textOf(bytes, start, nameEnd));
    }
    this.name = name;
    this.isEmpty = !isClosing && bytes[at - 1] === SLASH;
    this.attributesStart = nameEnd;
    this.attributesEnd = at;
    this.position = at + 1;
    return isClosing ? CLOSE : OPEN;
  }
}

function controlCharacter(position: number, byte: number): XmlError {
  return new XmlError(position, `the control character ${byte} is not allowed in XML`);
}
