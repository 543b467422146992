import type { Site } from "../api/site.ts";
import type { EntityType } from "../model.ts";
import type { Graph, Node } from "../rdf/graph.ts";
import type { Vocabulary } from "../rdf/vocabulary.ts";

/** Everything that reading an entity from the graph draws on. */
export interface Context {
  graph: Graph;
  vocabulary: Vocabulary;
  site: Site;
  /** The datatypes of the properties that the input uses and the wiki has. */
  datatypes: Map<string, string>;
  /** The site id for the root of each site that the input links to, where it is known. */
  siteIds: Map<string, string>;
  /** The ids of entities that have an IRI of the user's own: created by this job, or named in a mapping. */
  ids: Map<string, string>;
  /** The entities marked `loader:New`, by IRI. */
  newTypes: Map<string, EntityType>;
  /** What the wiki made of page titles that it was sent, by `rewriteKey`. */
  rewrites: Map<string, string>;
  /** Set for every node that has been accounted for. */
  isRead: Uint8Array;
}

/** Hears what is wrong with the input, and where. */
export interface Findings {
  problem(node: Node, message: string): void;
  /** A triple that has no meaning here. */
  unknown(node: Node, message: string): void;
  warning(node: Node, message: string): void;
}

/** `scope` is a site id or a datatype. */
export function rewriteKey(scope: string, title: string): string {
  return `${scope}:${title}`;
}
