import { sameBytes, SLACK, textOf } from "../../bytes/byte_buffer.ts";
import { grown } from "../../bytes/grown.ts";
import { NOT_AN_ID, parseId } from "../entity_id.ts";
import { MAP_TABLES } from "../schema.ts";
import { closeText, TOKEN } from "../tape.ts";
import { FOLLOWER, type Glue, parseGlue, type State } from "./glue.ts";
import type { Rule } from "./grammar.ts";
import { type JsonPath, memberStep, pathTo } from "./json_path.ts";
import { ALL, Keys, MAX_KEYS } from "./keys.ts";
import { Lexer, PastLimit, startsNumber } from "./lexer.ts";
import { BYTE } from "./syntax.ts";

const { CLOSE_LIST, CLOSE_OBJECT, LOWER_N, OPEN_LIST, OPEN_OBJECT, QUOTE } = BYTE;
const { NONE: NO_TAG, NUMBER_BYTES, ROW } = TOKEN;
const { END, TEXT, UNKNOWN, VALUE } = FOLLOWER;

/** They are held until their entity ends. A new member in every snak of the largest entity is far fewer. */
const MAX_ODDITIES = 500_000;

const MISFILED = "has a statement whose key is not its property; the rows are built too";

/** A piece of the input that the tables cannot hold as it is. */
export interface Oddity extends JsonPath {
  reason: string;
  start: number;
  end: number;
}

/** The numbers that `Scanner.records` holds for each record. */
export const RECORD = { TABLE: 0, KEY: 1, ROWS: 2, START: 3, END: 4, SIZE: 5 } as const;
const { TABLE, KEY, ROWS, START, END: RECORD_END, SIZE } = RECORD;

/**
 * Follows a grammar through JSON, and writes the values to the tape. It takes any key order and white space, and is
 * fastest when they are regular. A value that does not fit becomes an oddity.
 */
export class Scanner extends Lexer {
  /** A record is a stretch of the tape with rows of one entity for one table and key. */
  records: Int32Array = new Int32Array(SIZE << 8);
  recordsEnd = 0;
  /** How many rows each of `MAP_TABLES` has from the current entity. */
  readonly rows = new Int32Array(MAP_TABLES.length);
  oddities: Oddity[] = [];
  readonly keys = new Keys();

  /** Where the last value starts that left nothing on the tape: a null, or one that did not fit. */
  protected passedOver = -1;
  /** The map of rows being read, the current key, and how long that is in the input. */
  private rowMap: Rule | undefined = undefined;
  private key = ALL;
  private keyLength = 0;
  /** For each key, the map that last had it, to catch a repeat. */
  private readonly keyLastIn = new Float64Array(MAX_KEYS + 1);
  private maps = 0;
  /** In a map of statements: the code of the current key, and whether any statement has had another property. */
  private property = NOT_AN_ID;
  private isMisfiled = false;
  private size = 0;

  override open(bytes: Uint8Array): void {
    super.open(bytes);
    this.size = bytes.length - SLACK;
  }

  /** Forgets all that was scanned. */
  clear(): void {
    this.tape.length = this.recordsEnd = 0;
    this.keys.clear();
  }

  /** Is shown the grammar before it is used, for a subclass to add rules of its own. */
  adopt(_root: Rule): void {}

  startEntity(): void {
    this.rows.fill(0);
    this.oddities.length = 0;
    this.passedOver = -1;
  }

  addRecord(table: number, key: number, rows: number, start: number): void {
    const at = this.recordsEnd,
      records = at === this.records.length ? this.records = grown(this.records) : this.records;
    records[at + TABLE] = table;
    records[at + KEY] = key;
    records[at + ROWS] = rows;
    records[at + START] = start;
    records[at + RECORD_END] = this.tape.length;
    this.recordsEnd = at + SIZE;
  }

  /** Is told the property of each statement's main snak, which is all that the tables keep of the statement's key. */
  noteProperty(property: number): void {
    if (property !== this.property || property === NOT_AN_ID) this.isMisfiled = true;
  }

  object(rule: Rule, position: number): number {
    const tape = this.tape, start = tape.length;
    for (let state = rule.opening;;) {
      const glue = this.glue(state, position), follower = glue.follower;
      if (glue.watched !== undefined) glue.watched.token = tape.length + glue.watchedAt;
      tape.length += glue.tokenBytes;
      position += glue.length;
      if (follower === TEXT) position = this.text(glue.rule, glue.rule.textTag, position);
      else if (follower === VALUE) position = this.value(glue.rule, position);
      else if (follower === END) break;
      else if (follower === UNKNOWN) position = this.setAside(glue.rule, position, "unknown member", glue.unknownName);
      else position = this.setAside(glue.rule, position, "repeated member");
      state = glue.next;
    }
    if (rule.afterObject !== undefined) rule.afterObject(start);
    return position;
  }

