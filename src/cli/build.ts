import { Command, Option } from "@commander-js/extra-typings";
import { MIN_MEMORY } from "../wikidata/build/resources.ts";
import { MIB } from "../work/units.ts";
import { count, size } from "./arguments.ts";

const HELP = `
An input is plain, gzip, bzip2 or zstd, and holds a dump, NDJSON, one entity or API answers.
If a build is interrupted, run the same command again: it continues where it stopped.

Examples:
  wikimill build wikidata-20260928-all.json.gz --out tables
  head -c 50000000 wikidata-20260928-all.json.bz2 | wikimill build - --allow-partial --out sample`;

export const buildCommand = new Command("build")
  .summary("turn Wikidata JSON into sorted Parquet tables")
  .description("Turn Wikidata JSON into seven sorted Parquet tables, for the main and the scholarly set.")
  .argument("<input...>", "files to read, or - for standard input")
  .requiredOption("--out <dir>", "the folder for the tables and the manifest")
  .option("--limit <n>", "stop after this many entities, for a trial", count)
  .option("--strict", "stop at the first unknown member or ill-typed value, rather than quarantine it")
  .option("--skip-invalid", "quarantine invalid lines and lexemes, rather than stop")
  .option("--allow-partial", "accept an input that is cut off")
  .option("--workers <n>", "threads to work in (default: the cores available)", count)
  .option("--memory <size>", "memory to stay within (default: 3/4 of what is available)", size(MIN_MEMORY))
  .addOption(
    new Option("--file-size <size>", "start a new file at about this size")
      .argParser(size(1000)).default(500 * MIB, "500MiB"),
  )
  .option("--chunk-size <size>", "JSON to read between two points of resuming (default: 32MiB)", size(1, 250e6))
  .option("--keep-work", "keep the intermediate files")
  .addHelpText("after", HELP)
  .action(async (inputs, { strict = false, skipInvalid = false, allowPartial = false, keepWork = false, ...rest }) => {
    // Loaded here, so that help does not wait for them.
    const [{ build }, { summarise }] = await Promise.all([
      import("../wikidata/build/build.ts"),
      import("../wikidata/build/summary.ts"),
    ]);
    const result = await build(inputs, { ...rest, strict, skipInvalid, allowPartial, keepWork });
    console.log(summarise(result, rest.out, performance.now() / 1000));
  });
