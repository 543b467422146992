/**
 * Most of a dump is glue: the keys, punctuation and common words between the values that vary, as in
 * `,"type":"string"},"datatype":"external-id"},"type":"statement","id":`. Each piece of glue is parsed when it is
 * first met and remembered with its meaning. After that it is only compared, eight bytes at a time.
 */
import { lowBytes } from "../../bytes/byte_buffer.ts";
import { TOKEN } from "../tape.ts";
import type { Rule } from "./grammar.ts";
import { type Lexer, startsNumber } from "./lexer.ts";
import { BYTE } from "./syntax.ts";

const { CLOSE_OBJECT, NEWLINE, OPEN_OBJECT, QUOTE } = BYTE;

/** What follows a piece of glue: the end of the object, or the value of a member. */
export const FOLLOWER = { END: 0, TEXT: 1, VALUE: 2, UNKNOWN: 3, REPEATED: 4 } as const;

const MAX_GLUE_BYTES = 2048;
const MAX_ALTERNATIVES = 48;
const MAX_STATES = 20_000;

/** The text and the tokens of all remembered glue. */
const memory = new Uint8Array(1 << 20);
const memoryView = new DataView(memory.buffer);
let memoryUsed = 0;
const states = new Map<string, State>();

/** A place between two members of an object, or at its opening brace. */
export class State {
  /** The first of the pieces of glue that were met here. */
  glue: Glue | undefined = undefined;
  alternatives = 0;

  /** `seen` has the bits of the members so far. `outer` is for the object around this one, as a member of it. */
  constructor(readonly rule: Rule, readonly seen: number, readonly outer: State | undefined, readonly name: string) {}
}

function stateOf(rule: Rule, seen: number, outer: State | undefined): State {
  const name = `${outer?.name ?? ""}/${rule.number}:${seen}`;
  return states.getOrInsertComputed(name, () => new State(rule, seen, outer, name));
}

export function openingState(rule: Rule): State {
  return new State(rule, 0, undefined, "");
}

export class Glue {
  length = 0;
  follower: number = FOLLOWER.END;
  hasNewlines = false;
  /** The state after the value that follows. */
  next: State;
  /** The rule of that value or, if it is unknown, of the object, and then the member's name. */
  rule: Rule;
  unknownName = "";
  /** The one word in it, if any, whose rule wants to know where its token is, and where among the tokens that is. */
  watched: Rule | undefined = undefined;
  watchedAt = 0;
  tokenBytes = 0;
  alternative: Glue | undefined = undefined;

  /** How much text settles the meaning. It takes in the first byte of the value, unless that is a number. */
  private span = 0;
  private isBeforeNumber = false;
  /** In `memory`: the text, then the tokens. */
  private at = 0;
  /** The last eight bytes of the span, or all of a shorter one, with masks. Alternatives mostly differ there. */
  private tailAt = 0;
  private tailLow = 0;
  private tailHigh = 0;
  private maskLow = 0;
  private maskHigh = 0;

  constructor(state: State) {
    this.next = state;
    this.rule = state.rule;
  }

  /** `size` is that of the view, less its slack. */
  isAt(view: DataView, position: number, size: number): boolean {
    const tail = position + this.tailAt | 0;
    if (tail > size) return false;
    const low = (view.getInt32(tail, true) ^ this.tailLow) & this.maskLow;
    if ((low | (view.getInt32(tail + 4 | 0, true) ^ this.tailHigh) & this.maskHigh) !== 0) return false;
    // Doubles compare eight bytes at once. Text has no zero bytes, so two equal ones have the same bits.
    for (let from = position | 0, at = this.at; from < tail; from = from + 8 | 0, at = at + 8 | 0) {
      if (view.getFloat64(from, true) !== memoryView.getFloat64(at, true)) return false;
    }
    return this.isBeforeNumber === false || startsNumber(view.getUint8(position + this.span));
  }

  copyTokens(out: DataView, to: number): void {
    const tokens = this.at + this.span;
    for (let i = 0; i < this.tokenBytes; i += 4) out.setInt32(to + i, memoryView.getInt32(tokens + i, true), true);
  }

