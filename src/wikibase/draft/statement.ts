import { Invalid, type Rank } from "../model.ts";
import { PROV, WIKIBASE } from "../rdf/vocabulary.ts";
import type { Description } from "./description.ts";
import type { ReferenceDraft, StatementDraft } from "./draft.ts";
import { datatypeOf, noValueSnaks, readSnaks } from "./snaks.ts";

const RANK = `${WIKIBASE}rank`, DERIVED_FROM = `${PROV}wasDerivedFrom`;
const RANKS = new Map<string, Rank>([
  [`${WIKIBASE}PreferredRank`, "preferred"],
  [`${WIKIBASE}NormalRank`, "normal"],
  [`${WIKIBASE}DeprecatedRank`, "deprecated"],
]);

/** Reads the statement that hangs from `p:property`. One of a new entity has no id, whatever its IRI. */
export function readStatement(statement: Description, property: string, isOfNewEntity: boolean): StatementDraft {
  const { node, context: { graph, vocabulary } } = statement, iri = graph.text(node);
  const instruction = statement.takeInstruction() ?? "Merge";
  if (instruction === "Exact") throw new Invalid("loader:Exact is for references. On a statement, use loader:Replace.");
  const isNew = isOfNewEntity || instruction === "New", id = isNew ? undefined : vocabulary.statementId(iri);
  if (!id && (instruction === "Delete" || !isNew && instruction === "Replace")) {
    throw new Invalid(`loader:${instruction} needs the wds: IRI of a statement of an existing entity.`);
  }
  const foreign = isNew || id ? undefined : vocabulary.foreignness(iri);
  if (foreign) throw new Invalid(foreign);

  const draft: StatementDraft = { node, instruction, property, id, qualifiers: [], references: [], waitsFor: [] };
  if (instruction === "Delete") {
    statement.skipRest();
    return draft;
  }
  datatypeOf(statement, property);
  draft.rank = statement.attempt(() => readRank(statement));
  const values = readSnaks(statement, "ps", draft.waitsFor),
    noValues = noValueSnaks(statement, statement.takeNoValues());
  const stray = values.find((snak) => snak.property !== property);
  if (stray) statement.problem(`It hangs from p:${property}, but its value is for ${stray.property}.`);
  else if (values.length > 1) statement.problem(`It has ${values.length} values. Give each a statement of its own.`);
  else draft.mainsnak = values[0] ?? noValues.find((snak) => snak.property === property);
  draft.qualifiers = readSnaks(statement, "pq", draft.waitsFor).concat(
    noValues.filter((snak) => snak !== draft.mainsnak),
  );
  for (const source of statement.take(DERIVED_FROM)) {
    if (graph.isSubject(source)) {
      draft.references.push(readReference(statement.open(source), draft.waitsFor));
    } else {
      const shown = statement.show(graph.text(source));
      statement.problem(`The input says nothing of its reference ${shown}. Give it pr: values.`);
    }
  }
  statement.finish("a statement", ["Statement", "BestRank"]);
  return draft;
}

function readRank(statement: Description): Rank | undefined {
  const iri = statement.iri(RANK);
  if (iri === undefined || RANKS.has(iri)) return RANKS.get(iri ?? "");
  throw new Invalid(`${statement.show(iri)} is no rank. Use wikibase:PreferredRank, NormalRank or DeprecatedRank.`);
}

function readReference(reference: Description, waitsFor: string[]): ReferenceDraft {
  const instruction = reference.takeInstruction();
  if (instruction === "Replace") reference.problem("A reference cannot be replaced. Delete it, and add another.");
  const snaks = readSnaks(reference, "pr", waitsFor).concat(noValueSnaks(reference, reference.takeNoValues()));
  reference.finish("a reference", ["Reference"]);
  // The wiki keeps one of two equal references, so to add one is to make sure that it is there.
  return { instruction: instruction === "Merge" || instruction === "Delete" ? instruction : "Exact", snaks };
}
