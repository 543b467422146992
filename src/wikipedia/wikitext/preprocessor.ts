/** MediaWiki's first step: remove comments, settle the include tags and set extension tags aside. */
import { ByteBuffer, textOf } from "../../bytes/byte_buffer.ts";
import * as scan from "../scanning.ts";
import { find, findWord, GREATER, LESS, SLASH, standsAt } from "../scanning.ts";
import { attributeOf, type Tag, tagAt } from "./tags.ts";

/** Stands where something was set aside. No title may hold it. */
const MARKER = 0x7f;
const GALLERY_LINE_START = new TextEncoder().encode("[[File:F");
/** The inner pair keeps the end of the picture from closing a link that its caption leaves open. */
const GALLERY_LINE_END = new TextEncoder().encode("|[[]]]]");
const MAX_ATTRIBUTE_BYTES = 1000;

export interface PassageSink {
  /** Wikitext without comments or extension tags. Where `showsLinks` is false, a reader may never see it. */
  scanPassage(text: ByteBuffer, showsLinks: boolean): void;
  useStyles(source: string): void;
}

/** The content of a tag, waiting for its turn. */
interface Element {
  tag: Tag;
  /** Where its attributes start. */
  head: number;
  start: number;
  end: number;
  /** The tag that it lies in. */
  parent: Tag | undefined;
}

/** Cuts a page into passages that are parsed separately. Time is linear, whatever is left unclosed. */
export class Preprocessor {
  /** Whether the last page reads differently when it is included. */
  hasIncludeTags = false;
  private readonly out = new ByteBuffer();
  private source = new ByteBuffer();
  private isIncluded = false;
  private elements: Element[] = [];
  /** In the passage being read: the tags whose closing tag was looked for in vain, and the next `>`. */
  private unclosed: Tag[] = [];
  private tagEnd = 0;
  private isOnlyIncluding = false;
  private hasRefTag = false;

  constructor(private readonly sink: PassageSink) {}

  run(source: ByteBuffer, isIncluded: boolean): void {
    const { bytes, view, length } = this.source = source;
    const has = (word: string): boolean => findWord(bytes, view, word, 0, length) < length;
    this.isIncluded = isIncluded;
    this.hasIncludeTags = false;
    this.isOnlyIncluding = isIncluded && has("<onlyinclude>") && has("</onlyinclude>");
    this.elements = [];
    this.out.length = 0;
    this.copy(this.isOnlyIncluding ? findWord(bytes, view, "<onlyinclude>", 0, length) : 0, length, undefined);
    this.sink.scanPassage(this.out, true);
    this.isOnlyIncluding = false;

    // A tag ends at its first closing tag, so none nests in itself and no byte is read more than a few times.
    let cited: Set<string | undefined> | undefined;
    for (const element of this.elements) {
      const isListed = element.parent?.name === "references";
      if (isListed) cited ??= this.citedNames();
      this.readElement(element, !isListed || cited!.has(this.attribute(element, "name")));
    }
  }

  private readElement(element: Element, showsLinks: boolean): void {
    const { tag, start, end } = element;
    if (tag.role === "styles") return this.sink.useStyles(this.attribute(element, "src") ?? "");
    if (tag.role === "gallery") return this.readGallery(element);
    if (start === end) return;
    this.out.length = 0;
    this.hasRefTag = false;
    this.copy(start, end, tag);
    // A reference that was left open runs into the next one, and an error is shown in place of both.
    this.sink.scanPassage(this.out, showsLinks && !(tag.name === "ref" && this.hasRefTag));
  }

  /** Each line is read as the picture that it stands for. */
  private readGallery(element: Element): void {
    const { out, source: { view } } = this;
    this.sink.scanPassage(scan.setText(out, this.attribute(element, "caption") ?? ""), true);
    for (let start = element.start, end; start < element.end; start = end + 1) {
      end = find(view, scan.LINE_FEED, start, element.end);
      const options = find(view, scan.PIPE, start, end);
      if (options === end || find(view, LESS, start, options) < options) continue;
      out.length = 0;
      out.append(GALLERY_LINE_START);
      this.copy(options, end, element.tag);
      out.append(GALLERY_LINE_END);
      this.sink.scanPassage(out, true);
    }
  }

