/** The two kinds of build, which differ in their input and in their declarations of the tables. */
import { MIB } from "../work/units.ts";
import { COPY_MAP_TABLES } from "./copy/schema.ts";
import { CLAIMS_LABELS, MAP_TABLES, type MapTable, type Table, TABLES } from "./schema.ts";
import { datasetName, type EntitySet, MAIN, SET_NAMES, SETS } from "./sets.ts";
import type { Subset } from "./subset/subset.ts";

export type FlavourName = "release" | "source-copy";

export interface Flavour {
  sets: EntitySet[];
  tables: Table[];
  /** Its own form of each of `MAP_TABLES`, in that order. */
  maps: MapTable[];
  maxEntityBytes: number;
}

export const FLAVOURS: Record<FlavourName, Flavour> = {
  // The largest entities in Wikidata are under 10 MB, and the label maps of the copy make them 50 times that.
  "release": { sets: SETS, tables: TABLES, maps: MAP_TABLES, maxEntityBytes: 64 * MIB },
  "source-copy": {
    sets: [MAIN],
    tables: [...COPY_MAP_TABLES, CLAIMS_LABELS],
    maps: COPY_MAP_TABLES,
    maxEntityBytes: 512 * MIB,
  },
};

/** What a job, or a manifest, says about the shape of its result. */
export interface Shape {
  flavour: FlavourName;
  options: { subset?: Subset };
}

/** The flavour, with only those sets and tables that the build was asked for. */
export function flavourOf({ flavour, options: { subset } }: Shape): Flavour {
  const { sets, tables } = FLAVOURS[flavour];
  return {
    ...FLAVOURS[flavour],
    sets: sets.filter((set) => subset?.sets?.includes(SET_NAMES[set]) ?? true),
    tables: tables.filter(({ name }) => subset?.tables?.includes(name) ?? true),
  };
}

export function datasetsOf({ sets, tables }: Flavour): string[] {
  return sets.flatMap((set) => tables.map((table) => datasetName(set, table)));
}
