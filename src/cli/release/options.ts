/** The flags that release commands share. Each wins over its variable. */
import { InvalidArgumentError, Option } from "@commander-js/extra-typings";
import { MAX_CONNECTIONS } from "../../http/patience.ts";
import { MIN_MEMORY } from "../../wikidata/build/resources.ts";
import { DUMP_FORMATS, type DumpFormat, WIKIMEDIA_URL } from "../../wikidata/release/names.ts";
import { count, size } from "../arguments.ts";

/** Scripts often export a variable that is empty to mean none. */
export function variable(suffix: string): string {
  const name = `WIKIDATA_${suffix}`;
  if (Deno.env.get(name)?.trim() === "") Deno.env.delete(name);
  return name;
}

function dumpFormat(text: string): DumpFormat {
  const format = DUMP_FORMATS.find((known) => known === text.trim().toLowerCase().replace(/^\./, ""));
  if (!format) throw new InvalidArgumentError(`Give ${DUMP_FORMATS.join(" or ")}.`);
  return format;
}

function connections(text: string): number {
  if (/^\s*\d\s*$/.test(text) && +text >= 1 && +text <= MAX_CONNECTIONS) return +text;
  throw new InvalidArgumentError(`Give a number from 1 to ${MAX_CONNECTIONS}: Wikimedia allows no more.`);
}

function md5(text: string): string {
  if (!/^[0-9a-f]{32}$/i.test(text.trim())) throw new InvalidArgumentError("Give 32 hex digits.");
  return text.trim().toLowerCase();
}

function group(heading: string, options: () => Option[]): () => Option[] {
  return () => options().map((option) => option.helpGroup(heading));
}

export const folderOptions = group("Options:", () => [
  new Option("--release <date>", "the release, if it is no argument").env(variable("RELEASE")),
  new Option("--releases-dir <dir>", "where releases have their folders").default("releases"),
]);

export const setOptions = group("Options:", () => [
  new Option("--set <set>", "main or scholar, if it is no argument (default: scholar if WIKIDATA_SCHOLAR is 1)"),
]);

export const listingOptions = group("The dump:", () =>
  [
    new Option("--dumps-url <url>", "a mirror to fetch it from").env(variable("DUMPS_URL")).default(
      WIKIMEDIA_URL,
      "Wikimedia",
    ),
    new Option("--format <format>", "bz2 or gz (default: bz2)").env(variable("DUMP_FORMAT")).argParser(dumpFormat),
  ] as Option[]);

export const dumpOptions = group("The dump:", () =>
  [
    ...listingOptions(),
    new Option("--connections <n>", "1 to 3 (default: 3)").env(variable("DUMP_CONNECTIONS")).argParser(connections),
    new Option("--checksums-url <url>", "the primary host, which has its md5").env(variable("CHECKSUMS_URL")).default(
      WIKIMEDIA_URL,
      "Wikimedia",
    ),
    new Option("--md5 <hex>", "its md5, which is then not looked up").argParser(md5),
    new Option("--skip-disk-check", "start even if the disk looks too small"),
  ] as Option[]);

export const buildOptions = group("The build:", () =>
  [
    new Option("--workers <n>", "threads to work in (default: the cores available)").env(variable("WORKERS")).argParser(
      count,
    ),
    new Option("--finalise-workers <n>", "threads that write the tables (default: --workers)").env(
      variable("FINALISE_WORKERS"),
    ).argParser(count),
    new Option("--memory <size>", "memory to stay within (default: 3/4 of what is available)").argParser(
      size(MIN_MEMORY),
    ),
    new Option("--file-size <size>", "start a new file at about this size (default: 500MiB)").env(
      variable("COMPACT_FILE_BYTES"),
    ).argParser(size(1000)),
    new Option("--chunk-size <size>", "JSON to read between two points of resuming (default: 32MiB)").argParser(
      size(1, 250e6),
    ),
    new Option("--limit <n>", "stop after this many entities, for a trial").argParser(count),
    new Option("--strict", "stop at the first unknown member or ill-typed value, rather than quarantine it"),
    new Option("--skip-invalid", "quarantine invalid lines and lexemes, rather than stop"),
  ] as Option[]);

export const hubOptions = group("The Hub (the token is HF_TOKEN, or that of `hf auth login`):", () => [
  new Option("--hub-user <name>", "the user or organisation that owns the repos (default: the token's user)"),
  new Option("--hub-url <url>", "the Hub's address (default: HF_ENDPOINT, or huggingface.co)"),
  new Option("--hf-home <dir>", "where the Hub's login is kept (default: HF_HOME)"),
]);

export const uploadOptions = group("The upload:", () =>
  [
    new Option("--private", "make new repos private"),
    new Option("--keep-files", "keep the tables here after they are verified on the Hub"),
    new Option("--commit-size <size>", "commit a repo's files, and free their room, at this size (default: 4GB)")
      .argParser(size(1)),
  ] as Option[]);

export const promotionOptions = group("The promotion:", () => [
  new Option("--previous <tag>", "the tag for what main holds now, if it has none").env(variable("PREVIOUS_RELEASE")),
  new Option("--accept-quarantine", "publish although values were set aside"),
  new Option("--accept-partial", "let a trial or a subset replace a full build"),
  new Option("--accept-fewer-rows", "let a table replace one that has over 10% more rows"),
  new Option("--accept-older", "let a release replace a newer one"),
]);

export const dryRunOptions = group(
  "Options:",
  () => [new Option("--dry-run", "show what would change, and change nothing")],
);
