import { Invalid } from "../model.ts";
import { isIri } from "../rdf/term.ts";
import type { Context } from "./context.ts";

const ID_SHAPES: Record<string, RegExp | undefined> = {
  "item": /^Q\d+$/,
  "property": /^P\d+$/,
  "lexeme": /^L\d+$/,
  "form": /^L\d+-F\d+$/,
  "sense": /^L\d+-S\d+$/,
  "entity-schema": /^E\d+$/,
};

export function isIdOf(type: string, id: string): boolean {
  return ID_SHAPES[type]?.test(id) ?? true;
}

export function withArticle(type: string): string {
  return `${/^[aeiou]/.test(type) ? "an" : "a"} ${type}`;
}

/** Stands in for the id of an entity that is still to be created. */
export function placeholder(iri: string): string {
  return `<${iri}>`;
}

/** The id of the entity that `term` names. For one that has none yet, notes its IRI in `waitsFor`. */
export function resolveEntity(context: Context, term: string, type: string, waitsFor: string[]): string {
  const { vocabulary, ids, newTypes } = context;
  const id = vocabulary.entityId(term) ?? ids.get(term), newType = newTypes.get(term);
  if (id !== undefined && isIdOf(type, id)) return id;
  if (id === undefined && newType === type) {
    waitsFor.push(term);
    return placeholder(term);
  }
  const shown = vocabulary.show(term);
  if (id !== undefined || newType || !isIri(term)) throw new Invalid(`It takes ${withArticle(type)}, not ${shown}.`);
  throw new Invalid(
    vocabulary.foreignness(term) ??
      `${shown} is neither ${withArticle(type)} of this wiki nor marked loader:New. ` +
        "If an earlier load created it, give that load's mapping as a further input file.",
  );
}
