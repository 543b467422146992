import { grown } from "../../bytes/grown.ts";
import { formatCount } from "../../work/units.ts";
import { tooLarge } from "../model.ts";
import { TextTable } from "./text_table.ts";

/** An IRI, blank node or literal, by its number in a graph. */
export type Node = number;

interface InputFile {
  path: string;
  /** What messages call it. */
  name: string;
  firstTriple: number;
}

const MAX_TRIPLES = 64_000_000, MAX_PREDICATES = 1_000_000;

/**
 * Triples by subject, in a few typed arrays. Terms are spelled as `n3` spells them: a bare IRI, `_:label`, or a literal
 * that starts with a quotation mark.
 */
export class Graph {
  /** In the order of their first triples. */
  readonly subjects: Node[] = [];
  readonly predicates: string[] = [];
  private readonly predicateCodes = new Map<string, number>();
  private readonly terms = new TextTable();
  private readonly files: InputFile[] = [];
  /** Triples count from 1. Those of one subject are chained, from its last back to its first. */
  private size = 0;
  private lastOfSubject: Int32Array = new Int32Array(1024);
  private lineOfSubject: Int32Array = new Int32Array(1024);
  private previous: Int32Array = new Int32Array(1024);
  private predicateOf: Int32Array = new Int32Array(1024);
  private objectOf: Int32Array = new Int32Array(1024);
  private recent = { text: "_:", node: 0 };

  get nodeCount(): number {
    return this.terms.size + 1;
  }

  startFile(path: string, name: string): void {
    this.files.push({ path, name, firstTriple: this.size + 1 });
  }

  add(subjectText: string, predicate: string, objectText: string, line: number): void {
    if (subjectText !== this.recent.text) this.recent = { text: subjectText, node: this.terms.intern(subjectText) };
    const subject = this.recent.node, object = this.terms.intern(objectText), triple = ++this.size;
    this.makeRoom();
    if (this.lastOfSubject[subject] === 0) {
      this.subjects.push(subject);
      this.lineOfSubject[subject] = line;
    }
    this.previous[triple] = this.lastOfSubject[subject];
    this.lastOfSubject[subject] = triple;
    this.predicateOf[triple] = this.predicateCodes.get(predicate) ?? this.addPredicate(predicate);
    this.objectOf[triple] = object;
  }

  /** To be called after the last `add`. A file made from a table may repeat a shared node's triples for each row. */
  dropRepeats(): void {
    for (const subject of this.subjects) {
      const seen = new Set<number>();
      let last = 0;
      for (const triple of this.triplesOf(subject)) {
        const pair = this.predicateOf[triple] * this.nodeCount + this.objectOf[triple];
        if (seen.size === seen.add(pair).size) continue;
        this.previous[triple] = last;
        last = triple;
      }
      this.lastOfSubject[subject] = last;
    }
  }

  text(node: Node): string {
    return this.terms.text(node);
  }

  isSubject(node: Node): boolean {
    return this.lastOfSubject[node] !== 0;
  }

  /** The objects of each predicate, in the order of the input. */
  describe(subject: Node): Map<string, Node[]> {
    const fields = new Map<string, Node[]>();
    for (const triple of this.triplesOf(subject)) {
      const predicate = this.predicates[this.predicateOf[triple]], objects = fields.get(predicate);
      if (objects) objects.push(this.objectOf[triple]);
      else fields.set(predicate, [this.objectOf[triple]]);
    }
    return fields;
  }

  objects(subject: Node, predicate: string): Node[] {
    const code = this.predicateCodes.get(predicate), objects: Node[] = [];
    for (let triple = this.lastOfSubject[subject]; triple !== 0; triple = this.previous[triple]) {
      if (this.predicateOf[triple] === code) objects.push(this.objectOf[triple]);
    }
    return objects;
  }

  /** The first file that says anything of `subject`, or the first that relates it to the term `object`. */
  fileOf(subject: Node, object?: string): InputFile {
    let first = 1;
    for (let triple = this.lastOfSubject[subject]; triple !== 0; triple = this.previous[triple]) {
      if (object === undefined || this.text(this.objectOf[triple]) === object) first = triple;
    }
    return this.files.findLast(({ firstTriple }) => firstTriple <= first)!;
  }

  /** "mills.ttl:12", where the subject is first described. */
  placeOf(subject: Node): string {
    return `${this.fileOf(subject).name}:${this.lineOfSubject[subject]}`;
  }

  private triplesOf(subject: Node): number[] {
    const triples: number[] = [];
    for (let triple = this.lastOfSubject[subject]; triple !== 0; triple = this.previous[triple]) triples.push(triple);
    return triples.reverse();
  }

  private addPredicate(slice: string): number {
    if (this.predicates.length === MAX_PREDICATES) throw tooLarge(`${formatCount(MAX_PREDICATES)} predicates`);
    // A copy, so that the piece of input behind the slice can go.
    const predicate = structuredClone(slice);
    this.predicateCodes.set(predicate, this.predicates.length);
    return this.predicates.push(predicate) - 1;
  }

  private makeRoom(): void {
    if (this.size > MAX_TRIPLES) throw tooLarge(`${formatCount(MAX_TRIPLES)} triples`);
    if (this.terms.size >= this.lastOfSubject.length) {
      this.lastOfSubject = grown(this.lastOfSubject);
      this.lineOfSubject = grown(this.lineOfSubject);
    }
    if (this.size >= this.previous.length) {
      this.previous = grown(this.previous);
      this.predicateOf = grown(this.predicateOf);
      this.objectOf = grown(this.objectOf);
    }
  }
}