  /** Leaves the glue's tokens just past the end of the tape. */
  private glue(state: State, position: number): Glue {
    const view = this.view;
    let glue = state.glue;
    while (glue !== undefined && !glue.isAt(view, position, this.size)) glue = glue.alternative;
    if (glue === undefined) return parseGlue(this, state, position);
    glue.copyTokens(this.tape.view, this.tape.length);
    if (glue.hasNewlines === true) this.countLines(position, position + glue.length);
    return glue;
  }

  value(rule: Rule, position: number): number {
    const byte = this.bytes[position];
    if (byte === QUOTE) {
      if (rule.isKeyEcho === true) return this.keyEcho(rule, position);
      if (rule.textTag !== NO_TAG) return this.text(rule, rule.textTag, position);
    } else if (byte === OPEN_OBJECT) {
      if (rule.members !== undefined) return this.object(rule, position);
      if (rule.table?.keyedBy !== undefined) return this.keyedRows(rule, position);
      if (rule.table !== undefined) return this.statements(rule, position);
      if (rule.entry !== undefined) return this.map(rule, position);
    } else if (byte === OPEN_LIST) {
      if (rule.element !== undefined) return this.list(rule, position);
    } else if (startsNumber(byte) && (rule.integerTag !== NO_TAG || rule.doubleTag !== NO_TAG)) {
      return this.readNumberToken(rule, position);
    }
    return this.misfit(rule, position);
  }

  /** There is a quote at `position`. */
  private text(rule: Rule, tag: number, position: number): number {
    const tape = this.tape, token = rule.token = tape.length;
    const end = this.stringAfterQuote(position + 1, token + 2);
    closeText(tape, token, tag);
    if (this.loneSurrogate > position) this.checkSurrogate(rule, position, end);
    return end;
  }

  private readNumberToken(rule: Rule, position: number): number {
    const end = this.readNumber(position), value = this.number, tape = this.tape;
    const isDouble = rule.doubleTag !== NO_TAG;
    if (!(isDouble ? this.fitsDouble(position, end) : Number.isSafeInteger(value))) {
      return this.setAside(rule, position, isDouble ? "a double cannot hold it" : "not an integer below 2^53");
    }
    rule.token = tape.length;
    tape.bytes[tape.length] = isDouble ? rule.doubleTag : rule.integerTag;
    tape.view.setFloat64(tape.length + 1, value, true);
    tape.length += NUMBER_BYTES;
    return end;
  }

  private fitsDouble(start: number, end: number): boolean {
    if (Math.abs(this.number) <= Number.MAX_SAFE_INTEGER) return true;
    const spelling = textOf(this.bytes, start, end);
    return Number.isFinite(this.number) && (/[.e]/i.test(spelling) || BigInt(spelling) === BigInt(this.number));
  }

  /** Leaves the number of elements kept in `rule.token`. */
  private list(rule: Rule, position: number): number {
    const bytes = this.bytes, tape = this.tape;
    let index = 0, kept = 0;
    for (
      position = this.space(position + 1);
      bytes[position] !== CLOSE_LIST;
      position = this.next(position, CLOSE_LIST)
    ) {
      const start = position;
      rule.step = index++;
      tape.bytes[tape.length++] = rule.itemTag;
      position = this.value(rule.element!, start);
      if (this.passedOver === start) tape.length--;
      else kept++;
    }
    rule.token = kept;
    return position + 1;
  }

  private map(rule: Rule, position: number): number {
    const bytes = this.bytes, tape = this.tape;
    position = this.space(position + 1);
    for (; bytes[position] !== CLOSE_OBJECT; position = this.next(position, CLOSE_OBJECT)) {
      const item = tape.length;
      rule.step = position;
      tape.bytes[tape.length++] = rule.itemTag;
      const start = this.colon(this.mapKey(rule, position));
      position = this.value(rule.entry!, start);
      if (this.passedOver === start) tape.length = item;
    }
    return position + 1;
  }

  private mapKey(rule: Rule, position: number): number {
    this.expectString(position);
    return this.text(rule.entry!, rule.keyTag, position);
  }

