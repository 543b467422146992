import { type Bitmap, hasBit } from "../../bytes/bitmap.ts";
import { addCount, addCounts, type Counts } from "../counts.ts";
import { flagsAt, languageFlag, lineageAt, OUTSIDE, rowsAt } from "../entity_header.ts";
import { FIRST_ITEM_KEY } from "../entity_id.ts";
import { ENTITIES, MAP_TABLES } from "../schema.ts";
import { datasetName, SETS } from "../sets.ts";
import { loaded, type Merge } from "../sort/merge.ts";
import { serialOf, setOf } from "../sort/source.ts";
import { chooseEntities, type EntityRecord } from "./repeats.ts";

/** How many items have a row in any language, in `en`, in `mul`, and in `mul` but not in `en`. */
export type Coverage = Record<"any" | "en" | "mul" | "mulOnly", number>;

export interface Tally {
  /** By fate: `kept`, `repeated` or `outside`. */
  entities: Counts;
  /** By dataset, the rows that were scanned for entities that are not kept. */
  leftOutRows: Counts;
  /** By dataset. */
  coverage: Record<string, Coverage>;
}

export function emptyTally(): Tally {
  return { entities: {}, leftOutRows: {}, coverage: {} };
}

export function addTally(tally: Tally, more: Tally): void {
  addCounts(tally.entities, more.entities);
  addCounts(tally.leftOutRows, more.leftOutRows);
  for (const [dataset, coverage] of Object.entries(more.coverage)) addCounts(coverageOf(tally, dataset), coverage);
}

function coverageOf(tally: Tally, dataset: string): Coverage {
  return tally.coverage[dataset] ??= { any: 0, en: 0, mul: 0, mulOnly: 0 };
}

const DATASETS = SETS.map((set) => [...MAP_TABLES, ENTITIES].map((table) => datasetName(set, table)));
const TERM_TABLES = MAP_TABLES.flatMap(({ keyedBy }, table) => keyedBy === "language" ? [table] : []);

/** Decides, from the records of one range of the `entities` section, which entities are built, and counts them. */
export class Census {
  readonly tally = emptyTally();
  /** By serial: those that lost to another with their id, and those outside the subset. */
  readonly dropped: number[] = [];
  readonly outside: number[] = [];

  /** With `classes`, an entity must be an instance of one of them. */
  constructor(readonly entitiesBefore: Float64Array, readonly classes: Bitmap | undefined) {}

  take(merge: Merge, keep: (entity: EntityRecord) => void): void {
    chooseEntities(merge, (entity) => {
      if (!this.isInside(entity)) return this.leaveOut(entity, "outside", this.outside);
      addCount(this.tally.entities, "kept", 1);
      if (entity.id >= FIRST_ITEM_KEY) this.countCoverage(entity);
      keep(entity);
    }, (lost) => this.leaveOut(lost, "repeated", this.dropped));
  }

  private isInside({ start }: EntityRecord): boolean {
    const { classes } = this;
    if (flagsAt(loaded.view, start) & OUTSIDE) return false;
    return !classes || lineageAt(loaded.view, start).classes.some((number) => hasBit(classes, number));
  }

  private leaveOut({ source, start }: EntityRecord, fate: string, serials: number[]): void {
    const { entities, leftOutRows } = this.tally, datasets = DATASETS[setOf(source)];
    addCount(entities, fate, 1);
    addCount(leftOutRows, datasets[MAP_TABLES.length], 1);
    const rows = MAP_TABLES.map((_, table) => rowsAt(loaded.view, start, table));
    rows.forEach((count, table) => addCount(leftOutRows, datasets[table], count));
    // Most entities outside a subset have no other record that would need the mark.
    if (fate === "repeated" || rows.some((count) => count > 0)) serials.push(serialOf(source, this.entitiesBefore));
  }

  private countCoverage({ source, start }: EntityRecord): void {
    const flags = flagsAt(loaded.view, start);
    for (const table of TERM_TABLES) {
      if (rowsAt(loaded.view, start, table) === 0) continue;
      const coverage = coverageOf(this.tally, DATASETS[setOf(source)][table]);
      const hasEn = (flags & languageFlag(table, false)) !== 0, hasMul = (flags & languageFlag(table, true)) !== 0;
      coverage.any++;
      coverage.en += +hasEn;
      coverage.mul += +hasMul;
      coverage.mulOnly += +(hasMul && !hasEn);
    }
  }
}
