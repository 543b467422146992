import { isUtf8 } from "node:buffer";
import { MIB } from "../../work/units.ts";
import { appendHeader, languageFlag, NO_LINEAGE, OUTSIDE } from "../entity_header.ts";
import { idCode, NOT_AN_ID, parseId, sortKey } from "../entity_id.ts";
import { type Flavour, FLAVOURS } from "../flavour.ts";
import { ENTITIES, TABLES } from "../schema.ts";
import { type EntitySet, MAIN, SCHOLAR, SCHOLARLY_CLASSES } from "../sets.ts";
import type { Selector } from "../subset/selector.ts";
import { textEnd, textStart, TOKEN } from "../tape.ts";
import { EntityList } from "./entity_list.ts";
import { forgetGlueIfFull } from "./glue.ts";
import { entityGrammar, type Rule } from "./grammar.ts";
import { ALL, EN, MUL } from "./keys.ts";
import { InvalidInput } from "./lexer.ts";
import { type Oddity, RECORD, Scanner } from "./scanner.ts";
import { addSnakRules, type Statement, textOfToken } from "./snak_rules.ts";

const { KEY, SIZE, TABLE } = RECORD;
const ENTITIES_TABLE = TABLES.indexOf(ENTITIES);
const INSTANCE_OF = idCode("P", 31);
const SCHOLARLY = new Set(SCHOLARLY_CLASSES.map((number) => idCode("Q", number)));

/** Valid JSON that is not an entity of a kind that the tables hold. */
export class NotAnEntity extends InvalidInput {
  constructor(start: number, readonly end: number, problem: string, readonly id?: string) {
    super(start, problem);
  }
}

/** Scans whole entities: all of one is on the tape afterwards, or none of it. */
export class EntityReader {
  /** Those read since `clear`, each with its row in `entities` as its last record. */
  readonly entities = new EntityList();
  /** How many of the API's stubs for missing entities were read since `clear`. */
  stubs = 0;

  private readonly root: Rule;
  private readonly rules: Rule[];
  private readonly id: Rule;
  private readonly revision: Rule;
  private readonly columns: Rule[];
  selector: Selector | undefined = undefined;
  private set: EntitySet = MAIN;
  private textEnd = 0;
  private isUtf8 = true;

  constructor(readonly flavour: Flavour = FLAVOURS.release, readonly scanner = new Scanner()) {
    const root = this.root = entityGrammar(flavour.maps);
    scanner.adopt(root);
    this.rules = root.all();
    this.id = root.at("id");
    this.revision = root.at("lastrevid");
    this.columns = root.members!.filter((rule) => rule.textTag !== TOKEN.NONE || rule.integerTag !== TOKEN.NONE);
    addSnakRules(root, scanner.tape, (statement) => this.noteStatement(statement));
    this.clear();
  }

  /** Starts a chunk. */
  clear(selector?: Selector): void {
    this.scanner.clear();
    this.selector = selector;
    this.entities.clear();
    this.stubs = 0;
    this.forgetTokens();
  }

  /** The text to read next is the first `length` of `bytes`. */
  open(bytes: Uint8Array, length: number): void {
    this.scanner.open(bytes);
    this.textEnd = length;
    this.isUtf8 = isUtf8(bytes.subarray(0, length));
    this.reserve(0);
  }

  isMember(name: string): boolean {
    return this.root.members!.some((rule) => rule.name === name);
  }

  /** Reads the object at `start`, and tells `onOddities` of what in it the tables cannot hold. */
  read(start: number, onOddities: (id: string, oddities: Oddity[]) => void): number {
    const scanner = this.scanner, tapeStart = scanner.tape.length, firstRecord = scanner.recordsEnd;
    scanner.startEntity();
    forgetGlueIfFull(this.rules);
    this.selector?.startEntity();
    this.set = MAIN;
    this.reserve(start);
    try {
      const end = scanner.object(this.root, start);
      if (scanner.recordsEnd === firstRecord && scanner.oddities.some(({ path }) => path === "$.missing")) {
        this.stubs++;
        return end;
      }
      this.addEntity(this.check(start, end, tapeStart), tapeStart, firstRecord);
      if (scanner.oddities.length > 0) onOddities(textOfToken(this.id, scanner.tape), scanner.oddities);
      return end;
    } catch (error) {
      scanner.tape.length = tapeStart;
      scanner.recordsEnd = firstRecord;
      this.forgetTokens();
      throw error;
    }
  }

