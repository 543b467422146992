import { textOf } from "../../bytes/byte_buffer.ts";
import { type EntityReader, NotAnEntity } from "./entity_reader.ts";
import { memberStep } from "./json_path.ts";
import { InvalidInput, isBlank, PastLimit } from "./lexer.ts";
import type { Oddity, Scanner } from "./scanner.ts";
import { BYTE } from "./syntax.ts";

const { CLOSE_LIST, CLOSE_OBJECT, COMMA, NEWLINE, OPEN_LIST, OPEN_OBJECT, QUOTE } = BYTE;

/** What the API says about a request, beside its `entities`. */
const ENVELOPE = new Set(["success", "warnings", "servedby", "normalized", "batchcomplete"]);

const BYTE_ORDER_MARK = 0xefbbbf;

export interface Tolerance {
  /** An oddity is an error. */
  strict: boolean;
  /** What is not JSON, or not an entity, is set aside. */
  skipInvalid: boolean;
  /** A value cut off by the end of the input is set aside. */
  allowPartial: boolean;
}

/** A stretch of one input that starts between entities, and is followed by a zero byte. */
export interface Stretch {
  start: number;
  end: number;
  /** The input ends here. Otherwise the stretch ends between entities. */
  isLast: boolean;
}

export interface StretchReport {
  newlines: number;
  /** Opening less closing brackets around entities. */
  brackets: number;
  /** Entities, stubs and lines set aside. */
  found: number;
}

/** Ends the reading. `flag` is the tolerance that made it an error, or that would have avoided one. */
export class Refusal extends Error {
  constructor(readonly position: number, problem: string, readonly flag: keyof Tolerance) {
    super(problem);
  }
}

/** Finds the entities in a dump, in NDJSON or in API answers, all of which are objects with a little between them. */
export class DocumentReader {
  private readonly scanner: Scanner;
  private stretch: Stretch = { start: 0, end: 0, isLast: false };
  /** All before this is accounted for. */
  private done = 0;
  private skipped = 0;

  /** `setAside` is told the id of the entity, and whether that is the last of `reader.entities` or was not kept. */
  constructor(
    readonly reader: EntityReader,
    readonly tolerance: Tolerance,
    readonly limit: number,
    readonly setAside: (id: string | undefined, oddity: Oddity, isKept: boolean) => void,
  ) {
    this.scanner = reader.scanner;
  }

  get isFull(): boolean {
    return this.reader.entities.length >= this.limit;
  }

  read(stretch: Stretch): StretchReport {
    const scanner = this.scanner, foundBefore = this.found;
    this.stretch = stretch;
    scanner.newlines = 0;
    let brackets = 0, position = stretch.start;
    while (!this.isFull && (position = scanner.space(position)) < stretch.end) {
      const byte = scanner.bytes[position];
      if (byte === OPEN_LIST) brackets++;
      if (byte === CLOSE_LIST) brackets--;
      if (byte === OPEN_LIST || byte === CLOSE_LIST || byte === COMMA) position++;
      else if (scanner.view.getUint32(position) >>> 8 === BYTE_ORDER_MARK) position += 3;
      else position = this.document(position);
    }
    return { newlines: scanner.newlines, brackets, found: this.found - foundBefore };
  }

  private get found(): number {
    return this.reader.entities.length + this.reader.stubs + this.skipped;
  }

  private document(start: number): number {
    this.done = start;
    try {
      if (this.scanner.bytes[start] !== OPEN_OBJECT) throw new InvalidInput(start, this.describeStart(start));
      return this.isAnswer(start) ? this.answer(start) : this.entity(start);
    } catch (error) {
      if (!(error instanceof InvalidInput)) throw error;
      return this.recover(start, error);
    }
  }

  private describeStart(position: number): string {
    const mark = this.scanner.view.getUint16(position);
    return mark === 0xfffe || mark === 0xfeff ? "this is UTF-16, and JSON must be UTF-8" : "expected an entity";
  }

  /** Whether `entities` comes before any member of an entity. */
  private isAnswer(start: number): boolean {
    const scanner = this.scanner;
    for (let position = scanner.space(start + 1); scanner.bytes[position] === QUOTE;) {
      const [name, end] = scanner.stringText(position);
      if (name === "entities") return true;
      if (this.reader.isMember(name)) break;
      position = scanner.next(scanner.skipValue(scanner.colon(end)), CLOSE_OBJECT);
    }
    return false;
  }

