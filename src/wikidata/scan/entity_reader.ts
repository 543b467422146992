import { isUtf8 } from "node:buffer";
import { MIB } from "../../work/units.ts";
import { NOT_AN_ID, parseId, sortKey } from "../entity_id.ts";
import { ENTITIES, MAP_TABLES, SCANNED_TABLES } from "../schema.ts";
import { type EntitySet, MAIN, SCHOLAR } from "../sets.ts";
import { ENTITY_HEADER_BYTES, rowCountAt, textEnd, textStart, TOKEN } from "../tape.ts";
import { forgetGlueIfFull } from "./glue.ts";
import { entityGrammar } from "./grammar.ts";
import { ALL } from "./keys.ts";
import { InvalidInput } from "./lexer.ts";
import { type Oddity, Scanner } from "./scanner.ts";
import { addSnakRules, textOfToken } from "./snak_rules.ts";

/** The largest entities in Wikidata are under 10 MB. */
export const MAX_ENTITY_BYTES = 64 * MIB;

export const ENTITIES_TABLE = SCANNED_TABLES.indexOf(ENTITIES);

/** Valid JSON that is not an entity of a kind that the tables hold. */
export class NotAnEntity extends InvalidInput {
  constructor(start: number, readonly end: number, problem: string, readonly id?: string) {
    super(start, problem);
  }
}

export interface ScannedEntity {
  code: number;
  sortKey: number;
  set: EntitySet;
  /** Its stretch of `Scanner.records`. The last record is its row in `entities`. */
  firstRecord: number;
  recordsEnd: number;
}

/** Scans whole entities: all of one is on the tape afterwards, or none of it. */
export class EntityReader {
  readonly scanner = new Scanner();
  /** Those read since `open`, in the order of the input. */
  entities: ScannedEntity[] = [];
  /** How many of the API's stubs for missing entities were read since `open`. */
  stubs = 0;

  private readonly root = entityGrammar();
  private readonly rules = this.root.all();
  private readonly id = this.root.at("id");
  private readonly revision = this.root.at("lastrevid");
  private readonly columns = this.root.members!.filter((rule) =>
    rule.textTag !== TOKEN.NONE || rule.integerTag !== TOKEN.NONE
  );
  private set: EntitySet = MAIN;
  private textEnd = 0;
  private isUtf8 = true;

  constructor() {
    addSnakRules(this.root, this.scanner.tape, () => this.set = SCHOLAR);
  }

  /** The text is the first `length` of `bytes`. */
  open(bytes: Uint8Array, length: number): void {
    this.scanner.open(bytes);
    this.entities = [];
    this.stubs = 0;
    this.textEnd = length;
    this.isUtf8 = isUtf8(bytes.subarray(0, length));
    this.forgetTokens();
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

  /** No JSON grows by half on its way to the tape, so the scanner itself need not look for room. */
  private reserve(position: number): void {
    this.scanner.tape.reserve(3 * (this.textEnd - position >> 1) + 256);
  }

  private forgetTokens(): void {
    for (const rule of this.rules) rule.token = -1;
  }

  /** Returns the code of the entity's id. */
  private check(start: number, end: number, tapeStart: number): number {
    const { bytes, tape } = this.scanner, token = this.id.token;
    if (token < tapeStart) throw new NotAnEntity(start, end, "this object has no id, so it is not an entity");
    const code = parseId(tape.bytes, textStart(tape.bytes, token), textEnd(tape, token));
    let problem;
    if (code === NOT_AN_ID) problem = describeBadId(textOfToken(this.id, tape));
    else if (end - start > MAX_ENTITY_BYTES) problem = `this entity is larger than ${MAX_ENTITY_BYTES / MIB} MiB`;
    else if (!this.isUtf8 && !isUtf8(bytes.subarray(start, end))) problem = "this entity is not valid UTF-8";
    if (problem) throw new NotAnEntity(start, end, problem, textOfToken(this.id, tape));
    return code;
  }

  /** The entity's own members lie scattered among its maps, and are gathered into a record. */
  private addEntity(code: number, tapeStart: number, firstRecord: number): void {
    const scanner = this.scanner, tape = scanner.tape;
    const own = this.columns.filter(({ token }) => token >= tapeStart);
    const record = tape.length, revision = this.revision.token, id = this.id.token;
    tape.reserve(ENTITY_HEADER_BYTES + 1);
    tape.view.setFloat64(record, revision >= tapeStart ? tape.view.getFloat64(revision + 1, true) : -Infinity, true);
    MAP_TABLES.forEach((_, table) => tape.view.setInt32(rowCountAt(record, table), scanner.rows[table], true));
    tape.length += ENTITY_HEADER_BYTES;
    tape.bytes[tape.length++] = TOKEN.ROW;
    for (const { token, textTag } of own) {
      tape.appendFrom(tape.view, token, textTag === TOKEN.NONE ? token + TOKEN.NUMBER_BYTES : textEnd(tape, token));
    }
    scanner.addRecord(ENTITIES_TABLE, ALL, record);
    this.entities.push({
      code,
      sortKey: sortKey(tape.bytes, textStart(tape.bytes, id), textEnd(tape, id)),
      set: this.set,
      firstRecord,
      recordsEnd: scanner.recordsEnd,
    });
  }
}

function describeBadId(id: string): string {
  if (/^L\d+(-[FS]\d+)?$/.test(id)) return `${id} is a lexeme or part of one, and the tables do not hold lexemes`;
  return `${JSON.stringify(id.slice(0, 40))} is not an id: that is a capital Q, P or M and a number below 2^31`;
}
