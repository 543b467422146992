/** What the input asks of one entity, before the wiki's state is known. */
import type { Content, Rank, Snak } from "../model.ts";
import type { Node } from "../rdf/graph.ts";

/** In order of precedence. */
export const INSTRUCTIONS = ["New", "Replace", "Delete", "Merge", "Exact"] as const;
export type Instruction = typeof INSTRUCTIONS[number];

export interface ReferenceDraft {
  instruction: "Exact" | "Merge" | "Delete";
  snaks: Snak[];
}

export interface StatementDraft {
  node: Node;
  instruction: Exclude<Instruction, "Exact">;
  property: string;
  /** The id that its IRI stands for. A statement without one is matched by value. */
  id?: string;
  rank?: Rank;
  mainsnak?: Snak;
  qualifiers: Snak[];
  references: ReferenceDraft[];
  /** The IRIs of entities that it refers to and that have no id yet. Its values spell them `<IRI>`. */
  waitsFor: string[];
}

export interface Draft extends Content {
  isReplacing: boolean;
  datatype?: string;
  statements: StatementDraft[];
}
