/** A first look at the graph: which subjects are work, and what must be asked of the wiki before reading them. */
import { formatCount } from "../../work/units.ts";
import { type EntityType, tooLarge } from "../model.ts";
import type { Graph, Node } from "../rdf/graph.ts";
import { isIri } from "../rdf/term.ts";
import {
  LOADER,
  MAPPED_TO,
  NEW,
  ONTOLEX,
  OWL,
  SAME_AS,
  SCHEMA,
  TYPE,
  type Vocabulary,
  WIKIBASE,
} from "../rdf/vocabulary.ts";
import type { Context, Findings } from "./context.ts";

export interface Subject {
  node: Node;
  iri: string;
  type: EntityType;
  isNew: boolean;
  /** The sitelinks that point at it. */
  articles: Node[];
}

export interface Inventory {
  subjects: Subject[];
  properties: Set<string>;
  siteRoots: Set<string>;
  /** Subjects and objects of `loader:mappedTo`. */
  mappings: [Node, Node][];
  /** Subjects and objects of `owl:sameAs`. */
  redirects: [Node, Node][];
}

const MAX_ENTITIES = 1_000_000;

const ABOUT = `${SCHEMA}about`;
const ITEM = `${WIKIBASE}Item`, PROPERTY = `${WIKIBASE}Property`, ARTICLE = `${SCHEMA}Article`;

const LEXICAL = [
  ...["LexicalEntry", "Form", "LexicalSense"].map((name) => ONTOLEX + name),
  ...["Lexeme", "Form", "Sense"].map((name) => WIKIBASE + name),
];
/** Exports describe themselves and their vocabulary, and a file may hold its own configuration. */
const NOT_WORK = [`${SCHEMA}Dataset`, `${LOADER}Configuration`, `${WIKIBASE}Dump`];
const NOT_WORK_PREDICATES = [TYPE, MAPPED_TO, SAME_AS, `${WIKIBASE}wikiGroup`];

export function takeInventory(graph: Graph, vocabulary: Vocabulary): Inventory {
  const found: Inventory = { subjects: [], properties: new Set(), siteRoots: new Set(), mappings: [], redirects: [] };
  const classes = new Set<string>(), articles: [Node, Node][] = [];
  for (const node of graph.subjects) {
    const types = typesOf(graph, node);
    for (const type of types) classes.add(type);
    if (types.includes(ITEM) || types.includes(PROPERTY)) {
      if (found.subjects.length === MAX_ENTITIES) throw tooLarge(`${formatCount(MAX_ENTITIES)} entities`);
      const type = types.includes(ITEM) ? "item" : "property";
      found.subjects.push({ node, iri: graph.text(node), type, isNew: types.includes(NEW), articles: [] });
    } else if (types.includes(ARTICLE)) {
      for (const about of graph.objects(node, ABOUT)) articles.push([about, node]);
      for (const root of graph.objects(node, `${SCHEMA}isPartOf`)) found.siteRoots.add(graph.text(root));
    }
    for (const target of graph.objects(node, MAPPED_TO)) found.mappings.push([node, target]);
    for (const target of graph.objects(node, SAME_AS)) found.redirects.push([node, target]);
  }
  const articlesOf = Map.groupBy(articles, ([about]) => about);
  for (const subject of found.subjects) {
    subject.articles = articlesOf.get(subject.node)?.map(([, article]) => article) ?? [];
  }
  for (const iri of [...graph.predicates, ...classes]) {
    const use = isIri(iri) ? vocabulary.propertyUse(iri) : undefined;
    if (use) found.properties.add(use.property);
  }
  return found;
}

/** Once every entity has been read, reports the subjects that none of them led to. */
export function reportStrays({ graph, isRead }: Context, findings: Findings): void {
  for (const node of graph.subjects) {
    if (isRead[node]) continue;
    const types = typesOf(graph, node);
    if (types.some((type) => NOT_WORK.includes(type) || type.startsWith(OWL))) continue;
    if (types.length === 0 && graph.describe(node).keys().every((name) => NOT_WORK_PREDICATES.includes(name))) continue;
    if (types.some((type) => LEXICAL.includes(type))) {
      findings.problem(node, "Lexemes, with their forms and senses, are not supported. Remove them from the input.");
    } else findings.unknown(node, "It is not typed wikibase:Item or wikibase:Property, and is no part of one that is.");
  }
}

function typesOf(graph: Graph, node: Node): string[] {
  return graph.objects(node, TYPE).map((type) => graph.text(type));
}
