import { Command } from "@commander-js/extra-typings";
import { count } from "../arguments.ts";

const HELP = `
It checks each file against the manifest and its table's schema, the order of the rows across files, and that every
id is in entities. The exit code is 1 if anything is wrong.

Examples:
  wikimill verify tables
  wikimill verify tables --against wikidata-20260928-all.json.gz`;

export const verifyCommand = new Command("verify")
  .summary("check that the tables are whole")
  .description("Check that the tables are whole and in order, and name what is wrong.")
  .argument("<source>", "the folder of a build or of downloaded repos")
  .option("--against <dump...>", "also check that each entity of this input comes back from the tables as it went in")
  .option("--workers <n>", "threads for --against (default: the cores available)", count)
  .addHelpText("after", HELP)
  .action(async (folder, options) => {
    console.log(await (await import("../../wikidata/read/verify/verify.ts")).verify(folder, options));
  });
