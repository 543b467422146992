/** From a title as people write it to the title that the page has in a dump, by MediaWiki's rules. */
import { decodeHTMLStrict } from "entities/decode";
import { Buffer } from "node:buffer";
import { bufferOf, ByteBuffer, textOf } from "../bytes/byte_buffer.ts";
import * as role from "./characters.ts";
import { FOREIGN_PREFIXES } from "./interwiki.ts";
import { codePointAt, COLON, setText, SPACE, widthOf } from "./scanning.ts";
import { allNamespaces, FIRST_LETTER, foldPrefix, hostOf, MAIN, namespacesByName, type Site, TALK } from "./site.ts";

const MAX_NAME_BYTES = 255;
/** Room for a name and its prefixes. */
const MAX_TITLE_BYTES = 1024;
const DOT = 46;
const FORBIDDEN = /~~~|%[0-9a-f]{2}|&[0-9a-z\u0080-\uffff]+;|(^|\/)\.\.?(\/|$)/i;

/** Where a title is written. A link is also percent-decoded; a bare name has no prefixes. */
export const IN_LINK = 0, IN_CALL = 1, AS_BARE_NAME = 2;

const FOREIGN = -100, OWN_LANGUAGE = -101;

/** Parses one title after another. The fields describe the last one, if it was valid. */
export class TitleParser {
  /** With spaces, and the local name of its namespace. */
  readonly title = new ByteBuffer();
  namespace = MAIN;
  /** Where in `title` the name starts. */
  nameStart = 0;
  /** It was written with a leading colon, which makes a file or category an ordinary link. */
  hasColon = false;
  /** It starts like a link to another site. `title` is what it would be without that meaning. */
  isForeign = false;

  private readonly prefixes = new Map<string, number>();
  private readonly namespaces = new Map<number, { prefix: ByteBuffer; isCapitalised: boolean }>();
  private readonly capitals: (ByteBuffer | undefined)[] = new Array(0x800);
  private readonly given = new ByteBuffer();
  private readonly decoded = new ByteBuffer();
  /** The title with its blanks collapsed and its fragment cut off. */
  private readonly tidy = new ByteBuffer(MAX_TITLE_BYTES + 8);
  private hasSeparator = false;
  private isDoubtful = false;
  private fragmentBytes: Uint8Array = this.given.bytes;
  private fragmentStart = 0;
  private fragmentEnd = 0;

  constructor(readonly site: Site) {
    for (const prefix of FOREIGN_PREFIXES) this.prefixes.set(prefix, FOREIGN);
    const [subdomain] = hostOf(site).split(".");
    this.prefixes.set(this.prefixes.has(subdomain) ? subdomain : site.language, OWN_LANGUAGE);
    for (const [name, key] of namespacesByName(site)) this.prefixes.set(name, key);
    for (const { key, name, case: letterCase } of allNamespaces(site)) {
      this.namespaces.set(key, { prefix: bufferOf(name && `${name}:`), isCapitalised: letterCase === FIRST_LETTER });
    }
  }

  get text(): string {
    return textOf(this.title.bytes, 0, this.title.length);
  }

  /** What follows the `#`, with spaces. Valid while the bytes that were parsed are. */
  get fragment(): string {
    if (this.fragmentStart >= this.fragmentEnd) return "";
    return textOf(this.fragmentBytes, this.fragmentStart, this.fragmentEnd).replace(/[_\s]+/g, " ").trimEnd();
  }

  parseText(text: string, namespace: number, place: number): boolean {
    const { bytes, length } = setText(this.given, text);
    return this.parse(bytes, 0, length, namespace, place);
  }

  /** Tells whether the bytes are a valid title. `namespace` is the one that it has unless it names another. */
  parse(bytes: Uint8Array, start: number, end: number, namespace: number, place: number): boolean {
    if (!this.tidyUp(bytes, start, end, place, false)) return false;
    this.namespace = namespace;
    this.hasColon = this.isForeign = false;
    const tidy = this.tidy, from = this.hasSeparator && place !== AS_BARE_NAME ? this.readPrefixes() : 0;
    if (from >= tidy.length || tidy.length - from > MAX_NAME_BYTES || tidy.bytes[from] === COLON) return false;
    const isDoubtful = this.isDoubtful || tidy.bytes[from] === DOT;
    if (isDoubtful && !this.isForeign && FORBIDDEN.test(textOf(tidy.bytes, from, tidy.length))) return false;
    this.compose(from);
    return true;
  }

