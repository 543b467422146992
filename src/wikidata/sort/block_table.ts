import { UserError } from "../../work/errors.ts";
import { SORT_KEYS } from "../entity_id.ts";
import type { Block } from "./block.ts";
import type { BlockList } from "./merge.ts";
import type { Position } from "./section.ts";

const FIRST_KEY = 0, LAST_KEY = 1, RUN = 2, OFFSET = 3, COMPRESSED = 4, BYTES = 5, WIDTH = 6;
const FIRST_ID = 0, LAST_ID = 1;
/** The table grows by pages, so that it never needs room for a second copy. */
const PAGE_BITS = 12, PAGE_BLOCKS = 1 << PAGE_BITS;

/** With more, a key's rank and a sort key would not fit one double. */
const MAX_KEYS = 2 ** 53 / SORT_KEYS;

/** The blocks of one section, by number. The full dump has a million, so they are rows of numbers, not objects. */
export class BlockTable {
  /** The blocks that hold the section's records now. */
  live: number[] = [];
  private readonly cells: Int32Array[] = [];
  private readonly ids: Float64Array[] = [];
  private size = 0;
  private readonly runs: string[] = [];
  private readonly keys: string[] = [];
  private readonly keyNumbers = new Map<string, number>();
  private keyRanks: number[] = [];

  addRun(path: string, blocks: Block[]): void {
    const run = this.runs.push(path) - 1;
    for (const [firstKey, firstId, lastKey, lastId, ...location] of blocks) {
      const row = this.size % PAGE_BLOCKS;
      if (row === 0) {
        this.cells.push(new Int32Array(WIDTH * PAGE_BLOCKS));
        this.ids.push(new Float64Array(2 * PAGE_BLOCKS));
      }
      this.cells.at(-1)!.set([this.keyNumber(firstKey), this.keyNumber(lastKey), run, ...location], WIDTH * row);
      this.ids.at(-1)!.set([firstId, lastId], 2 * row);
      this.live.push(this.size++);
    }
  }

  /** Takes blocks out of `live`. */
  retire(groups: number[][]): void {
    const isRetired = new Uint8Array(this.size);
    for (const group of groups) for (const block of group) isRetired[block] = 1;
    this.live = this.live.filter((block) => !isRetired[block]);
  }

  /** Orders `live` by first record. `first` and `last` hold from now until a run is added. */
  sort(): void {
    const ranks = new Map(this.keys.toSorted().map((key, rank) => [key, rank]));
    this.keyRanks = this.keys.map((key) => ranks.get(key)!);
    this.live.sort((one, other) => this.first(one) - this.first(other));
  }

  /** A number that orders the block's first record among all others. */
  first(block: number): number {
    return this.keyRanks[this.cell(block, FIRST_KEY)] * SORT_KEYS + this.id(block, FIRST_ID);
  }

  last(block: number): number {
    return this.keyRanks[this.cell(block, LAST_KEY)] * SORT_KEYS + this.id(block, LAST_ID);
  }

  firstPosition(block: number): Position {
    return [this.keys[this.cell(block, FIRST_KEY)], this.id(block, FIRST_ID)];
  }

  bytes(block: number): number {
    return this.cell(block, BYTES);
  }

  run(block: number): string {
    return this.runs[this.cell(block, RUN)];
  }

  list(blocks: number[]): BlockList {
    const list: BlockList = new Map();
    for (const block of blocks) {
      list.getOrInsert(this.run(block), [])
        .push([this.cell(block, OFFSET), this.cell(block, COMPRESSED), this.bytes(block)]);
    }
    return list;
  }

  /** Returns a function to tell of blocks that are done with. It gives the runs that this leaves with none. */
  trackRuns(): (done: number[]) => string[] {
    const left = new Map<string, number>();
    const change = (block: number, by: number): number => {
      const count = (left.get(this.run(block)) ?? 0) + by;
      left.set(this.run(block), count);
      return count;
    };
    for (const block of this.live) change(block, 1);
    return (done) => done.filter((block) => change(block, -1) === 0).map((block) => this.run(block));
  }

  private cell(block: number, column: number): number {
    return this.cells[block >> PAGE_BITS][block % PAGE_BLOCKS * WIDTH + column];
  }

  private id(block: number, column: number): number {
    return this.ids[block >> PAGE_BITS][block % PAGE_BLOCKS * 2 + column];
  }

  private keyNumber(key: string): number {
    if (this.keys.length === MAX_KEYS) throw new UserError(`The input has over ${MAX_KEYS} language or site codes.`);
    return this.keyNumbers.getOrInsertComputed(key, () => this.keys.push(key) - 1);
  }
}
