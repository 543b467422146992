/** Finds `{{templates}}` and `{{#invoke:modules}}` in a passage. */
import { ByteBuffer, textOf } from "../../bytes/byte_buffer.ts";
import * as scan from "../scanning.ts";
import { CLOSE_BRACE, COLON, find, firstFlagged, flagBelow, OPEN_BRACE, PIPE } from "../scanning.ts";
import { MAIN, MODULE, TEMPLATE } from "../site.ts";
import { AS_BARE_NAME, IN_CALL } from "../title.ts";
import { isPlainFunction, isVariable, MODIFIERS, SECTION_FUNCTIONS } from "./magic_words.ts";
import { type Host, mayBeRelative, relativeTitle } from "./subpages.ts";
import { attributeOf } from "./tags.ts";
import type { Uses } from "./uses.ts";

/** Far more than a title and its prefixes. It keeps the work for one call bounded. */
const MAX_NAME_BYTES = 2000;
const MAX_MODIFIERS = 3;

/** `{{{|safesubst:}}}` and its kin, which stand for nothing once a page is saved. */
const SUBST_SWITCH = /\{\{\{[^{}|]*\|\s*(?:safesubst:\s*)?\}\}\}/y;
/** An argument or default, and the brace that follows if it goes on with something computed. */
const BRANCH = /\|(?:[^{}|=]*=)?([^{}|]*)(\{?)/g;

/** A run of opening braces that is not closed yet. */
interface Opening {
  /** Where the run starts, and how many of its braces are left. */
  start: number;
  count: number;
  /** The first `|` at this level, or -1. */
  pipe: number;
}

export class TemplateScanner {
  private readonly spelled = new ByteBuffer();
  /** Names that are computed from their first letter on. None lies within another. */
  private computed: [start: number, end: number][] = [];

  constructor(private readonly uses: Uses, private readonly host: Host) {}

  /** Matches braces as MediaWiki does: three make a parameter if they can, and two a call. */
  scan(text: ByteBuffer): void {
    const { bytes, view, length } = text, open: Opening[] = [];
    for (let at = 0, brace; (brace = nextBrace(view, at, length)) < length;) {
      if (open.length > 0 && open[open.length - 1].pipe < 0) {
        const pipe = find(view, PIPE, at, brace);
        if (pipe < brace) open[open.length - 1].pipe = pipe;
      }
      const byte = bytes[at = brace];
      let end = at + 1;
      while (end < length && bytes[end] === byte) end++;
      if (byte === CLOSE_BRACE) this.close(text, open, at, end);
      else if (end - at >= 2) open.push({ start: at, count: end - at, pipe: -1 });
      at = end;
    }
    if (this.computed.length === 0) return;
    for (const [start, end] of this.computed) this.readComputed(textOf(bytes, start, end));
    this.computed = [];
  }

  private close(text: ByteBuffer, open: Opening[], at: number, end: number): void {
    while (end - at >= 2 && open.length > 0) {
      const opening = open[open.length - 1], matched = Math.min(3, opening.count, end - at);
      if (matched === 2) this.readCall(text, opening.start + opening.count, opening.pipe < 0 ? at : opening.pipe, at);
      at += matched;
      opening.count -= matched;
      opening.pipe = -1;
      if (opening.count < 2) open.pop();
    }
  }

  private readCall(text: ByteBuffer, start: number, nameEnd: number, callEnd: number): void {
    start = scan.skipSpace(text.bytes, start, nameEnd);
    if (start === nameEnd || text.bytes[start] !== OPEN_BRACE) {
      return this.readName(text, start, nameEnd, callEnd, true);
    }
    while (this.computed.length > 0 && this.computed.at(-1)![0] >= start) this.computed.pop();
    this.computed.push([start, nameEnd]);
  }

  /** Takes what a computed name may come to from the text that is written out in it. */
  private readComputed(name: string): void {
    let start = 0;
    for (SUBST_SWITCH.lastIndex = 0; SUBST_SWITCH.test(name);) start = SUBST_SWITCH.lastIndex;
    const rest = name.slice(start).trimStart(), isSpelled = rest !== "" && !rest.startsWith("{");
    if (isSpelled) this.readSpelled(rest);
    else for (const [, branch, brace] of name.matchAll(BRANCH)) if (branch.trim()) this.readSpelled(branch + brace);
    if (!isSpelled) this.uses.prefixed("");
  }

  private readSpelled(name: string): void {
    const text = scan.setText(this.spelled, name.slice(0, MAX_NAME_BYTES).trimStart());
    this.readName(text, 0, text.length, text.length, false);
  }

  private readName(text: ByteBuffer, start: number, nameEnd: number, callEnd: number, isCertain: boolean): void {
    const { bytes, view } = text, { uses } = this;
    const limit = Math.min(nameEnd, start + MAX_NAME_BYTES), literalEnd = find(view, OPEN_BRACE, start, limit);
    let namespace = TEMPLATE, place = IN_CALL;
    for (let i = 0, colon; i < MAX_MODIFIERS && (colon = find(view, COLON, start, literalEnd)) < literalEnd; i++) {
      const written = textOf(bytes, start, colon), word = written.toLowerCase();
      if (word === "subst" || isPlainFunction(written)) return;
      if (word === "#tag") return this.readTag(textOf(bytes, colon + 1, Math.min(callEnd, colon + 300)));
      if (!MODIFIERS.has(word) && !word.startsWith("#")) break;
      start = scan.skipSpace(bytes, colon + 1, literalEnd);
      if (MODIFIERS.has(word)) continue;
      if (SECTION_FUNCTIONS.has(word)) namespace = MAIN;
      else [namespace, place] = [MODULE, AS_BARE_NAME];
      // Any function that is not known may be `#invoke` in the wiki's own language.
      isCertain &&= word === "#invoke" || namespace === MAIN;
      break;
    }

    if (literalEnd < limit) {
      const written = textOf(bytes, start, literalEnd);
      if (isCertain || written !== "") uses.prefixed(written, namespace, place);
      return;
    }
    let end = limit;
    while (end > start && scan.isSpace(bytes[end - 1])) end--;
    if (namespace === TEMPLATE && nameEnd === callEnd && isVariable(textOf(bytes, start, end))) return;
    const relative = namespace === TEMPLATE && mayBeRelative(bytes[start]) &&
      relativeTitle(textOf(bytes, start, end), this.host);
    if (relative) uses.named(relative, isCertain);
    else if (uses.titles.parse(bytes, start, end, namespace, place)) uses.parsed(isCertain);
  }

  private readTag(call: string): void {
    const source = /^\s*templatestyles\s*\|/i.test(call) &&
      attributeOf(call.replace(/src\s*=\s*(?!["'\s])([^|]*)/, 'src="$1"'), "src");
    if (!source) return;
    if (source.includes("{")) this.uses.prefixed(source.slice(0, source.indexOf("{")));
    else this.uses.named(source, true);
  }
}

/** Where the next `{` or `}` is, or else `end`. */
function nextBrace(view: DataView, start: number, end: number): number {
  for (let at = start | 0; at < end; at = at + 4 | 0) {
    const word = view.getInt32(at, true);
    const flags = flagBelow(word ^ 0x7b7b7b7b, 0x01010101) | flagBelow(word ^ 0x7d7d7d7d, 0x01010101);
    if (flags !== 0) return Math.min(end, at + firstFlagged(flags) | 0);
  }
  return end;
}
