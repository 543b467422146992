/** Finds `[[links]]` in a passage. */
import { type ByteBuffer, textOf } from "../../bytes/byte_buffer.ts";
import { languageOf } from "../languages.ts";
import * as scan from "../scanning.ts";
import { CLOSE_BRACKET, find, OPEN_BRACKET, PIPE } from "../scanning.ts";
import { CATEGORY, FILE, MAIN } from "../site.ts";
import { IN_LINK, type TitleParser } from "../title.ts";
import { CATEGORY_LINK, CERTAIN, LINK, type ReferenceSink, VIEWED } from "./reference.ts";
import { type Host, mayBeRelative, relativeTitle } from "./subpages.ts";

/** A `>` makes no tag, and so may stand in a fragment. */
const ENDS_TARGET = new Uint8Array(256).fill(1, 0, 32);
for (const character of "<[]{}|\x7f") ENDS_TARGET[character.charCodeAt(0)] = 1;

export class LinkScanner {
  private readonly linkOptions: Uint8Array[];

  constructor(private readonly titles: TitleParser, private readonly sink: ReferenceSink, private readonly host: Host) {
    this.linkOptions = ["link", ...languageOf(titles.site.language).link]
      .map((word) => new TextEncoder().encode(`${word}=`));
  }

  /** Like MediaWiki, this cuts the text at each `[[` and asks of every piece whether it starts as a link. */
  scan(text: ByteBuffer): void {
    const { bytes, view, length } = text, titles = this.titles;
    let optionsRead = 0;
    for (let open = findPair(bytes, view, OPEN_BRACKET, 0, length); open < length;) {
      const start = open + 2;
      const end = targetEnd(bytes, start, length);
      open = findPair(bytes, view, OPEN_BRACKET, end, length);
      const hasLabel = end < length && bytes[end] === PIPE;
      const isClosed = hasLabel
        ? findPair(bytes, view, CLOSE_BRACKET, end + 2, open) < open
        : end + 2 <= length && bytes[end] === CLOSE_BRACKET && bytes[end + 1] === CLOSE_BRACKET;
      if (!(isClosed || hasLabel) || !this.parseTarget(bytes, start, end)) continue;

      if (titles.namespace === FILE && !titles.hasColon) {
        if (hasLabel && end >= optionsRead) optionsRead = this.readOptions(bytes, end, length);
      } else if (isClosed) {
        this.report(titles.namespace === CATEGORY && !titles.hasColon ? CATEGORY_LINK : LINK);
      }
    }
  }

  private parseTarget(bytes: Uint8Array, start: number, end: number): boolean {
    const relative = mayBeRelative(bytes[scan.skipSpace(bytes, start, end)]) &&
      relativeTitle(textOf(bytes, start, end), this.host);
    if (relative) return this.titles.parseText(relative, MAIN, IN_LINK);
    // That is an address without its protocol.
    return !scan.standsAt(bytes, start, "//") && this.titles.parse(bytes, start, end, MAIN, IN_LINK);
  }

  private report(type: number): void {
    const titles = this.titles;
    if (titles.namespace >= 0) this.sink.add(type, titles, titles.isForeign ? VIEWED : VIEWED | CERTAIN);
  }

  /** Looks for `link=` among the options of a picture, and returns where they end. If they never do, none counts. */
  private readOptions(bytes: Uint8Array, start: number, end: number): number {
    const options: number[] = [];
    for (let at = start, depth = 0; at < end; at++) {
      const byte = bytes[at];
      if (byte === OPEN_BRACKET || byte === scan.OPEN_BRACE) depth++;
      else if (byte === CLOSE_BRACKET || byte === scan.CLOSE_BRACE) depth--;
      else if (byte === PIPE && depth === 0) options.push(at + 1);
      if (depth >= 0) continue;
      for (const option of options) this.readOption(bytes, scan.skipSpace(bytes, option, end), end);
      return at;
    }
    return end;
  }

  private readOption(bytes: Uint8Array, at: number, limit: number): void {
    const option = this.linkOptions.find((word) => word.every((byte, i) => bytes[at + i] === byte));
    if (!option) return;
    const start = at + option.length, end = targetEnd(bytes, start, limit);
    const next = scan.skipSpace(bytes, end, limit);
    const isWhole = next < limit && (bytes[next] === PIPE || bytes[next] === CLOSE_BRACKET);
    if (isWhole && this.parseTarget(bytes, start, end)) this.report(LINK);
  }
}

function targetEnd(bytes: Uint8Array, at: number, end: number): number {
  for (const endsTarget = ENDS_TARGET; at < end && endsTarget[bytes[at]] === 0;) at++;
  return at;
}

/** Where `byte` first stands twice, or else `end`. */
function findPair(bytes: Uint8Array, view: DataView, byte: number, start: number, end: number): number {
  for (let at = start; (at = find(view, byte, at, end)) + 1 < end; at += 2) {
    if (bytes[at + 1] === byte) return at;
  }
  return end;
}
