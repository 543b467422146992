/** The rules of snaks that depend on several members at once, and so are applied when their snak or statement ends. */
import { bufferOf, type ByteBuffer, textOf } from "../../bytes/byte_buffer.ts";
import { idCode, parseId } from "../entity_id.ts";
import { SCHOLARLY_CLASSES } from "../sets.ts";
import { closeText, textEnd, textStart, TOKEN } from "../tape.ts";
import type { Rule } from "./grammar.ts";

const LETTERS = new Map([["item", "Q"], ["property", "P"], ["lexeme", "L"]]);
const SCHOLARLY = new Set(SCHOLARLY_CLASSES.map((number) => idCode("Q", number)));
/** The length byte and the text of the token for `P31`, as one word. */
const INSTANCE_OF = bufferOf("\x03P31").view.getInt32(0, true);

export function addSnakRules(root: Rule, tape: ByteBuffer, onScholarly: () => void): void {
  for (const rule of root.all()) {
    if (rule.name !== "datavalue") continue;
    const snak = rule.parent!, complete = valueCompleter(rule.at("value"), tape);
    if (snak.name !== "mainsnak") {
      snak.afterObject = complete;
      continue;
    }
    const property = snak.at("property"), id = rule.at("value", "id");
    snak.parent!.afterObject = (start): void => {
      complete(start);
      if (id.token < start || property.token < start) return;
      if (tape.view.getInt32(property.token + 1, true) === INSTANCE_OF && isScholarly(tape, id.token)) onScholarly();
    };
  }
}

function isScholarly(tape: ByteBuffer, token: number): boolean {
  return SCHOLARLY.has(parseId(tape.bytes, textStart(tape.bytes, token), textEnd(tape, token)));
}

function valueCompleter(value: Rule, tape: ByteBuffer): (start: number) => void {
  const [id, entityType, numericId, time, precision] = ["id", "entity-type", "numeric-id", "time", "precision"]
    .map((name) => value.at(name));
  const numberOf = (rule: Rule): number => tape.view.getFloat64(rule.token + 1, true);

  /** Dumps before 2016 have only the type and the number. */
  function deriveId(): void {
    const letter = LETTERS.get(textOfToken(entityType, tape));
    if (!letter) return;
    const spelled = `${letter}${numberOf(numericId)}`;
    id.token = tape.length;
    tape.length += 2;
    for (let i = 0; i < spelled.length; i++) tape.bytes[tape.length++] = spelled.charCodeAt(i);
    closeText(tape, id.token, id.textTag);
  }

  entityType.isWatched = true;
  return (start): void => {
    if (id.token < start && numericId.token >= start && entityType.token >= start) deriveId();
    if (precision.token >= start && time.token >= start && Number.isSafeInteger(numberOf(precision))) {
      tape.bytes[precision.token] = precision.integerTag;
    }
  };
}

/** The text of the rule's latest token. */
export function textOfToken({ token, words }: Rule, tape: ByteBuffer): string {
  const length = tape.bytes[token + 1];
  if (length >= TOKEN.FIRST_WORD && length !== TOKEN.LONG_TEXT) return words[length - TOKEN.FIRST_WORD];
  return textOf(tape.bytes, textStart(tape.bytes, token), textEnd(tape, token));
}