  private tidyUp(bytes: Uint8Array, start: number, end: number, place: number, isDecoded: boolean): boolean {
    const out = this.tidy.bytes, isPlainAscii = role.IS_PLAIN_ASCII;
    let length = 0;
    this.hasSeparator = this.isDoubtful = false;
    this.fragmentEnd = 0;
    for (let at = start; at < end;) {
      const byte = bytes[at];
      if (length > MAX_TITLE_BYTES) return false;
      if (isPlainAscii[byte] === 1) {
        out[length++] = byte;
        at++;
        continue;
      }
      const next = at + widthOf(byte) | 0, meaning = role.roleOf(codePointAt(bytes, at));
      if (meaning === role.PLAIN) {
        while (at < next) out[length++] = bytes[at++];
      } else if (meaning === role.BLANK || meaning === role.INVISIBLE) {
        if (meaning === role.BLANK && length > 0 && out[length - 1] !== SPACE) out[length++] = SPACE;
        at = next;
      } else if (meaning === role.FRAGMENT) {
        this.fragmentBytes = bytes;
        this.fragmentStart = next;
        this.fragmentEnd = end;
        break;
      } else if (meaning === role.ENCODED && !isDecoded) {
        const { bytes: decoded, length } = this.decode(textOf(bytes, start, end), place);
        return this.tidyUp(decoded, 0, length, place, true);
      } else {
        if (meaning === role.ILLEGAL) return false;
        if (meaning === role.SEPARATOR) this.hasSeparator = true;
        else this.isDoubtful = true;
        while (at < next) out[length++] = bytes[at++];
      }
    }
    this.tidy.length = length > 0 && out[length - 1] === SPACE ? length - 1 : length;
    return true;
  }

  private decode(text: string, place: number): ByteBuffer {
    // Normalising takes time that grows with the square of a run of marks, and no title has so long a one.
    const head = text.slice(0, 4 * MAX_TITLE_BYTES);
    return setText(this.decoded, decodeEntities(place === IN_LINK ? percentDecode(head) : head).normalize());
  }

  /** Returns where the name starts. */
  private readPrefixes(): number {
    let from = 0;
    if (this.tidy.bytes[0] === COLON) from = this.forceLink(0);
    while (true) {
      const colon = this.nextColon(from), meaning = this.meaningOf(from, colon);
      if (meaning === undefined) return from;
      if (meaning === FOREIGN) {
        this.isForeign = true;
        return from;
      }
      if (meaning === OWN_LANGUAGE) {
        from = this.forceLink(colon);
        continue;
      }
      this.namespace = meaning;
      from = this.after(colon);
      const isTalkOfPrefix = meaning === TALK && this.meaningOf(from, this.nextColon(from)) !== undefined;
      return isTalkOfPrefix ? this.tidy.length : from;
    }
  }

  private forceLink(colon: number): number {
    this.hasColon = true;
    this.namespace = MAIN;
    return this.after(colon);
  }

  private after(colon: number): number {
    return this.tidy.bytes[colon + 1] === SPACE ? colon + 2 : colon + 1;
  }

  private nextColon(from: number): number {
    const { bytes, length } = this.tidy;
    while (from < length && bytes[from] !== COLON) from++;
    return from;
  }

  private meaningOf(from: number, colon: number): number | undefined {
    return colon < this.tidy.length ? this.prefixes.get(foldPrefix(textOf(this.tidy.bytes, from, colon))) : undefined;
  }

  private compose(from: number): void {
    const { title, tidy } = this, { prefix, isCapitalised } = this.namespaces.get(this.namespace)!;
    title.length = 0;
    title.appendFrom(prefix.view, 0, prefix.length);
    this.nameStart = title.length;
    if (isCapitalised) {
      const first = codePointAt(tidy.bytes, from);
      const capital = this.capitals[first] ??= bufferOf(
        role.capitalOf(String.fromCodePoint(first), this.site.language),
      );
      title.appendFrom(capital.view, 0, capital.length);
      from += widthOf(tidy.bytes[from]);
    }
    title.appendFrom(tidy.view, from, tidy.length);
  }
}

/** A `%` that starts no escape stays. At one, `decodeURIComponent` throws and `querystring` garbles all but ASCII. */
function percentDecode(text: string): string {
  return text.replace(/(?:%[0-9a-f]{2})+/gi, (escapes) => Buffer.from(escapes.replaceAll("%", ""), "hex").toString());
}

/** HTML reads `&#128;` to `&#159;` as Windows-1252, and MediaWiki as invalid. */
function decodeEntities(text: string): string {
  return decodeHTMLStrict(text.replace(/&#(?:0*1(?:2[89]|[345]\d)|x0*[89][\da-f]);/gi, "\ufffd"));
}
