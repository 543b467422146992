import { Command } from "@commander-js/extra-typings";

const HELP = `
The dump has one entity a line, in order of id, with quarantined members back in place.

Example:
  wikimill export tables | gzip > wikidata.json.gz`;

export const exportCommand = new Command("export")
  .summary("turn the tables back into a JSON dump")
  .description("Write the tables to standard output as a JSON dump.")
  .argument("<source>", "the folder of a build or of downloaded repos")
  .addHelpText("after", HELP)
  .action(async (folder) => console.error(await (await import("../../wikidata/read/export.ts")).exportDump(folder)));
