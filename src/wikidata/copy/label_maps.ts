import { isUtf8 } from "node:buffer";
import { sameBytes } from "../../bytes/byte_buffer.ts";
import { Entries } from "../../bytes/entries.ts";
import { entityGrammar } from "../scan/grammar.ts";
import type { ScannedEntity } from "../scan/entity_reader.ts";
import { type Oddity, RECORD, Scanner } from "../scan/scanner.ts";
import { CLAIMS_LABELS, MENTION_FIELDS, TABLES } from "../schema.ts";
import { MAIN } from "../sets.ts";
import { COPY_LABELS } from "./schema.ts";

const { SIZE, START, TABLE } = RECORD;

/** The id that a label map is of, and the position in `MENTION_FIELDS` of the map's name. */
export interface Ref extends Pick<ScannedEntity, "code" | "sortKey"> {
  field: number;
}

/**
 * The distinct label maps in the snaks of one chunk. Each is scanned once, like the labels of an entity, except that
 * its records start with their field. A repeat is only compared with the text that was scanned.
 */
export class LabelMaps {
  readonly scanner = new Scanner();
  /** One for each map. */
  entities: ScannedEntity[] = [];
  private readonly rule = entityGrammar([COPY_LABELS]).at("labels");
  private readonly texts = new Entries(0);
  /** The code in `texts` of each ref's latest map. */
  private readonly latest = MENTION_FIELDS.map(() => new Map<number, number>());

  clear(): void {
    this.scanner.clear();
    this.entities = [];
    this.texts.clear();
    for (const texts of this.latest) texts.clear();
  }

  /** Where the map at `start` ends, if it is the one last met for this ref. */
  skipRepeat({ field, code }: Ref, view: DataView, start: number): number | undefined {
    const { texts } = this, text = this.latest[field].get(code);
    if (text === undefined) return undefined;
    const length = texts.end(text) - texts.start(text);
    const isRepeat = start + length < view.byteLength &&
      sameBytes(texts.buffer.view, texts.start(text), view, start, length);
    return isRepeat ? start + length : undefined;
  }

  /** The text is valid JSON. Returns what in it the table cannot hold, with paths from `$.labels`. */
  add(ref: Ref, { bytes, view }: Scanner, start: number, end: number): Oddity[] {
    // Text that is not UTF-8 gets its whole entity refused.
    if (this.skipRepeat(ref, view, start) || !isUtf8(bytes.subarray(start, end))) return [];
    this.latest[ref.field].set(ref.code, this.texts.add(view, start, end - start));

    const { scanner } = this, firstRecord = scanner.recordsEnd;
    scanner.open(bytes);
    scanner.startEntity();
    scanner.tape.reserve(2 * (end - start));
    scanner.value(this.rule, start);
    for (let record = firstRecord; record < scanner.recordsEnd; record += SIZE) {
      scanner.records[record + TABLE] = TABLES.indexOf(CLAIMS_LABELS);
      scanner.tape.bytes[scanner.records[record + START]] = ref.field;
    }
    const { code, sortKey } = ref;
    this.entities.push({ code, sortKey, set: MAIN, firstRecord, recordsEnd: scanner.recordsEnd });
    return scanner.oddities;
  }
}
