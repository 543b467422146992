import { emptyEntity, Invalid } from "../model.ts";
import type { Node } from "../rdf/graph.ts";
import { asLiteral, quote } from "../rdf/term.ts";
import { MAPPED_TO, RDFS, SAME_AS, SCHEMA, SKOS, WIKIBASE } from "../rdf/vocabulary.ts";
import { storedTerm } from "../values/text.ts";
import type { Context, Findings } from "./context.ts";
import { Description } from "./description.ts";
import type { Draft } from "./draft.ts";
import { withArticle } from "./entity_value.ts";
import type { Subject } from "./inventory.ts";
import { readSitelink } from "./sitelink.ts";
import { isUnknownValue } from "./snaks.ts";
import { readStatement } from "./statement.ts";

const LABELS = [`${SCHEMA}name`, `${RDFS}label`, `${SKOS}prefLabel`];

/** What exports derive from an entity, and what `takeInventory` has read already. */
const ACCOUNTED_FOR = [
  ..."statements sitelinks identifiers timestamp".split(" ").map((name) => WIKIBASE + name),
  ...["directClaim", "statementValue", "qualifierValue", "referenceValue"]
    .flatMap((name) => [WIKIBASE + name, `${WIKIBASE}${name}Normalized`]),
  ..."claim statementProperty qualifier reference novalue".split(" ").map((name) => WIKIBASE + name),
  `${SCHEMA}version`,
  `${SCHEMA}dateModified`,
  MAPPED_TO,
  SAME_AS,
];

/** Reads as much as is valid, and tells `findings` of the rest. */
export function readDraft(context: Context, subject: Subject, findings: Findings): Draft {
  const entity = new Description(context, findings, subject.node), instruction = entity.takeInstruction();
  if (instruction === "Delete" || instruction === "Exact") {
    entity.problem(`loader:${instruction} does not apply to ${withArticle(subject.type)}. Use New, Merge or Replace.`);
  }
  const draft: Draft = { ...emptyEntity(), statements: [], isReplacing: instruction === "Replace" };
  for (const predicate of LABELS) readSingleTerms(entity, predicate, "labels", draft);
  readSingleTerms(entity, `${SCHEMA}description`, "descriptions", draft);
  for (const [language, terms] of Map.groupBy(readTerms(entity, `${SKOS}altLabel`), ([language]) => language)) {
    draft.aliases.set(language, [...new Set(terms.map(([, text]) => text))]);
  }
  if (subject.type === "property") draft.datatype = entity.attempt(() => readDatatype(entity, subject.isNew));

  const statements = entity.takeRole("p");
  for (const [property, nodes] of statements) {
    for (const node of nodes) readStatementInto(draft, entity, property, node, subject.isNew);
  }
  checkShortcuts(entity, statements);
  for (const node of subject.articles) {
    const article = entity.open(node), [site, sitelink] = article.attempt(() => readSitelink(article)) ?? [];
    if (!site || !sitelink) continue;
    if (subject.type === "property") article.problem("A property cannot have sitelinks.");
    else if (draft.sitelinks.has(site)) article.problem(`The item has a second sitelink to ${site}. Keep one.`);
    else draft.sitelinks.set(site, sitelink);
  }
  for (const predicate of ACCOUNTED_FOR) entity.take(predicate);
  entity.finish(withArticle(subject.type), [subject.type === "item" ? "Item" : "Property"]);
  return draft;
}

function readTerms(entity: Description, predicate: string): [language: string, text: string][] {
  return entity.take(predicate).flatMap((node) => {
    const term = entity.context.graph.text(node), { text = "", language } = asLiteral(term) ?? {};
    if (language && storedTerm(text)) return [[language, storedTerm(text)]];
    entity.problem(`${entity.show(predicate)} takes some text with a language tag, not ${entity.show(term)}.`);
    return [];
  });
}

function readSingleTerms(entity: Description, predicate: string, kind: "labels" | "descriptions", draft: Draft): void {
  for (const [language, text] of readTerms(entity, predicate)) {
    const other = draft[kind].get(language) ?? text;
    if (other === text) draft[kind].set(language, text);
    else entity.problem(`It has two ${kind} in ${language}, ${quote(other)} and ${quote(text)}. Keep one.`);
  }
}

function readDatatype(entity: Description, isNew: boolean): string | undefined {
  const iri = entity.iri(`${WIKIBASE}propertyType`);
  if (iri === undefined && !isNew) return undefined;
  const iriOf = (datatype: string): string =>
    WIKIBASE + datatype.replace(/(?:^|-)(.)/g, (_, first: string) => first.toUpperCase());
  const datatypes = [...entity.context.site.valueTypes.keys()], found = datatypes.find((name) => iriOf(name) === iri);
  if (found) return found;
  throw new Invalid(
    `Its wikibase:propertyType must be one of ${datatypes.map((name) => entity.show(iriOf(name))).join(", ")}.`,
  );
}

function readStatementInto(draft: Draft, entity: Description, property: string, node: Node, isNew: boolean): void {
  const { graph, vocabulary } = entity.context;
  if (!graph.isSubject(node)) {
    const shown = entity.show(graph.text(node));
    entity.problem(
      vocabulary.statementId(graph.text(node))
        ? `The input says nothing of its statement ${shown}. Describe it, or at least type it wikibase:Statement.`
        : `p:${property} must lead to a statement, not to ${shown}. Write p:${property} [ ps:${property} VALUE ].`,
    );
    return;
  }
  const statement = entity.open(node), read = statement.attempt(() => readStatement(statement, property, isNew));
  if (read) draft.statements.push(read);
  else statement.skipRest();
}

/** `wdt:` values and `wdno:` classes on an entity only repeat its statements. One that does not would be lost. */
function checkShortcuts(entity: Description, statements: Map<string, Node[]>): void {
  const { graph, vocabulary } = entity.context, shortcuts = entity.takeRole("wdt");
  entity.takeRole("wdtn");
  for (const property of new Set([...shortcuts.keys(), ...entity.takeNoValues()])) {
    const nodes = statements.get(property);
    if (!nodes) {
      entity.problem(
        `${property} is given only as a shortcut (wdt: or wdno:). Write p:${property} [ ps:${property} VALUE ].`,
      );
      continue;
    }
    const predicate = `${vocabulary.base}prop/statement/${property}`;
    const values = new Set(nodes.flatMap((node) => graph.objects(node, predicate)));
    for (const value of shortcuts.get(property) ?? []) {
      if (values.has(value) || isUnknownValue(graph.text(value))) continue;
      const shown = entity.show(graph.text(value));
      entity.findings.warning(
        entity.node,
        `wdt:${property} ${shown} repeats no ps: value. Only statements are loaded.`,
      );
    }
  }
}
