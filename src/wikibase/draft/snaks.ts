import { formatCount } from "../../work/units.ts";
import { type DataValue, Invalid, type Snak } from "../model.ts";
import type { Node } from "../rdf/graph.ts";
import { asLiteral, isBlank, isIri } from "../rdf/term.ts";
import { exactKey, missingFrom } from "../values/key.ts";
import type { Description } from "./description.ts";
import { FULL_TYPES } from "./full_value.ts";
import { readSimpleValue } from "./simple_value.ts";

/** Main values, qualifiers and the snaks of references differ only in their prefixes. */
type Place = "ps" | "pq" | "pr";

/** Of one property in one statement or reference. Each simple value is looked for among them. */
const MAX_FULL_VALUES = 1000;

/** The snaks that `holder` has in one place, but for those without a value, which are classes. */
export function readSnaks(holder: Description, place: Place, waitsFor: string[]): Snak[] {
  const simple = holder.takeRole(place), full = holder.takeRole(`${place}v`), snaks: Snak[] = [];
  for (const derived of holder.takeRole(`${place}n`).values()) holder.skip(derived);
  for (const property of new Set([...simple.keys(), ...full.keys()])) {
    const simpleNodes = simple.get(property) ?? [], fullNodes = full.get(property) ?? [];
    const read = holder.attempt(
      () => readProperty(holder, place, property, simpleNodes, fullNodes, waitsFor),
      `${place}${simple.has(property) ? "" : "v"}:${property}: `,
    );
    if (!read) holder.skip([...simpleNodes, ...fullNodes]);
    for (const snak of read ?? []) snaks.push(snak);
  }
  return snaks.length > 1 ? missingFrom([], snaks, exactKey) : snaks;
}

export function noValueSnaks(holder: Description, properties: string[]): Snak[] {
  return properties.flatMap((property) =>
    holder.attempt((): Snak => ({ snaktype: "novalue", property, datatype: datatypeOf(holder, property) })) ?? []
  );
}

export function datatypeOf({ context }: Description, property: string): string {
  const datatype = context.datatypes.get(property);
  if (!datatype) throw new Invalid(`The wiki has no property ${property}.`);
  return datatype;
}

function readProperty(
  holder: Description,
  place: Place,
  property: string,
  simple: Node[],
  full: Node[],
  waitsFor: string[],
): Snak[] {
  const { context, context: { graph } } = holder;
  const datatype = datatypeOf(holder, property), type = context.site.valueTypes.get(datatype) ?? "";
  const fullType = FULL_TYPES[type], values: DataValue[] = [];
  const isKnown = (node: Node): boolean => !isUnknownValue(graph.text(node)) || graph.isSubject(node);
  if (full.length > MAX_FULL_VALUES) {
    throw new Invalid(`It has over ${formatCount(MAX_FULL_VALUES)} full values. Spread them over several statements.`);
  }

  for (const node of full.filter(isKnown)) {
    if (!fullType) throw new Invalid(`Its datatype is ${datatype}, which takes a simple value after ${place}:.`);
    if (!graph.isSubject(node)) {
      throw new Invalid(
        `${holder.show(graph.text(node))} must be a node with the fields of a wikibase:${fullType.classes[0]}.`,
      );
    }
    const description = holder.open(node);
    try {
      values.push({ type, value: fullType.read(description, waitsFor) } as DataValue);
    } finally {
      description.skipRest();
    }
    description.finish(`a ${datatype} value`, fullType.classes);
  }
  for (const term of simple.filter(isKnown).map((node) => graph.text(node))) {
    const literal = asLiteral(term);
    if (!fullType) values.push(readSimpleValue(context, term, datatype, waitsFor));
    else if (values.length === 0) {
      throw new Invalid(
        `Its datatype is ${datatype}, and ${holder.show(term)} does not say the ${fullType.lacks}. ` +
          `Give a wikibase:${fullType.classes[0]} after ${place}v:${property}.`,
      );
    } else if (!literal || !values.some(({ value }) => fullType.isRepeatedBy(value, literal))) {
      throw new Invalid(
        `${holder.show(term)} disagrees with the node after ${place}v:${property}. Correct or remove one.`,
      );
    }
  }

  const snaks = values.map((datavalue): Snak => ({ snaktype: "value", property, datatype, datavalue }));
  if (!simple.every(isKnown) || !full.every(isKnown)) snaks.push({ snaktype: "somevalue", property, datatype });
  return snaks;
}

/** Query services give the blank node of an unknown value an IRI. */
export function isUnknownValue(term: string): boolean {
  return isBlank(term) || isIri(term) && term.includes("/.well-known/genid/");
}