  /** The references that the text uses, as opposed to those that `<references>` only defines. */
  private citedNames(): Set<string | undefined> {
    const cited = this.elements.filter(({ tag, parent }) => tag.name === "ref" && parent?.name !== "references");
    return new Set(cited.map((element) => this.attribute(element, "name")));
  }

  private attribute({ head, start }: Element, name: Parameters<typeof attributeOf>[1]): string | undefined {
    const attributes = textOf(this.source.bytes, head, Math.min(start - 1, head + MAX_ATTRIBUTE_BYTES));
    return attributeOf(attributes.replace(/\/$/, ""), name);
  }

  private copy(start: number, end: number, parent: Tag | undefined): void {
    const { out, source: { bytes, view } } = this;
    if (this.unclosed.length > 0) this.unclosed = [];
    this.tagEnd = -1;
    for (let at = start; at < end;) {
      const less = find(view, LESS, at, end);
      out.appendFrom(view, at, less);
      if (less === end) return;
      at = standsAt(bytes, less, "<!--")
        ? findWord(bytes, view, "-->", less + 4, end) + 3
        : this.tag(less, end, parent);
      if (at > less) continue;
      this.put(LESS);
      at = less + 1;
    }
  }

  /** Deals with the tag at `less`, and returns where the text goes on: at `less` itself if it is no tag. */
  private tag(less: number, end: number, parent: Tag | undefined): number {
    const { bytes, view } = this.source, isClosing = bytes[less + 1] === SLASH;
    const nameStart = isClosing ? less + 2 : less + 1, tag = tagAt(bytes, nameStart);
    if (!tag) return less;
    const head = nameStart + tag.name.length, follower = bytes[head];
    if (!(follower === GREATER || scan.isSpace(follower) || standsAt(bytes, head, "/>"))) return less;
    if (this.tagEnd < head) this.tagEnd = find(view, GREATER, head, end);
    if (this.tagEnd === end) return less;
    const start = this.tagEnd + 1;

    if (tag.role === "html") return find(view, LESS, head, start) < start ? less : this.copyHtml(less, start);
    const isIncludeTag = tag.role === "includeonly" || tag.role === "noinclude" || tag.role === "onlyinclude";
    if (isIncludeTag) {
      this.hasIncludeTags = true;
      if (tag.role === "onlyinclude" && isClosing && this.isOnlyIncluding) {
        return findWord(bytes, view, "<onlyinclude>", start, end);
      }
      if (tag.role !== (this.isIncluded ? "noinclude" : "includeonly")) return start;
    }
    if (isClosing) return less;
    if (tag.name === "ref") this.hasRefTag = true;

    const isEmpty = bytes[start - 2] === SLASH, close = isEmpty ? start : this.closingTag(tag, start, end);
    if (!isEmpty && close === end) return isIncludeTag ? end : this.copyHtml(less, start);
    if (!isIncludeTag) this.put(MARKER);
    if (!isIncludeTag && tag.role !== "opaque") this.elements.push({ tag, head, start, end: close, parent });
    return isEmpty ? start : find(view, GREATER, close, end) + 1;
  }

  /** Templates in attributes are expanded, but brackets there make no link. */
  private copyHtml(start: number, end: number): number {
    const out = this.out, from = out.length;
    out.appendFrom(this.source.view, start, end);
    for (let at = from; (at = find(out.view, scan.OPEN_BRACKET, at, out.length)) < out.length;) out.bytes[at] = MARKER;
    return end;
  }

  private closingTag(tag: Tag, start: number, end: number): number {
    const { bytes, view } = this.source;
    if (this.unclosed.includes(tag)) return end;
    for (let at = start; (at = find(view, LESS, at, end)) < end; at++) {
      if (bytes[at + 1] !== SLASH || tagAt(bytes, at + 2) !== tag) continue;
      const last = scan.skipSpace(bytes, at + 2 + tag.name.length, end);
      if (last < end && bytes[last] === GREATER) return at;
    }
    this.unclosed.push(tag);
    return end;
  }

  private put(byte: number): void {
    this.out.reserve(1);
    this.out.bytes[this.out.length++] = byte;
  }
}
