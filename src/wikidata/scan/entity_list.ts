import { grown } from "../../bytes/grown.ts";
import { ID_LETTERS, letterOf, numberOf } from "../entity_id.ts";
import type { EntitySet } from "../sets.ts";

const KEY_HIGH = 0, KEY_LOW = 1, SET = 2, FIRST_RECORD = 3, RECORDS_END = 4, WIDTH = 5;
const LOW_KEYS = 2 ** 30;

/** The entities of a chunk, in the order of the input. It may have millions, so they are rows of numbers. */
export class EntityList {
  length = 0;
  /** The greatest number after each of `ID_LETTERS`. */
  readonly highestIds: number[] = Array.from(ID_LETTERS, () => 0);
  private cells: Int32Array = new Int32Array(WIDTH << 8);

  /** The last two arguments bound its stretch of `Scanner.records`. */
  add(code: number, sortKey: number, set: EntitySet, firstRecord: number, recordsEnd: number): void {
    const at = WIDTH * this.length++, cells = at === this.cells.length ? this.cells = grown(this.cells) : this.cells;
    cells[at + KEY_HIGH] = Math.floor(sortKey / LOW_KEYS);
    cells[at + KEY_LOW] = sortKey & LOW_KEYS - 1;
    cells[at + SET] = set;
    cells[at + FIRST_RECORD] = firstRecord;
    cells[at + RECORDS_END] = recordsEnd;
    this.highestIds[letterOf(code)] = Math.max(this.highestIds[letterOf(code)], numberOf(code));
  }

  clear(): void {
    this.length = 0;
    this.highestIds.fill(0);
  }

  sortKey(index: number): number {
    return this.cells[WIDTH * index + KEY_HIGH] * LOW_KEYS + this.cells[WIDTH * index + KEY_LOW];
  }

  set(index: number): EntitySet {
    return this.cells[WIDTH * index + SET] as EntitySet;
  }

  firstRecord(index: number): number {
    return this.cells[WIDTH * index + FIRST_RECORD];
  }

  recordsEnd(index: number): number {
    return this.cells[WIDTH * index + RECORDS_END];
  }
}