  private noteStatement(statement: Statement): void {
    this.scanner.noteProperty(statement.property);
    const isScholarly = statement.property === INSTANCE_OF && SCHOLARLY.has(statement.value());
    if (isScholarly && this.flavour.sets.includes(SCHOLAR)) this.set = SCHOLAR;
    this.selector?.noteStatement(statement);
  }

  /** No JSON grows by half on its way to the tape, so the scanner itself need not look for room. */
  private reserve(position: number): void {
    this.scanner.tape.reserve(3 * (this.textEnd - position >> 1) + 256);
  }

  private forgetTokens(): void {
    for (const rule of this.rules) rule.token = -1;
  }

  /** Returns the code of the entity's id. */
  private check(start: number, end: number, tapeStart: number): number {
    const { bytes, tape } = this.scanner, token = this.id.token, { maxEntityBytes } = this.flavour;
    if (token < tapeStart) throw new NotAnEntity(start, end, "this object has no id, so it is not an entity");
    const code = parseId(tape.bytes, textStart(tape.bytes, token), textEnd(tape, token));
    let problem;
    if (code === NOT_AN_ID) problem = describeBadId(textOfToken(this.id, tape));
    else if (end - start > maxEntityBytes) problem = `this entity is larger than ${maxEntityBytes / MIB} MiB`;
    else if (!this.isUtf8 && !isUtf8(bytes.subarray(start, end))) problem = "this entity is not valid UTF-8";
    if (problem) throw new NotAnEntity(start, end, problem, textOfToken(this.id, tape));
    return code;
  }

  /** The entity's own members lie scattered among its maps, and are gathered into a record. */
  private addEntity(code: number, tapeStart: number, firstRecord: number): void {
    const scanner = this.scanner, tape = scanner.tape;
    const record = tape.length, id = this.id.token, selector = this.selector;
    const revision = this.revision.token >= tapeStart ? tape.view.getFloat64(this.revision.token + 1, true) : -Infinity;
    const isOutside = selector?.sift(code, this.set, scanner, firstRecord) === false;
    const flags = isOutside ? OUTSIDE : this.languageFlags(firstRecord);
    appendHeader(tape, revision, scanner.rows, flags, selector?.lineage ?? NO_LINEAGE);
    tape.bytes[tape.length++] = TOKEN.ROW;
    for (const { token, textTag } of this.columns) {
      if (token < tapeStart) continue;
      tape.appendFrom(tape.view, token, textTag === TOKEN.NONE ? token + TOKEN.NUMBER_BYTES : textEnd(tape, token));
    }
    scanner.addRecord(ENTITIES_TABLE, ALL, 1, record);
    const key = sortKey(tape.bytes, textStart(tape.bytes, id), textEnd(tape, id));
    this.entities.add(code, key, this.set, firstRecord, scanner.recordsEnd);
  }

  private languageFlags(firstRecord: number): number {
    const { records, recordsEnd } = this.scanner;
    let flags = 0;
    for (let record = firstRecord; record < recordsEnd; record += SIZE) {
      const key = records[record + KEY];
      if (key === EN || key === MUL) flags |= languageFlag(records[record + TABLE], key === MUL);
    }
    return flags;
  }
}

function describeBadId(id: string): string {
  if (/^L\d+(-[FS]\d+)?$/.test(id)) return `${id} is a lexeme or part of one, and the tables do not hold lexemes`;
  return `${JSON.stringify(id.slice(0, 40))} is not an id: that is a capital Q, P or M and a number below 2^31`;
}
