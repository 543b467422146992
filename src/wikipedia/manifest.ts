/** What a parse is of, and what it made. A folder holds a finished parse when, and only when, it has a manifest. */
import { join } from "node:path";
import type { InputIdentity } from "../input/identity.ts";
import { UserError } from "../work/errors.ts";
import { ifFound } from "../work/files.ts";
import { readStamped, type Stamp } from "../work/stamp.ts";
import { graphBytes, type GraphRecord } from "./graph.ts";
import type { Site } from "./site.ts";
import type { WrittenFile } from "./table_writer.ts";
import type { Kind, ParsedTable } from "./tables.ts";

/** The version of the manifest, the graph and the work folder. */
export const FORMAT = 1;
export const GRAPH_FILE = "graph.bin";

export interface Job extends Stamp {
  inputs: InputIdentity[];
  /** Namespaces as they were typed. */
  options: { blacklistNamespaces: string[]; articleNamespaces: string[] };
}

export const REDIRECT_STATUSES = ["ok", "missing", "loop", "foreign"] as const;

export interface Counts {
  xmlBytes: number;
  /** `<page>` elements. That is the sum of `kinds` and `repeated`. */
  read: number;
  kinds: Record<Kind, number>;
  /** Copies of a page that was read more than once. */
  repeated: number;
  withoutText: number;
  redirects: Record<typeof REDIRECT_STATUSES[number], number>;
}

export interface Manifest extends Job {
  site: Site;
  counts: Counts;
  graph: GraphRecord;
  /** The names of the inputs that were cut off. */
  partial: string[];
  /** The ids of pages whose title a later page has too. */
  superseded: number[];
  /** Paths are from the folder of the parse, with forward slashes. */
  files: WrittenFile[];
  textFiles?: string[];
}

export function manifestPath(folder: string): string {
  return join(folder, "manifest.json");
}

export function filesOf({ files }: Manifest, table: ParsedTable): WrittenFile[] {
  return files.filter(({ path }) => path.startsWith(`${table}/`));
}

/** The finished parse in `folder`, if there is one, after checking that its files are there. */
export function readManifest(folder: string): Manifest | undefined {
  const manifest = readStamped<Manifest>(manifestPath(folder), FORMAT, "wikipedia");
  if (!manifest) return undefined;
  for (const { path, bytes } of [...manifest.files, { path: GRAPH_FILE, bytes: graphBytes(manifest.graph) }]) {
    if (ifFound(() => Deno.statSync(join(folder, path)))?.size === bytes) continue;
    throw new UserError(`${join(folder, path)} is missing or changed. Parse the dump again, into a new folder.`);
  }
  return manifest;
}

/** What the activity's tools would call the dump: without its compression, and without the number of its part. */
export function dumpName({ inputs: [{ name }], site }: Manifest): string {
  const file = name === "-" ? `${site.dbname ?? "dump"}.xml` : name.split("/").at(-1)!;
  return file.replace(/\.(bz2|gz|zst)$/, "").replace(/\d*\.xml-p\d+p\d+$|-p\d+p\d+\.xml$/, ".xml")
    .replace(/[^\p{L}\p{M}\p{N} .,_()+=@-]/gu, "_");
}
