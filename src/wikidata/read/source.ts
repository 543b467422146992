/** What there is to read: the files of a build, of the published repos, or of a downloaded copy of those. */
import { ParquetFile } from "../../parquet/read/parquet_file.ts";
import type { RandomFile } from "../../parquet/read/random_file.ts";
import { schemaDifference } from "../../parquet/read/schema_check.ts";
import { UserError } from "../../work/errors.ts";
import { type FlavourName, FLAVOURS } from "../flavour.ts";
import type { Manifest } from "../manifest.ts";
import { CLAIMS, ENTITIES, LINKS, type Table } from "../schema.ts";
import { datasetName, type EntitySet, MAIN, SETS } from "../sets.ts";

/** The files of one set, table and key, in the order of their rows. */
export interface Series {
  set: EntitySet;
  table: Table;
  key: string;
  /** As `{dataset}/{key}/{file}`. */
  paths: string[];
}

export interface Source {
  /** As the user gave it. */
  name: string;
  flavour: FlavourName;
  /** Only a build has one. */
  manifest?: Manifest;
  /** Those that it is meant to have. One without rows has no files. */
  tables: Table[];
  series: Series[];
  open(path: string): RandomFile;
}

export function seriesOf(paths: string[], tables: Table[]): Series[] {
  const byDataset = Map.groupBy(paths.toSorted(), (path) => path.slice(0, path.indexOf("/")));
  return SETS.flatMap((set) =>
    tables.flatMap((table) =>
      [...Map.groupBy(byDataset.get(datasetName(set, table)) ?? [], (path) => path.split("/")[1])]
        .map(([key, paths]) => ({ set, table, key, paths }))
    )
  );
}

/** Published repos have no manifest, so their files must tell what they are. `datasets` are the repos at hand. */
export async function publishedSource(
  name: string,
  datasets: string[],
  paths: string[],
  open: Source["open"],
): Promise<Source> {
  const telling = datasets.includes(datasetName(MAIN, ENTITIES)) ? [] : seriesOf(paths, [LINKS, CLAIMS]);
  const leaves = telling.length > 0 ? (await ParquetFile.open(open(telling[0].paths[0]))).footer.leaves : [];
  const isCopy = FLAVOURS["source-copy"].tables
    .some((table) => table.name === telling[0]?.table.name && !schemaDifference(leaves, table));
  const flavour = isCopy ? "source-copy" : "release";
  const tables = FLAVOURS[flavour].tables.filter((table) =>
    SETS.some((set) => datasets.includes(datasetName(set, table)))
  );
  return { name, flavour, tables, series: seriesOf(paths, tables), open };
}

/** The sets that have rows, but no `entities` to list their ids. */
export function setsWithoutEntities({ series }: Source): EntitySet[] {
  return [...Map.groupBy(series, ({ set }) => set)]
    .filter(([, ofSet]) => !ofSet.some(({ table }) => table === ENTITIES)).map(([set]) => set);
}

/** Opens a file that has to have the table's columns. */
export async function openTable(source: Source, path: string, table: Table): Promise<ParquetFile> {
  const file = await ParquetFile.open(source.open(path)), difference = schemaDifference(file.footer.leaves, table);
  if (!difference) return file;
  throw new UserError(`${file.bytes.name} is no part of ${table.name}: ${difference}. Build or download it again.`);
}

/** The paths that the names of the series' other files call for. */
export function missingParts({ paths }: Series): string[] {
  const [, start, count] = /^(.*\/part-)\d+-of-(\d{1,5})\.parquet$/.exec(paths[0]) ?? [], present = new Set(paths);
  const pathOf = (part: number): string => `${start}${String(part).padStart(count.length, "0")}-of-${count}.parquet`;
  return Array.from({ length: Number(count ?? 0) }, (_, part) => pathOf(part)).filter((path) => !present.has(path));
}
