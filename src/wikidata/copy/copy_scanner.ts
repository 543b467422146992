import { textOf } from "../../bytes/byte_buffer.ts";
import { NOT_AN_ID, parseId, sortKey } from "../entity_id.ts";
import { REF_PREFIXES } from "../mill/mentions.ts";
import type { Rule } from "../scan/grammar.ts";
import { pathTo } from "../scan/json_path.ts";
import { InvalidInput } from "../scan/lexer.ts";
import { type Oddity, Scanner } from "../scan/scanner.ts";
import { BYTE } from "../scan/syntax.ts";
import { MENTION_FIELDS } from "../schema.ts";
import { textEnd, textStart } from "../tape.ts";
import { LabelMaps, type Ref } from "./label_maps.ts";

/** A snak that the copy could not render, since its property had been deleted. */
export interface RemovedSnak extends Oddity {
  claim: string;
  part: string;
  key: string;
}

/** A label map, and the rule of the member beside it that says whose it is. */
interface LabelMap {
  rule: Rule;
  field: number;
  beside: Rule;
}

/** Adds to the scanner what the cells of the source copy need: label maps to take out, and snaks to remove. */
export class CopyScanner extends Scanner {
  readonly labelMaps = new LabelMaps();
  /** Where each cell of the current row ends, by its start. */
  readonly cellEnds = new Map<number, number>();
  private removals = 0;
  private removedMainSnak: RemovedSnak | undefined = undefined;
  private isSnakSpoilt = false;
  /** Where the current snak's tokens start, and those of its maps that came before their ids. */
  private snakTokens = 0;
  private readonly earlyMaps: [map: LabelMap, start: number][] = [];

  override adopt(root: Rule): void {
    const claims = root.at("claims"), statement = claims.entry!.element!;
    const qualifiers = statement.at("qualifiers"), reference = statement.at("references").element!;
    for (const cell of root.members!) cell.read = (start) => this.cell(cell, start);
    statement.read = (start) => this.statement(statement, start);
    for (const group of [reference, reference.entry!, qualifiers.entry!]) {
      group.read = (start) => this.group(group, start);
    }
    this.adoptSnak(statement.at("mainsnak"), "mainsnak", claims, claims);
    this.adoptSnak(qualifiers.entry!.element!, "qualifiers", claims, qualifiers);
    this.adoptSnak(reference.entry!.element!, "references", claims, reference);
  }

  override value(rule: Rule, position: number): number {
    return rule.read === undefined ? super.value(rule, position) : rule.read(position);
  }

  override noteProperty(property: number): void {
    if (!this.removedMainSnak) super.noteProperty(property);
  }

  private adoptSnak(snak: Rule, part: string, claims: Rule, groups: Rule): void {
    const value = snak.at("datavalue");
    const besides = {
      "labels": value.at("id"),
      "property-labels": snak.at("property"),
      "unit-labels": value.at("unit"),
    };
    MENTION_FIELDS.forEach((name, field) => {
      const beside = besides[name], map = { rule: beside.parent!.at(name), field, beside };
      map.rule.read = (start) => this.labelMap(map, start);
    });
    for (const name of ["value", "error"]) {
      value.at(name).read = (start) => {
        this.isSnakSpoilt = true;
        return this.skipValue(start);
      };
    }
    snak.read = (start) => this.snak(snak, start, part, claims, groups);
  }

  /** The cells are read as members of one object, so each must be seen to be a whole value by itself. */
  private cell(rule: Rule, start: number): number {
    const end = super.value(rule, start), cellEnd = this.cellEnds.get(start);
    if (cellEnd === undefined || end > cellEnd || this.space(end) !== cellEnd) {
      throw new InvalidInput(Math.min(end, cellEnd ?? end), "the cell is not one whole JSON value");
    }
    return end;
  }

  private statement(rule: Rule, start: number): number {
    const tokens = this.tape.length, oddities = this.oddities.length;
    this.removedMainSnak = undefined;
    const end = super.value(rule, start);
    if (this.removedMainSnak) this.remove(rule, start, tokens, oddities, this.removedMainSnak);
    return end;
  }

  /** A reference, or the snaks of one property. It goes if removals leave it empty. */
  private group(rule: Rule, start: number): number {
    const { removals } = this, tokens = this.tape.length, end = super.value(rule, start);
    if (this.removals > removals && this.tape.length === tokens) this.passedOver = start;
    return end;
  }

  private snak(rule: Rule, start: number, part: string, claims: Rule, groups: Rule): number {
    const tokens = this.snakTokens = this.tape.length, oddities = this.oddities.length;
    this.isSnakSpoilt = this.bytes[start] === BYTE.QUOTE;
    this.earlyMaps.length = 0;
    const end = super.value(rule, start);
    if (!this.isSnakSpoilt) {
      for (const [map, mapStart] of this.earlyMaps) this.takeMap(map, this.refOf(map), mapStart);
      return end;
    }
    const [claim, key] = [claims, groups].map(({ step }) => this.stringText(step)[0]);
    const reason = "its property was deleted";
    const removed: RemovedSnak = { ...pathTo(rule, this), reason, start, end, claim, part, key };
    if (groups === claims) this.removedMainSnak = removed;
    this.remove(rule, start, tokens, oddities, removed);
    return end;
  }

  /** Takes back the tokens and the oddities of the value at `start`, and leaves `cause` in their place. */
  private remove(rule: Rule, start: number, tokens: number, oddities: number, cause: RemovedSnak): void {
    this.oddities.splice(oddities, Infinity, cause);
    this.removals++;
    this.tape.length = tokens;
    this.passedOver = start;
    for (const inner of rule.all()) inner.token = -1;
  }

  /** A map that comes before its id waits for the end of the snak. */
  private labelMap(map: LabelMap, start: number): number {
    if (this.isSnakSpoilt) return this.skipValue(start);
    const ref = this.refOf(map);
    if (ref) return this.takeMap(map, ref, start);
    this.earlyMaps.push([map, start]);
    return this.skipValue(start);
  }

  private takeMap({ rule }: LabelMap, ref: Ref | undefined, start: number): number {
    if (!ref) {
      const end = this.skipValue(start), isEmpty = /^(null|[[{]\s*[\]}])$/.test(textOf(this.bytes, start, end));
      return isEmpty ? end : this.setAside(rule, start, "labels of what is not an item or a property");
    }
    const end = this.labelMaps.read(ref, this, start);
    for (const oddity of this.labelMaps.scanner.oddities) {
      const { path, pattern } = pathTo(rule, this), within = (inner: string): string => inner.slice("$.labels".length);
      this.oddities.push({ ...oddity, path: path + within(oddity.path), pattern: pattern + within(oddity.pattern) });
    }
    return end;
  }

  private refOf({ field, beside: { token } }: LabelMap): Ref | undefined {
    if (token < this.snakTokens) return undefined;
    const { tape } = this, prefix = REF_PREFIXES[MENTION_FIELDS[field]];
    const text = textStart(tape.bytes, token), start = text + prefix.length, end = textEnd(tape, token);
    const code = parseId(tape.bytes, start, end);
    if (code === NOT_AN_ID || prefix && textOf(tape.bytes, text, start) !== prefix) return undefined;
    return { field, code, sortKey: sortKey(tape.bytes, start, end) };
  }
}
