/** What there is to read: the files of a build, or of a downloaded copy of the published repos. */
import { join, resolve } from "node:path";
import { localFile, type RandomFile } from "../../parquet/read/random_file.ts";
import { UserError } from "../../work/errors.ts";
import { exists, ifFound } from "../../work/files.ts";
import { readJob } from "../job.ts";
import { type Manifest, manifestPath } from "../manifest.ts";
import { type Table, TABLES } from "../schema.ts";
import { datasetName, type EntitySet, SETS } from "../sets.ts";

/** The files of one set, table and key, in the order of their rows. */
export interface Series {
  set: EntitySet;
  table: Table;
  key: string;
  /** From the source's folder. */
  paths: string[];
}

export interface Source {
  /** As the user gave it. */
  name: string;
  /** Only a build has one. */
  manifest?: Manifest;
  /** Those that it is meant to have. One without rows has no files. */
  tables: Table[];
  series: Series[];
  open(path: string): RandomFile;
}

export function openFolder(folder: string): Source {
  const info = ifFound(() => Deno.statSync(folder));
  if (!info?.isDirectory) {
    const cause = info ? "it is a file" : "there is no such folder";
    throw new UserError(`Cannot read tables from ${folder}: ${cause}. Give the folder that build wrote to.`);
  }
  const manifest = readJob<Manifest>(manifestPath(folder));
  if (manifest && !manifest.counts?.rows) throw new UserError(`${folder} does not hold Wikidata tables.`);
  if (!manifest && exists(join(folder, ".wikimill-work"))) {
    throw new UserError(`The build in ${folder} is not finished. Run its command again to finish it.`);
  }
  const series = seriesOf(manifest?.files.map(({ path }) => path) ?? partsIn(folder), TABLES);
  if (!manifest && series.length === 0) {
    throw new UserError(
      `There are no tables in ${folder}. Give the folder that holds manifest.json, or wikidata-labels and its like.`,
    );
  }
  const tables = manifest ? TABLES : TABLES.filter((table) => series.some((each) => each.table === table));
  return { name: folder, manifest, tables, series, open: (path) => localFile(join(folder, path)) };
}

/** The Parquet files that lie where a table's would. */
export function partsIn(folder: string): string[] {
  const namesIn = (...path: string[]): string[] =>
    ifFound(() => Deno.statSync(resolve(folder, ...path)))?.isDirectory
      ? [...Deno.readDirSync(resolve(folder, ...path))].map(({ name }) => name).filter((name) => name[0] !== ".")
      : [];
  return SETS.flatMap((set) => TABLES.map((table) => datasetName(set, table)))
    .flatMap((dataset) => namesIn(dataset).map((key) => `${dataset}/${key}`))
    .flatMap((key) => namesIn(key).filter((name) => name.endsWith(".parquet")).map((name) => `${key}/${name}`));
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
