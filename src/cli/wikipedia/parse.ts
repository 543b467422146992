import { Command, Option } from "@commander-js/extra-typings";
import { MIB } from "../../work/units.ts";
import { count, size } from "../arguments.ts";

const HELP = `
A dump is a MediaWiki XML export: plain, gzip, bzip2 or zstd; whole, multistream or in parts. No index is needed.
If a parse is interrupted, run the same command again: it continues where it stopped.

Examples:
  wikimill wikipedia parse eswiki-latest-pages-articles.xml.bz2 --article-namespaces Main,Anexo --out eswiki
  wikimill wikipedia parse enwiki-20260901-pages-articles*.xml-p*.bz2 --out enwiki
  wikimill sql enwiki "SELECT title, inlinks FROM ranks ORDER BY rank LIMIT 10"`;

/** The names of namespaces may hold spaces, and the list may be empty. */
function namespacesOption<Flags extends string>(flags: Flags, help: string, initial: string[]) {
  return new Option(flags, help).default(initial, initial.join(",")).argParser((text, earlier: string[]) => [
    ...earlier === initial ? [] : earlier,
    ...text.split(",").map((name) => name.trim()).filter((name) => name !== ""),
  ]);
}

export const parseCommand = new Command("parse")
  .summary("turn an XML dump into Parquet tables")
  .description("Turn an XML dump into the tables pages, redirects, links, categories, templates and ranks.")
  .argument("<dump...>", "files or URLs to read, or - for standard input")
  .requiredOption("--out <dir>", "the folder for the tables and the manifest")
  .addOption(
    namespacesOption("--blacklist-namespaces <list>", "names or numbers of the namespaces to mark as blacklisted", [
      "Project",
      "MediaWiki",
    ]),
  )
  .addOption(namespacesOption("--article-namespaces <list>", "the namespaces whose pages are articles", ["Main"]))
  .option("--text-files", "also write the text files of the Sugar/OLPC Wikipedia activity")
  .option("--allow-partial", "accept an input that is cut off")
  .option("--workers <n>", "threads to work in (default: the cores available)", count)
  .addOption(
    new Option("--chunk-size <size>", "XML to read between two points of resuming")
      .argParser(size(1, 250e6)).default(32 * MIB, "32MiB"),
  )
  .addHelpText("after", HELP)
  .action(async (dumps, { textFiles = false, allowPartial = false, ...rest }) => {
    const [{ parse }, { summarise }] = await Promise.all([
      import("../../wikipedia/parse/parse.ts"),
      import("../../wikipedia/parse/summary.ts"),
    ]);
    const result = await parse(dumps, { ...rest, textFiles, allowPartial });
    console.log(summarise(result, rest.out, performance.now() / 1000));
  });
