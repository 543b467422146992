import { lowerBound } from "../../../bytes/sorted.ts";
import type { Digest } from "./digests.ts";

const UNSEEN = 0, SAME = 1, DIFFERENT = 2;

/** The tables' entities, and how each compares with the input's: 21 bytes an entity. */
export class Tally {
  size = 0;
  private readonly ids: Float64Array;
  private readonly contents: Int32Array;
  /** Of the copy in the input that decides. */
  private readonly revisions: Float64Array;
  private readonly states: Uint8Array;

  constructor(entities: number) {
    this.ids = new Float64Array(entities);
    this.contents = new Int32Array(entities);
    this.revisions = new Float64Array(entities).fill(-Infinity);
    this.states = new Uint8Array(entities);
  }

  /** Adds an entity of the tables. Their ids ascend. */
  expect({ id, content }: Digest): void {
    this.ids[this.size] = id;
    this.contents[this.size++] = content;
  }

  /** Takes an entity of the input. Of those with one id, the highest revision decides, or else the last. */
  meet({ id, revision, content }: Digest): "same" | "different" | "absent" | "superseded" {
    const at = lowerBound(this.ids, id);
    if (this.ids[at] !== id) return "absent";
    if (revision < this.revisions[at]) return "superseded";
    this.revisions[at] = revision;
    this.states[at] = content === this.contents[at] ? SAME : DIFFERENT;
    return this.states[at] === SAME ? "same" : "different";
  }

  unseen(): Iterable<number> {
    return this.idsIn(UNSEEN);
  }

  differing(): Iterable<number> {
    return this.idsIn(DIFFERENT);
  }

  private *idsIn(state: number): Generator<number> {
    for (let i = 0; i < this.size; i++) if (this.states[i] === state) yield this.ids[i];
  }
}
