import { Invalid } from "../model.ts";
import type { Node } from "../rdf/graph.ts";
import { asLiteral, isIri, type Literal } from "../rdf/term.ts";
import { LOADER, type Role, TYPE, WIKIBASE } from "../rdf/vocabulary.ts";
import type { Context, Findings } from "./context.ts";
import { type Instruction, INSTRUCTIONS } from "./draft.ts";

const NONE: Node[] = [];

/** The triples of one subject. Readers take what they know, and `finish` reports the rest, so that none is dropped. */
export class Description {
  private readonly fields: Map<string, Node[]>;
  private classes: string[];

  constructor(readonly context: Context, readonly findings: Findings, readonly node: Node) {
    context.isRead[node] = 1;
    this.fields = context.graph.describe(node);
    this.classes = this.take(TYPE).map((type) => context.graph.text(type));
  }

  open(node: Node): Description {
    return new Description(this.context, this.findings, node);
  }

  take(predicate: string): Node[] {
    const objects = this.fields.get(predicate);
    if (objects) this.fields.delete(predicate);
    return objects ?? NONE;
  }

  /** The objects of the wiki's predicates of one role, by property id. */
  takeRole(role: Role): Map<string, Node[]> {
    const found = new Map<string, Node[]>();
    for (const predicate of this.fields.keys()) {
      const use = this.context.vocabulary.propertyUse(predicate);
      if (use?.role === role) found.set(use.property, this.take(predicate));
    }
    return found;
  }

  /** The properties that a `wdno:` class says have no value. */
  takeNoValues(): string[] {
    const { vocabulary } = this.context;
    const classes = this.takeClasses((type) => vocabulary.propertyUse(type)?.role === "wdno");
    return classes.map((type) => vocabulary.propertyUse(type)!.property);
  }

  takeClasses(isWanted: (type: string) => boolean): string[] {
    const taken = this.classes.filter(isWanted);
    if (taken.length > 0) this.classes = this.classes.filter((type) => !isWanted(type));
    return taken;
  }

  takeInstruction(): Instruction | undefined {
    const named = this.takeClasses((type) => type.startsWith(LOADER)).map((type) => type.slice(LOADER.length));
    for (const name of named) {
      if (INSTRUCTIONS.includes(name as Instruction)) continue;
      this.problem(`${this.show(LOADER + name)} is no instruction. Use ${INSTRUCTIONS.join(", ")}.`);
    }
    return INSTRUCTIONS.find((instruction) => named.includes(instruction));
  }

  /** The one object of a predicate, if it has any. */
  term(predicate: string): string | undefined {
    const terms = this.take(predicate).map((object) => this.context.graph.text(object));
    if (terms.length <= 1) return terms[0];
    throw new Invalid(
      `${this.show(predicate)} takes one value, but has ${this.show(terms[0])} and ${this.show(terms[1])}.`,
    );
  }

  literal(predicate: string): Literal | undefined {
    const term = this.term(predicate), literal = term === undefined ? undefined : asLiteral(term);
    if (term === undefined || literal) return literal;
    throw new Invalid(`${this.show(predicate)} takes a literal, not ${this.show(term)}.`);
  }

  iri(predicate: string): string | undefined {
    const term = this.term(predicate);
    if (term === undefined || isIri(term)) return term;
    throw new Invalid(`${this.show(predicate)} takes an IRI, not ${this.show(term)}.`);
  }

  show(term: string): string {
    return this.context.vocabulary.show(term);
  }

  problem(message: string): void {
    this.findings.problem(this.node, message);
  }

  /** Reports what `read` finds invalid, and goes on, so that one run lists every problem. */
  attempt<Result>(read: () => Result, heading = ""): Result | undefined {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof Invalid)) throw error;
      this.problem(heading + error.message);
    }
  }

  /** Accounts for nodes without reading them, and for the values and references that hang from them. */
  skip(nodes: Iterable<Node>): void {
    const { graph, isRead } = this.context;
    for (const stack = [...nodes]; stack.length > 0;) {
      const node = stack.pop()!;
      if (isRead[node]) continue;
      isRead[node] = 1;
      for (const objects of graph.describe(node).values()) for (const object of objects) stack.push(object);
    }
  }

  skipRest(): void {
    for (const objects of this.fields.values()) this.skip(objects);
  }

  /** `what` is "an item", say, and `ownClasses` the local names of the `wikibase:` classes that suit it. */
  finish(what: string, ownClasses: string[]): void {
    const isOwn = (type: string): boolean =>
      type.startsWith(WIKIBASE) && ownClasses.includes(type.slice(WIKIBASE.length));
    const report = (iri: string, message: string): void => {
      const foreign = this.context.vocabulary.foreignness(iri);
      if (foreign) this.problem(foreign);
      else this.findings.unknown(this.node, message);
    };
    for (const type of this.classes) {
      if (!isOwn(type)) report(type, `The class ${this.show(type)} means nothing on ${what}.`);
    }
    for (const predicate of this.fields.keys()) report(predicate, `${this.show(predicate)} means nothing on ${what}.`);
    this.skipRest();
  }
}
