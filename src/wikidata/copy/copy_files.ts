/** Finds the files of the source copy that a command names. */
import { readdirSync } from "node:fs";
import { join, sep } from "node:path";
import { isUrl } from "../../http/url.ts";
import type { HubFlags } from "../../hub/settings.ts";
import { hasMagic } from "../../input/bytes.ts";
import { displayName } from "../../input/identity.ts";
import { UserError } from "../../work/errors.ts";
import { ifFound, readAt } from "../../work/files.ts";

export interface CopyFile {
  /** On the disk, or else an `hf://` address. */
  path: string;
  bytes: number;
  /** For a file on the Hub: its checksum, and a function that leaves a verified copy at `local`. */
  fingerprint?: string;
  download?(local: string, signal: AbortSignal): Promise<void>;
}

/** Undefined if the inputs are JSON. */
export async function findCopyFiles(inputs: string[], flags: HubFlags): Promise<CopyFile[] | undefined> {
  const found = await Promise.all(inputs.map((input) => filesOf(input, flags)));
  if (found.every((files) => !files)) return undefined;
  if (found.every((files) => files !== undefined)) return found.flat();
  throw new UserError(
    `${inputs[found.findIndex(Boolean)]} is Parquet and ${displayName(inputs[found.indexOf(undefined)])} is not. ` +
      "The source copy gives other tables than a dump does, so build each into a folder of its own.",
  );
}

async function filesOf(input: string, flags: HubFlags): Promise<CopyFile[] | undefined> {
  if (/^hf:\/\//i.test(input)) return inNumericOrder(await (await import("./hub_files.ts")).hubFiles(input, flags));
  if (isUrl(input)) return undefined;
  const info = ifFound(() => Deno.statSync(input));
  if (info?.isDirectory) return filesIn(input);
  if (!info?.isFile) return undefined;
  using file = Deno.openSync(input);
  return hasMagic(readAt(file, 0, 4), "PAR1") ? [{ path: input, bytes: info.size }] : undefined;
}

/** A folder without Parquet is left for the reader of JSON to refuse. */
function filesIn(folder: string): CopyFile[] | undefined {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" });
  const paths = names.filter((name) => isData(name.split(sep))).map((name) => join(folder, name));
  return paths.length > 0
    ? inNumericOrder(paths.map((path) => ({ path, bytes: Deno.statSync(path).size })))
    : undefined;
}

/** What wikimill itself may have written in the folder is not input. */
function isData(steps: string[]): boolean {
  const name = steps.at(-1)!, isOutput = /^part-\d+-of-\d+\./.test(name) || steps.includes("quarantine");
  return /\.parquet$/i.test(name) && !isOutput && !steps.some((step) => step.startsWith("."));
}

/** `chunk_2` comes before `chunk_10`. */
function inNumericOrder(files: CopyFile[]): CopyFile[] {
  const { compare } = new Intl.Collator("en", { numeric: true });
  return files.toSorted((one, other) => compare(one.path, other.path));
}