  private statements(rule: Rule, start: number): number {
    const bytes = this.bytes, tape = this.tape, record = tape.length, rowsBefore = this.rows[rule.tableIndex];
    let position = this.space(start + 1);
    this.isMisfiled = false;
    for (; bytes[position] !== CLOSE_OBJECT; position = this.next(position, CLOSE_OBJECT)) {
      rule.step = position;
      const key = tape.length, keyEnd = this.string(position);
      this.property = parseId(tape.bytes, key, tape.length);
      tape.length = key;
      position = this.rowsOfEntry(rule, this.colon(keyEnd));
    }
    const rows = this.rows[rule.tableIndex] - rowsBefore;
    if (rows > 0) this.addRecord(rule.tableIndex, ALL, rows, record);
    if (this.isMisfiled) this.addOddity(pathTo(rule, this), MISFILED, start, position + 1);
    return position + 1;
  }

  private keyedRows(rule: Rule, position: number): number {
    const bytes = this.bytes, tape = this.tape, entry = rule.entry!, table = rule.table!, map = ++this.maps;
    this.rowMap = rule;
    position = this.space(position + 1);
    for (; bytes[position] !== CLOSE_OBJECT; position = this.next(position, CLOSE_OBJECT)) {
      rule.step = position;
      const record = tape.length, keyEnd = this.readKey(position), start = this.colon(keyEnd);
      const rows = this.rows[rule.tableIndex], oddities = this.oddities.length;
      this.keyLength = keyEnd - position;
      position = this.rowsOfEntry(rule, start);
      if (tape.length === record) continue;

      const key = this.key, isRepeat = this.keyLastIn[key] === map;
      if (isRepeat || this.keys.names[key] === undefined) {
        tape.length = record;
        this.rows[rule.tableIndex] = rows;
        this.oddities.length = oddities;
        this.setAside(entry, start, isRepeat ? `repeated ${table.keyedBy}` : `not a ${table.keyedBy} code`);
      } else {
        this.keyLastIn[key] = map;
        this.addRecord(rule.tableIndex, key, this.rows[rule.tableIndex] - rows, record);
      }
    }
    return position + 1;
  }

  /** An empty list gives one row of nulls, as in the published tables. */
  private rowsOfEntry(map: Rule, start: number): number {
    const tape = this.tape, entry = map.entry!, record = tape.length;
    if (entry.element === undefined) tape.bytes[tape.length++] = ROW;
    const end = this.value(entry, start);
    if (this.passedOver === start) {
      tape.length = record;
    } else if (entry.element !== undefined && this.bytes[this.space(start + 1)] !== CLOSE_LIST) {
      this.rows[map.tableIndex] += entry.token;
    } else {
      if (entry.element !== undefined) tape.bytes[tape.length++] = ROW;
      this.rows[map.tableIndex]++;
    }
    return end;
  }

  private readKey(position: number): number {
    const start = this.tape.length, end = this.string(position);
    this.key = this.keys.pop(this.tape, start);
    if (this.key > MAX_KEYS) throw new PastLimit(position, `there are over ${MAX_KEYS} language and site codes`);
    return end;
  }

  private keyEcho(rule: Rule, position: number): number {
    const map = this.rowMap!, length = this.keyLength, mapKey = this.key;
    if (position + length < this.size && sameBytes(this.view, map.step, this.view, position, length)) {
      return position + length;
    }
    const end = this.readKey(position);
    if (this.key === mapKey || map.table!.trusts === "member") return end;
    this.key = mapKey;
    return this.setAside(rule, position, "differs from the key that it is filed under");
  }

  private misfit(rule: Rule, position: number): number {
    // PHP writes an empty map as an empty list.
    const isEmptyList = this.bytes[position] === OPEN_LIST && this.bytes[this.space(position + 1)] === CLOSE_LIST;
    if (isEmptyList && rule.entry) return this.skipValue(position);
    // A null member says no more than an absent one, but a null element takes a place in its list.
    const isNothing = rule.isIgnored || this.bytes[position] === LOWER_N && rule.parent!.element !== rule;
    if (!isNothing) return this.setAside(rule, position, "ill-typed value");
    this.passedOver = position;
    return this.skipValue(position);
  }

  protected setAside(rule: Rule, start: number, reason: string, member?: string): number {
    const end = this.skipValue(start), lastStep = member === undefined ? "" : memberStep(member);
    this.addOddity(pathTo(rule, this, lastStep), reason, start, end);
    this.passedOver = start;
    return end;
  }

  private checkSurrogate(rule: Rule, start: number, end: number): void {
    if (this.loneSurrogate < end) this.addOddity(pathTo(rule, this), "lone surrogate, stored as U+FFFD", start, end);
  }

  private addOddity({ path, pattern }: JsonPath, reason: string, start: number, end: number): void {
    if (this.oddities.length === MAX_ODDITIES) {
      throw new PastLimit(start, `over ${MAX_ODDITIES} values of one entity do not fit the tables`);
    }
    this.oddities.push({ path, pattern, reason, start, end });
  }
}