  private answer(start: number): number {
    const scanner = this.scanner;
    return this.items(start, (name, value) => {
      const opener = scanner.bytes[value];
      if (name === "entities" && (opener === OPEN_OBJECT || opener === OPEN_LIST)) {
        return this.items(value, (_, entity) => this.done = this.entity(this.done = entity));
      }
      const end = scanner.skipValue(value), path = `$${memberStep(name)}`;
      if (!ENVELOPE.has(name)) {
        this.odd(undefined, { path, pattern: path, reason: "unknown member", start: value, end });
      }
      return end;
    });
  }

  /** Has `read` read each value of an object or a list. */
  private items(start: number, read: (name: string, value: number) => number): number {
    const scanner = this.scanner, closer = scanner.bytes[start] === OPEN_LIST ? CLOSE_LIST : CLOSE_OBJECT;
    let position = scanner.space(start + 1);
    while (scanner.bytes[position] !== closer) {
      const [name, nameEnd] = closer === CLOSE_OBJECT ? scanner.stringText(position) : ["", position];
      position = read(name, closer === CLOSE_OBJECT ? scanner.colon(nameEnd) : position);
      if (this.isFull) return position;
      position = scanner.next(position, closer);
    }
    return position + 1;
  }

  private entity(start: number): number {
    try {
      if (this.scanner.bytes[start] !== OPEN_OBJECT) {
        throw new NotAnEntity(start, this.scanner.skipValue(start), "expected an entity");
      }
      return this.reader.read(start, (id, oddities) => oddities.forEach((oddity) => this.odd(id, oddity)));
    } catch (error) {
      if (!(error instanceof NotAnEntity)) throw error;
      if (!this.tolerance.skipInvalid) throw new Refusal(start, error.message, "skipInvalid");
      return this.skip(error.id, "(not an entity)", error.message, start, error.end);
    }
  }

  private odd(id: string | undefined, oddity: Oddity): void {
    if (!this.tolerance.strict) return this.setAside(id, oddity, id !== undefined);
    throw new Refusal(oddity.start, `${id ?? "this answer"} at ${oddity.path}: ${oddity.reason}`, "strict");
  }

  private skip(id: string | undefined, pattern: string, reason: string, start: number, end: number): number {
    this.skipped++;
    this.setAside(id, { path: "$", pattern, reason, start, end }, false);
    return end;
  }

  private recover(start: number, error: InvalidInput): number {
    const { end, isLast } = this.stretch, { position, message } = error, scanner = this.scanner;
    const kind = error instanceof PastLimit ? "past a limit" : "invalid JSON";
    const badEnd = this.endOfLines(start);
    const isCutOff = isLast && (position >= end || position === badEnd) && isEmpty(scanner.bytes.subarray(badEnd, end));
    if (isCutOff && !this.tolerance.allowPartial) {
      throw new Refusal(badEnd, "the input is truncated: it ends in the middle of an entity", "allowPartial");
    }
    if (!isCutOff && !this.tolerance.skipInvalid) {
      const near = textOf(scanner.bytes, Math.max(start, position - 20), Math.min(end, position + 20));
      throw new Refusal(position, `${kind}: ${message}, near ${JSON.stringify(near)}`, "skipInvalid");
    }
    scanner.countLines(start, badEnd);
    const [pattern, reason] = isCutOff ? ["(cut off)", "the input ends here"] : [`(${kind})`, message];
    return this.skip(undefined, pattern, reason, this.done, Math.max(badEnd, this.done));
  }

  /** The end of the line at `start`, or of the last of the lines after it that indentation shows to be part of it. */
  private endOfLines(start: number): number {
    const bytes = this.scanner.bytes.subarray(0, this.stretch.end);
    let depth = 0;
    while (start - depth > this.stretch.start && isBlank(bytes[start - depth - 1])) depth++;
    for (let end = start;; end++) {
      end = bytes.indexOf(NEWLINE, end);
      if (end < 0) return bytes.length;
      let indent = 0;
      while (isBlank(bytes[end + 1 + indent])) indent++;
      const first = bytes[end + 1 + indent];
      if (indent < depth || indent === depth && first !== CLOSE_OBJECT) return end;
    }
  }
}

function isEmpty(bytes: Uint8Array): boolean {
  return bytes.every((byte) => byte === NEWLINE || isBlank(byte));
}
