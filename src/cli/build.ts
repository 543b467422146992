import { Command, Option } from "@commander-js/extra-typings";
import { MIN_MEMORY } from "../wikidata/build/resources.ts";
import { MIB } from "../work/units.ts";
import { count, list, size } from "./arguments.ts";

const HELP = `
An input is plain, gzip, bzip2 or zstd, and holds a dump, NDJSON, one entity or API answers.
The Parquet files of philippesaade/wikidata, a folder of them or hf://philippesaade/wikidata give
the six tables of that copy.
If a build is interrupted, run the same command again: it continues where it stopped.

Examples:
  wikimill build wikidata-20260928-all.json.gz --out tables
  wikimill build wikidata-20260928-all.json.gz --instance-of Q5 --languages en,fr --out people
  head -c 50000000 wikidata-20260928-all.json.bz2 | wikimill build - --allow-partial --out sample`;

export const buildCommand = new Command("build")
  .summary("turn Wikidata JSON into sorted Parquet tables")
  .description("Turn Wikidata JSON into seven sorted Parquet tables, for the main and the scholarly set.")
  .argument("<input...>", "files or URLs to read, or - for standard input")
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
  .option("--hub-url <url>", "the Hub that hf:// addresses are on (default: HF_ENDPOINT, or huggingface.co)")
  .option("--hf-home <dir>", "where the Hub's login is kept (default: HF_HOME)")
  .option("--keep-work", "keep the intermediate files")
  .optionsGroup("Subsets (an entity must pass every filter, with any one of its values):")
  .option("--languages <codes>", "keep terms in these languages, and in mul", list)
  .option("--sites <codes>", "keep links to these sites", list)
  .option("--tables <names>", "build only these tables", list)
  .option("--sets <names>", "build only these sets: main, scholar", list)
  .option("--instance-of <items>", "keep instances (P31, not deprecated) of these classes", list)
  .option("--subclasses", "with --instance-of, keep instances of their subclasses (P279) too")
  .option("--has-property <properties>", "keep entities with a statement for one of these", list)
  .option("--has-sitelink <codes>", "keep entities with a link to one of these sites", list)
  .option("--ids <file>", "keep the entities that this file lists")
  .addHelpText("after", HELP)
  .action(async (inputs, options) => {
    // Loaded here, so that help does not wait for them.
    const [{ Build }, { summarise }] = await Promise.all([
      import("../wikidata/build/build.ts"),
      import("../wikidata/build/summary.ts"),
    ]);
    using build = await Build.open(inputs, options);
    await build.split();
    const manifest = await build.mill();
    build.cleanUp();
    console.log(summarise(manifest, build.finished !== undefined, options.out, performance.now() / 1000));
  });
