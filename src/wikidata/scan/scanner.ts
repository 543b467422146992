import { sameBytes, textOf } from "../../bytes/byte_buffer.ts";
import { IntList } from "../../bytes/int_list.ts";
import { MAP_TABLES } from "../schema.ts";
import { closeText, FIRST_WORD, NUMBER_TOKEN_BYTES, ROW } from "../tape.ts";
import { NO_TAG, type Rule } from "./grammar.ts";
import { type JsonPath, memberStep, pathTo } from "./json_path.ts";
import { ALL, Keys, MAX_KEYS } from "./keys.ts";
import { CLOSE_LIST, CLOSE_OBJECT, InvalidInput, Lexer, OPEN_LIST, OPEN_OBJECT, QUOTE, startsNumber } from "./lexer.ts";

const LOWER_N = 110;

/** A piece of the input that the tables cannot hold as it is. */
export interface Oddity extends JsonPath {
  reason: string;
  start: number;
  end: number;
}

/** The four numbers that `Scanner.records` holds for each record. */
export const RECORD_TABLE = 0, RECORD_KEY = 1, RECORD_START = 2, RECORD_END = 3, RECORD_SIZE = 4;

/**
 * Follows a grammar through JSON, and writes the values to the tape. It takes any key order and white space, and is
 * fastest when keys come in the order that they came in the last time. A value that does not fit becomes an oddity.
 */
export class Scanner extends Lexer {
  /** A record is a stretch of the tape with rows of one entity for one table and key. */
  readonly records = new IntList();
  /** How many rows each of `MAP_TABLES` has from the current entity. */
  readonly rows = new Int32Array(MAP_TABLES.length);
  readonly oddities: Oddity[] = [];
  keys = new Keys();

  /** Where the last value starts that left nothing on the tape: a null, or one that did not fit. */
  #passedOver = -1;
  /** The map of rows being read, the current key, and how long that is in the input. */
  #rowMap: Rule | undefined = undefined;
  #key = ALL;
  #keyLength = 0;
  /** For each key, the map that last had it, to catch a repeat. */
  readonly #keyLastIn = new Float64Array(MAX_KEYS + 1);
  #maps = 0;

  override open(bytes: Uint8Array): void {
    super.open(bytes);
    this.tape.length = this.records.length = 0;
    this.keys = new Keys();
  }

  startEntity(): void {
    this.rows.fill(0);
    this.oddities.length = 0;
    this.#passedOver = -1;
  }

  addRecord(table: number, key: number, start: number): void {
    const records = this.records;
    records.push(table);
    records.push(key);
    records.push(start);
    records.push(this.tape.length);
  }

  object(rule: Rule, position: number): number {
    const bytes = this.bytes, view = this.view, start = this.tape.length;
    let previous: Rule | undefined, seen = 0;
    position = this.space(position + 1);
    for (; bytes[position] !== CLOSE_OBJECT; position = this.next(position, CLOSE_OBJECT)) {
      let member: Rule | undefined = previous === undefined ? rule.likelyFirst : previous.likelyNext;
      if (member.literal.isAt(view, position)) {
        position += member.literal.length;
      } else if ((member = this.#findMember(rule, position))) {
        if (previous === undefined) rule.likelyFirst = member;
        else previous.likelyNext = member;
        position = this.skipString(position);
      } else {
        position = this.#unknownMember(rule, position);
        continue;
      }
      position = this.colon(position);
      position = seen & member.bit
        ? this.#setAside(member, position, "repeated member")
        : this.#value(member, position);
      seen |= member.bit;
      previous = member;
    }
    rule.afterObject?.(start);
    return position + 1;
  }

  #findMember(rule: Rule, position: number): Rule | undefined {
    const members = rule.members!;
    for (let i = 0; i < members.length; i++) {
      if (members[i].literal.isAt(this.view, position)) return members[i];
    }
    const [name] = this.stringText(position);
    return members.find((member) => member.name === name);
  }

