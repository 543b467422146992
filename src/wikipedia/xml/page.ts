/** Reads one `<page>` of an export. */
import { isUtf8 } from "node:buffer";
import { ByteBuffer, textOf } from "../../bytes/byte_buffer.ts";
import { MIB } from "../../work/units.ts";
import { SPACE } from "../scanning.ts";
import { XmlError, type XmlReader } from "./reader.ts";

const MAX_ID = 2 ** 32 - 1;
const MAX_TITLE_BYTES = 1000;
/** Eight times what MediaWiki saves. It bounds the memory that nested markup can take. */
const MAX_TEXT_BYTES = 16 * MIB;

/** Numbers that the dump does not give are NaN. */
export class Revision {
  id = NaN;
  /** In milliseconds since 1970. */
  timestamp = NaN;
  /** A user's name, or an IP address. */
  readonly contributor = new ByteBuffer();
  contributorId = NaN;
  model: string | undefined = undefined;
  format: string | undefined = undefined;
  readonly text = new ByteBuffer();
  /** False where the text is hidden or left out, rather than empty. */
  hasText = false;

  clear(): void {
    this.id = this.timestamp = this.contributorId = NaN;
    this.contributor.length = this.text.length = 0;
    this.model = this.format = undefined;
    this.hasText = false;
  }

  read(xml: XmlReader): void {
    this.clear();
    while (xml.nextChild("revision")) {
      if (xml.name === "id") this.id = xml.readInteger();
      else if (xml.name === "timestamp") this.readTimestamp(xml);
      else if (xml.name === "contributor") this.readContributor(xml);
      else if (xml.name === "model") this.model = xml.readString();
      else if (xml.name === "format") this.format = xml.readString();
      else if (xml.name === "text") this.readText(xml);
      else xml.skip();
    }
  }

  private readTimestamp(xml: XmlReader): void {
    const written = xml.readString();
    this.timestamp = /^\d{4}-\d\d-\d\dT.*(Z|[+-]\d\d:\d\d)$/.test(written) ? Date.parse(written) : NaN;
    if (Number.isNaN(this.timestamp)) throw new XmlError(xml.position, "<timestamp> is not like 2026-01-31T12:00:00Z");
  }

  private readContributor(xml: XmlReader): void {
    while (xml.nextChild("contributor")) {
      if (xml.name === "username" || xml.name === "ip") xml.readBytes(this.contributor);
      // Some imported revisions have an empty id.
      else if (xml.name === "id") this.contributorId = parseInt(xml.readString());
      else xml.skip();
    }
  }

  private readText(xml: XmlReader): void {
    const attribute = xml.attributesOfTag();
    xml.readBytes(this.text);
    this.hasText = this.text.length > 0 || !(attribute("deleted") || Number(attribute("bytes")) > 0);
    if (!this.hasText && !attribute("deleted") && (attribute("id") ?? attribute("location"))) {
      throw new StubError();
    }
  }
}

/** The dump only says where in the wiki's database each text is. */
export class StubError extends Error {}

/** Is filled anew by each `read`. */
export class Page {
  id = NaN;
  /** Dumps before schema 0.6 have none. */
  namespace: number | undefined = undefined;
  readonly title = new ByteBuffer();
  /** The target that the dump gives, which is empty if it only marks the page as a redirect. */
  redirect: string | undefined = undefined;
  /** The latest one. */
  revision = new Revision();
  private spare = new Revision();

  get titleText(): string {
    return textOf(this.title.bytes, 0, this.title.length);
  }

  read(xml: XmlReader): void {
    this.id = NaN;
    this.namespace = this.redirect = undefined;
    this.title.length = 0;
    this.revision.clear();
    while (xml.nextChild("page")) {
      if (xml.name === "title") xml.readBytes(this.title);
      else if (xml.name === "ns") this.namespace = xml.readInteger();
      else if (xml.name === "id") this.id = xml.readInteger();
      else if (xml.name === "revision") this.readRevision(xml);
      else {
        if (xml.name === "redirect") this.redirect = xml.attributesOfTag()("title") ?? "";
        xml.skip();
      }
    }
    const fault = this.fault();
    if (fault) throw new XmlError(xml.position, fault);
  }

  private readRevision(xml: XmlReader): void {
    const { revision: latest, spare: next } = this;
    next.read(xml);
    if (next.timestamp < latest.timestamp || next.timestamp === latest.timestamp && next.id < latest.id) return;
    this.revision = next;
    this.spare = latest;
  }

  private fault(): string | undefined {
    const { title, revision } = this;
    if (title.length === 0) return "the page has no <title>";
    if (title.length > MAX_TITLE_BYTES) return `the title is longer than ${MAX_TITLE_BYTES} bytes`;
    if (title.contents().some((byte) => byte < SPACE)) return "the title holds a line break or a tab";
    if (revision.text.length > MAX_TEXT_BYTES) return `its text is longer than ${MAX_TEXT_BYTES / MIB} MiB`;
    if (!(this.id >= 0 && this.id <= MAX_ID)) return `the page has no <id> from 0 to ${MAX_ID}`;
    if (Math.abs(this.namespace ?? 0) >= 2 ** 31) return "its <ns> is out of range";
    if (![title, revision.contributor, revision.text].every((text) => isUtf8(text.contents()))) {
      return "it is not UTF-8";
    }
  }
}
