/** The rules of snaks that depend on several members at once, and so are applied when their snak or statement ends. */
import { type ByteBuffer, textOf } from "../../bytes/byte_buffer.ts";
import { NOT_AN_ID, parseId } from "../entity_id.ts";
import { closeText, textEnd, textStart, TOKEN } from "../tape.ts";
import { Rule } from "./grammar.ts";

const LETTERS = new Map([["item", "Q"], ["property", "P"], ["lexeme", "L"]]);

/** The statement that has just been scanned. Ids are codes, or `NOT_AN_ID`. */
export class Statement {
  property = NOT_AN_ID;
  private start = 0;
  private readonly propertyRule: Rule;
  private readonly rank: Rule;

  constructor(mainsnak: Rule, readonly id: Rule, readonly tape: ByteBuffer) {
    this.propertyRule = mainsnak.at("property");
    this.rank = mainsnak.parent!.at("rank");
    this.rank.isWatched = true;
  }

  /** Its tokens are those from `start` on. */
  moveTo(start: number): this {
    this.start = start;
    this.property = this.codeIn(this.propertyRule);
    return this;
  }

  value(): number {
    return this.codeIn(this.id);
  }

  isDeprecated(): boolean {
    return this.rank.token >= this.start && textOfToken(this.rank, this.tape) === "deprecated";
  }

  private codeIn({ token }: Rule): number {
    const { tape } = this;
    return token < this.start ? NOT_AN_ID : parseId(tape.bytes, textStart(tape.bytes, token), textEnd(tape, token));
  }
}

export function addSnakRules(root: Rule, tape: ByteBuffer, onStatement: (statement: Statement) => void): void {
  // A value is the object that may have a time.
  for (const { name, parent: value } of root.all()) {
    if (name !== "time") continue;
    const snak = value!.name === "datavalue" ? value!.parent! : value!.parent!.parent!;
    const complete = valueCompleter(value!, tape);
    if (snak.name !== "mainsnak") {
      snak.afterObject = complete;
      continue;
    }
    const statement = new Statement(snak, value!.at("id"), tape);
    snak.parent!.afterObject = (start): void => {
      complete(start);
      onStatement(statement.moveTo(start));
    };
  }
}

function valueCompleter(value: Rule, tape: ByteBuffer): (start: number) => void {
  // A member that the flavour lacks never has a token.
  const [id, entityType, numericId, time, precision] = ["id", "entity-type", "numeric-id", "time", "precision"]
    .map((name) => value.members!.find((member) => member.name === name) ?? new Rule(value));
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
