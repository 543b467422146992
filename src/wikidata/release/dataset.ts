/** A build's tables, as the repos that they become. */
import { createHash } from "node:crypto";
import { join } from "node:path";
import { isSameFile } from "../../hub/digest.ts";
import type { LocalFile } from "../../hub/lfs.ts";
import type { HubFile, Snapshot } from "../../hub/repo.ts";
import { UserError } from "../../work/errors.ts";
import { flavourOf } from "../flavour.ts";
import { type Manifest, type ManifestFile, manifestPath } from "../manifest.ts";
import type { Table } from "../schema.ts";
import { datasetName, type EntitySet } from "../sets.ts";

export const CARD_PATH = "README.md";
/** The config of all keys, and the one key of a table that has no key column. */
export const ALL = "all";

export interface TableFile extends LocalFile {
  dataset: string;
  key: string;
  rows: number;
}

/** One table of one set. */
export interface Dataset {
  name: string;
  set: EntitySet;
  table: Table;
  files: TableFile[];
}

/** `folder` is the build's. */
export function tableFile({ path, rows, bytes, sha256 }: ManifestFile, folder: string): TableFile {
  const [, dataset, key, name] = /^([\w-]+)\/([\w-]+)\/(part-\d+-of-\d+\.parquet)$/.exec(path) ?? [];
  if (!name) throw new UserError(`${manifestPath(folder)} lists ${path}, which is no file of a table. Build it again.`);
  return { dataset, key, path: `${key}/${name}`, rows, bytes, sha256, local: join(folder, path) };
}

export function datasetsIn(manifest: Manifest, folder: string, wanted?: EntitySet[]): Dataset[] {
  const { sets, tables } = flavourOf(manifest);
  const files = Map.groupBy(manifest.files.map((file) => tableFile(file, folder)), ({ dataset }) => dataset);
  return sets.filter((set) => wanted?.includes(set) ?? true).flatMap((set) =>
    tables.map((table) => ({
      name: datasetName(set, table),
      set,
      table,
      files: files.get(datasetName(set, table)) ?? [],
    }))
  );
}

/** The config that `load_dataset` takes when none is named. */
export function defaultKey({ table, files }: Dataset): string {
  const usual = table.keyedBy === "site" ? "enwiki" : "en";
  return files.some(({ key }) => key === usual) ? usual : ALL;
}

/** A key that has files, for a dataset that has any. */
export function exampleKey(dataset: Dataset): string {
  const key = defaultKey(dataset);
  return key === ALL ? dataset.files[0].key : key;
}

export function sumOf<Field extends string>(files: Record<Field, number>[], field: Field): number {
  return files.reduce((total, file) => total + file[field], 0);
}

/** Whether readers would take the file for part of the table. No other file is ever deleted from a repo. */
export function isTablePath(path: string): boolean {
  return /^[^/]+\/[^/]+\.parquet$/.test(path);
}

export function tableFilesOf({ files }: Snapshot): HubFile[] {
  return [...files.values()].filter(({ path }) => isTablePath(path));
}

export function hasFile({ files }: Snapshot, file: HubFile): boolean {
  return isSameFile(file, files.get(file.path));
}

/** Equal for two lists only if they have the same paths, sizes and contents. */
export function fingerprint(files: HubFile[]): string {
  const lines = files.map(({ path, bytes, sha256, blobId }) => `${path} ${bytes} ${sha256 ?? blobId}\n`);
  return createHash("sha256").update(lines.sort().join("")).digest("hex");
}

export function holdsExactly(snapshot: Snapshot, files: HubFile[]): boolean {
  return fingerprint(tableFilesOf(snapshot)) === fingerprint(files);
}