  remember(state: State, text: Uint8Array, tokens: Uint8Array, isBeforeNumber: boolean): void {
    if (text.length > MAX_GLUE_BYTES || state.alternatives === MAX_ALTERNATIVES || isMemoryFull()) return;
    this.at = memoryUsed;
    this.span = text.length;
    this.isBeforeNumber = isBeforeNumber;
    memory.set(text, memoryUsed);
    memory.set(tokens, memoryUsed + text.length);
    memoryUsed += text.length + tokens.length;

    this.tailAt = Math.max(0, text.length - 8);
    this.tailLow = memoryView.getInt32(this.at + this.tailAt, true);
    this.tailHigh = memoryView.getInt32(this.at + this.tailAt + 4, true);
    this.maskLow = text.length < 4 ? lowBytes(text.length) : -1;
    this.maskHigh = text.length < 8 ? lowBytes(Math.max(0, text.length - 4)) : -1;

    // What is met first tends to be commonest, so a newcomer goes last.
    let last = state.glue;
    while (last?.alternative) last = last.alternative;
    if (last) last.alternative = this;
    else state.glue = this;
    state.alternatives++;
  }
}

function isMemoryFull(): boolean {
  return memoryUsed > memory.length - 2 * MAX_GLUE_BYTES || states.size > MAX_STATES;
}

/** Starts afresh if the input is so irregular that memory is full. To be called between entities. */
export function forgetGlueIfFull(rules: Rule[]): void {
  if (!isMemoryFull()) return;
  memoryUsed = 0;
  states.clear();
  for (const rule of rules) rule.opening = openingState(rule);
}

/**
 * Parses from `state` up to the next value that varies, through nested objects, and remembers the result. The tokens
 * of the words on the way are left just past the end of the tape.
 */
export function parseGlue(lexer: Lexer, state: State, start: number): Glue {
  const { bytes } = lexer, glue = new Glue(state), tokens: number[] = [];
  let { rule, seen, outer } = state;
  let position = state === rule.opening ? lexer.space(start + 1) : lexer.next(start, CLOSE_OBJECT);

  function end(follower: number, valueRule: Rule, spanEnd = position + 1): Glue {
    const isBeforeNumber = follower !== FOLLOWER.END && startsNumber(bytes[position]);
    glue.length = position - start;
    glue.follower = follower;
    glue.hasNewlines = bytes.subarray(start, position).includes(NEWLINE);
    glue.rule = valueRule;
    glue.next = stateOf(rule, seen, outer);
    glue.tokenBytes = tokens.length;
    lexer.tape.bytes.set(tokens, lexer.tape.length);
    const text = bytes.subarray(start, isBeforeNumber ? position : spanEnd);
    if (!text.includes(0)) glue.remember(state, text, Uint8Array.from(tokens), isBeforeNumber);
    return glue;
  }

  while (true) {
    if (bytes[position] === CLOSE_OBJECT) {
      if (!outer) return end(FOLLOWER.END, rule, ++position);
      ({ rule, seen, outer } = outer);
      position = lexer.next(position + 1, CLOSE_OBJECT);
      continue;
    }
    const [name, nameEnd] = lexer.stringText(position);
    const member = rule.members!.find((member) => member.name === name);
    position = lexer.colon(nameEnd);
    if (!member) {
      glue.unknownName = name;
      return end(FOLLOWER.UNKNOWN, rule);
    }
    if (seen & member.bit) return end(FOLLOWER.REPEATED, member);
    seen |= member.bit;

    if (member.read) return end(FOLLOWER.VALUE, member);
    if (bytes[position] === OPEN_OBJECT && member.members) {
      outer = stateOf(rule, seen, outer);
      rule = member;
      seen = 0;
      position = lexer.space(position + 1);
      continue;
    }
    if (bytes[position] !== QUOTE || member.textTag === TOKEN.NONE) return end(FOLLOWER.VALUE, member);
    if (member.words.length === 0) return end(FOLLOWER.TEXT, member);

    const [text, textEnd] = lexer.stringText(position), word = member.words.indexOf(text);
    if (word < 0 || member.isWatched && glue.watched) return end(FOLLOWER.TEXT, member, textEnd);
    if (member.isWatched) [glue.watched, glue.watchedAt] = [member, tokens.length];
    tokens.push(member.textTag, TOKEN.FIRST_WORD + word);
    position = lexer.next(textEnd, CLOSE_OBJECT);
  }
}
