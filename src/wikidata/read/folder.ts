import { join } from "node:path";
import { localFile } from "../../parquet/read/random_file.ts";
import { UserError } from "../../work/errors.ts";
import { exists, ifFound } from "../../work/files.ts";
import { counted } from "../../work/units.ts";
import { datasetsOf, flavourOf, FLAVOURS } from "../flavour.ts";
import { readJob } from "../job.ts";
import { type Manifest, manifestPath, usualWorkPath } from "../manifest.ts";
import { missingParts, publishedSource, seriesOf, type Source } from "./source.ts";

const DATASETS = datasetsOf(FLAVOURS.release);

/** A build's folder, or one that holds downloaded repos. */
export async function openFolder(folder: string): Promise<Source> {
  if (folder.startsWith("hf://")) throw new UserError(`Only get reads from the Hub. Download ${folder} first.`);
  if (!isFolder(folder)) {
    const cause = exists(folder) ? "it is a file" : "there is no such folder";
    throw new UserError(`Cannot read tables from ${folder}: ${cause}. Give the folder that build wrote to.`);
  }
  const open: Source["open"] = (path) => localFile(join(folder, path));
  const manifest = readJob<Manifest>(manifestPath(folder));
  if (manifest) {
    const { tables } = flavourOf(manifest), series = seriesOf(manifest.files.map(({ path }) => path), tables);
    return { name: folder, flavour: manifest.flavour, manifest, tables, series, open };
  }
  if (exists(usualWorkPath(folder))) {
    throw new UserError(`The build in ${folder} is not finished. Run its command again to finish it.`);
  }
  const paths = partsIn(folder), datasets = DATASETS.filter((dataset) => isFolder(join(folder, dataset)));
  if (paths.length > 0) return await publishedSource(folder, datasets, paths, open);
  throw new UserError(
    `There are no tables in ${folder}. Give the folder that holds manifest.json, or wikidata-labels and its like.`,
  );
}

/** For commands that can still answer from a download that lacks some files. */
export function warnOfMissingParts({ name, manifest, series }: Source): void {
  const missing = manifest ? [] : series.flatMap(missingParts);
  if (missing.length === 0) return;
  console.error(`warning: ${name} lacks ${counted(missing.length, "file")}, such as ${missing[0]}, and so their rows`);
}

/** The Parquet files that lie where a table's would. */
export function partsIn(folder: string): string[] {
  const inside = (path: string): string[] =>
    isFolder(join(folder, path))
      ? [...Deno.readDirSync(join(folder, path))].filter(({ name }) => name[0] !== ".").map(({ name }) =>
        `${path}/${name}`
      )
      : [];
  return DATASETS.flatMap(inside).flatMap(inside).filter((path) => path.endsWith(".parquet"));
}

function isFolder(path: string): boolean {
  return ifFound(() => Deno.statSync(path))?.isDirectory ?? false;
}
