/** A page without its text: all that is needed to tell which page a title means. */
import { ByteBuffer } from "../../bytes/byte_buffer.ts";
import { RecordReader, type RecordWriter } from "./records.ts";

export const NO_REDIRECT = 0, LOCAL_REDIRECT = 1, FOREIGN_REDIRECT = 2;

export class Head {
  id = 0;
  revision = NaN;
  timestamp = NaN;
  /** An index into `KINDS`. */
  kind = 0;
  /** The length of the text, or -1 if the dump withholds it. */
  bytes = 0;
  title = new ByteBuffer();
  /** The title with a capital, if a link would have one and the page has none. Otherwise empty. */
  readonly alias = new ByteBuffer();
  redirect = NO_REDIRECT;
  targetNamespace = 0;
  readonly target = new ByteBuffer();
  readonly fragment = new ByteBuffer();

  write(out: RecordWriter): void {
    out.word(this.id);
    out.double(this.revision);
    out.double(this.timestamp);
    out.word(this.kind);
    out.word(this.bytes);
    out.string(this.title);
    out.string(this.alias);
    out.word(this.redirect);
    if (this.redirect === NO_REDIRECT) return;
    out.word(this.targetNamespace);
    out.string(this.target);
    out.string(this.fragment);
  }

  read(records: RecordReader): void {
    this.id = records.word() >>> 0;
    this.revision = records.double();
    this.timestamp = records.double();
    this.kind = records.word();
    this.bytes = records.word();
    readString(records, this.title);
    readString(records, this.alias);
    this.redirect = records.word();
    if (this.redirect === NO_REDIRECT) return;
    this.targetNamespace = records.word();
    readString(records, this.target);
    readString(records, this.fragment);
  }
}

function readString(records: RecordReader, out: ByteBuffer): void {
  const end = records.string();
  out.length = 0;
  out.appendFrom(records.buffer.view, records.start, end);
}

/** Shows `visit` every page that was read, with its number in the order of reading. The head is reused. */
export function eachHead(paths: string[], visit: (head: Head, page: number) => void): void {
  const records = new RecordReader(), head = new Head();
  let page = 0;
  for (const path of paths) {
    for (records.load(path); !records.isOver; visit(head, page++)) head.read(records);
  }
}
