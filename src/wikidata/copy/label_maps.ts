import { Buffer, isUtf8 } from "node:buffer";
import { Entries } from "../../bytes/entries.ts";
import { entityGrammar } from "../scan/grammar.ts";
import { EntityList } from "../scan/entity_list.ts";
import { RECORD, Scanner } from "../scan/scanner.ts";
import { CLAIMS_LABELS, MENTION_FIELDS, TABLES } from "../schema.ts";
import { MAIN } from "../sets.ts";
import { COPY_LABELS } from "./schema.ts";

const { SIZE, START, TABLE } = RECORD;

/** The id that a label map is of, and the position in `MENTION_FIELDS` of the map's name. */
export interface Ref {
  code: number;
  sortKey: number;
  field: number;
}

/**
 * The distinct label maps in the snaks of one chunk. Each is scanned once, like the labels of an entity, except that
 * its records start with their field. A repeat is only compared with the text that was scanned.
 */
export class LabelMaps {
  readonly scanner = new Scanner();
  /** One for each map. */
  readonly entities = new EntityList();
  private readonly rule = entityGrammar([COPY_LABELS]).at("labels");
  private readonly texts = new Entries(0);
  /** The code in `texts` of each ref's latest map. */
  private readonly latest = MENTION_FIELDS.map(() => new Map<number, number>());

  clear(): void {
    this.scanner.clear();
    this.entities.clear();
    this.texts.clear();
    for (const texts of this.latest) texts.clear();
  }

  /**
   * Reads the map at `start` in the text of `outer`, and returns where it ends. What in it the table cannot hold is
   * left in `scanner.oddities`, with paths from `$.labels`.
   */
  read(ref: Ref, outer: Scanner, start: number): number {
    const { scanner, texts } = this, { bytes, view } = outer, firstRecord = scanner.recordsEnd;
    scanner.startEntity();
    const repeatEnd = this.skipRepeat(ref, bytes, start);
    if (repeatEnd) return repeatEnd;

    scanner.open(bytes);
    scanner.tape.reserve(3 * (bytes.length - start >> 1));
    const end = scanner.value(this.rule, start);
    // Text that is not UTF-8 gets its whole entity refused.
    if (!isUtf8(bytes.subarray(start, end))) return end;
    this.latest[ref.field].set(ref.code, texts.add(view, start, end - start));
    for (let record = firstRecord; record < scanner.recordsEnd; record += SIZE) {
      scanner.records[record + TABLE] = TABLES.indexOf(CLAIMS_LABELS);
      scanner.tape.bytes[scanner.records[record + START]] = ref.field;
    }
    this.entities.add(ref.code, ref.sortKey, MAIN, firstRecord, scanner.recordsEnd);
    return end;
  }

  /** Where the map at `start` ends, if it is the one last met for this ref. */
  private skipRepeat({ field, code }: Ref, bytes: Uint8Array, start: number): number | undefined {
    const { texts } = this, text = this.latest[field].get(code);
    if (text === undefined) return undefined;
    const known = texts.buffer.bytes.subarray(texts.start(text), texts.end(text)), end = start + known.length;
    return Buffer.compare(known, bytes.subarray(start, end)) === 0 ? end : undefined;
  }
}