  #value(rule: Rule, position: number): number {
    const byte = this.bytes[position];
    if (byte === QUOTE) {
      if (rule.textTag !== NO_TAG) return this.#text(rule, position);
      if (rule.isKeyEcho) return this.#keyEcho(rule, position);
    } else if (byte === OPEN_OBJECT) {
      if (rule.members) return this.object(rule, position);
      if (rule.entry) return rule.table ? this.#rowsOfMap(rule, position) : this.#map(rule, position);
    } else if (byte === OPEN_LIST) {
      if (rule.element) return this.#list(rule, position);
      // PHP writes an empty map as an empty list.
      if (rule.entry && this.bytes[this.space(position + 1)] === CLOSE_LIST) return this.space(position + 1) + 1;
    } else if (startsNumber(byte)) {
      if (rule.integerTag !== NO_TAG || rule.doubleTag !== NO_TAG) return this.#number(rule, position);
    }
    return this.#misfit(rule, position);
  }

  #text(rule: Rule, position: number): number {
    const tape = this.tape, token = rule.token = tape.length, words = rule.words;
    tape.length = token + 2;
    for (let i = 0; i < words.length; i++) {
      if (!words[i].isAt(this.view, position)) continue;
      tape.bytes[token] = rule.textTag;
      tape.bytes[token + 1] = FIRST_WORD + i;
      return position + words[i].length;
    }
    return this.#spelledText(rule, rule.textTag, token, position);
  }

  #spelledText(rule: Rule, tag: number, token: number, position: number): number {
    const end = this.string(position);
    closeText(this.tape, token, tag);
    if (this.loneSurrogate > position) this.#checkSurrogate(rule, position, end);
    return end;
  }

  #number(rule: Rule, position: number): number {
    const end = this.readNumber(position), value = this.number, tape = this.tape;
    const isDouble = rule.doubleTag !== NO_TAG;
    if (!(isDouble ? this.#fitsDouble(position, end) : Number.isSafeInteger(value))) {
      return this.#setAside(rule, position, isDouble ? "a double cannot hold it" : "not an integer below 2^53");
    }
    rule.token = tape.length;
    tape.bytes[tape.length] = isDouble ? rule.doubleTag : rule.integerTag;
    tape.view.setFloat64(tape.length + 1, value, true);
    tape.length += NUMBER_TOKEN_BYTES;
    return end;
  }

  #fitsDouble(start: number, end: number): boolean {
    if (Math.abs(this.number) <= Number.MAX_SAFE_INTEGER) return true;
    const spelling = textOf(this.bytes, start, end);
    return Number.isFinite(this.number) && (/[.e]/i.test(spelling) || BigInt(spelling) === BigInt(this.number));
  }

  /** Leaves the number of elements kept in `rule.token`. */
  #list(rule: Rule, position: number): number {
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
      position = this.#value(rule.element!, start);
      if (this.#passedOver === start) tape.length--;
      else kept++;
    }
    rule.token = kept;
    return position + 1;
  }

  #map(rule: Rule, position: number): number {
    const bytes = this.bytes, tape = this.tape;
    position = this.space(position + 1);
    for (; bytes[position] !== CLOSE_OBJECT; position = this.next(position, CLOSE_OBJECT)) {
      const item = tape.length;
      rule.step = position;
      tape.bytes[item] = rule.itemTag;
      tape.length += 3;
      const start = this.colon(this.#spelledText(rule.entry!, rule.keyTag, item + 1, position));
      position = this.#value(rule.entry!, start);
      if (this.#passedOver === start) tape.length = item;
    }
    return position + 1;
  }

  #rowsOfMap(rule: Rule, position: number): number {
    const bytes = this.bytes, tape = this.tape, entry = rule.entry!, table = rule.table!;
    const map = ++this.#maps, mapStart = tape.length;
    this.#rowMap = rule;
    position = this.space(position + 1);
    for (; bytes[position] !== CLOSE_OBJECT; position = this.next(position, CLOSE_OBJECT)) {
      rule.step = position;
      if (!table.keyedBy) {
        position = this.#rowsOfEntry(rule, this.colon(this.skipString(position)));
        continue;
      }
      const record = tape.length, keyEnd = this.#readKey(position), start = this.colon(keyEnd);
      const rows = this.rows[rule.tableIndex], oddities = this.oddities.length;
      this.#keyLength = keyEnd - position;
      position = this.#rowsOfEntry(rule, start);
      if (tape.length === record) continue;

      const key = this.#key, isRepeat = this.#keyLastIn[key] === map;
      if (isRepeat || this.keys.names[key] === undefined) {
        tape.length = record;
        this.rows[rule.tableIndex] = rows;
        this.oddities.length = oddities;
        this.#setAside(entry, start, isRepeat ? `repeated ${table.keyedBy}` : `not a ${table.keyedBy} code`);
      } else {
        this.#keyLastIn[key] = map;
        this.addRecord(rule.tableIndex, key, record);
      }
    }
    if (!table.keyedBy && tape.length > mapStart) this.addRecord(rule.tableIndex, ALL, mapStart);
    return position + 1;
  }

  /** An empty list gives one row of nulls, as in the published tables. */
  #rowsOfEntry(map: Rule, start: number): number {
    const tape = this.tape, entry = map.entry!, record = tape.length;
    if (!entry.element) tape.bytes[tape.length++] = ROW;
    const end = this.#value(entry, start);
    if (this.#passedOver === start) {
      tape.length = record;
    } else if (entry.element && this.bytes[this.space(start + 1)] !== CLOSE_LIST) {
      this.rows[map.tableIndex] += entry.token;
    } else {
      if (entry.element) tape.bytes[tape.length++] = ROW;
      this.rows[map.tableIndex]++;
    }
    return end;
  }

  #readKey(position: number): number {
    const start = this.tape.length, end = this.string(position);
    this.#key = this.keys.pop(this.tape, start);
    if (this.#key > MAX_KEYS) throw new InvalidInput(position, `there are over ${MAX_KEYS} language and site codes`);
    return end;
  }

  #keyEcho(rule: Rule, position: number): number {
    const map = this.#rowMap!, length = this.#keyLength, mapKey = this.#key;
    if (position + length < this.bytes.length - 4 && sameBytes(this.view, map.step, position, length)) {
      return position + length;
    }
    const end = this.#readKey(position);
    if (this.#key === mapKey || map.table!.trusts === "member") return end;
    this.#key = mapKey;
    return this.#setAside(rule, position, "differs from the key that it is filed under");
  }

  #misfit(rule: Rule, position: number): number {
    // A null member says no more than an absent one, but a null element takes a place in its list.
    const isNothing = rule.isIgnored || this.bytes[position] === LOWER_N && rule.parent!.element !== rule;
    if (!isNothing) return this.#setAside(rule, position, "ill-typed value");
    this.#passedOver = position;
    return this.skipValue(position);
  }

  #setAside(rule: Rule, start: number, reason: string, lastStep?: string): number {
    const end = this.skipValue(start);
    this.oddities.push({ ...pathTo(rule, this, lastStep), reason, start, end });
    this.#passedOver = start;
    return end;
  }

  #unknownMember(rule: Rule, position: number): number {
    const [name, end] = this.stringText(position);
    return this.#setAside(rule, this.colon(end), "unknown member", memberStep(name));
  }

  #checkSurrogate(rule: Rule, start: number, end: number): void {
    if (this.loneSurrogate >= end) return;
    this.oddities.push({ ...pathTo(rule, this), reason: "lone surrogate, stored as U+FFFD", start, end });
  }
}
