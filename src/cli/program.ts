import { Command, type CommandUnknownOpts } from "@commander-js/extra-typings";
import config from "../../deno.json" with { type: "json" };
import { buildCommand } from "./build.ts";
import * as release from "./release/mod.ts";
import * as tables from "./tables/mod.ts";
import * as wikibase from "./wikibase/mod.ts";
import * as wikipedia from "./wikipedia/mod.ts";

const GROUPS: Record<string, CommandUnknownOpts[]> = {
  "Wikidata tables:": [buildCommand, ...tables.commands],
  "Releases on the Hugging Face Hub:": release.commands,
  "Other wikis:": [...wikibase.commands, ...wikipedia.commands],
};

export const program = new Command("wikimill")
  .description("Work with Wikimedia data in bulk.")
  .version(config.version)
  .addHelpText("after", "\nExample:\n  wikimill build wikidata-20260928-all.json.gz --out tables");

for (const [heading, commands] of Object.entries(GROUPS)) {
  for (const command of commands) program.addCommand(command.helpGroup(heading));
}
pointToHelp(program);

function pointToHelp(command: CommandUnknownOpts): void {
  command.showHelpAfterError("(add --help for usage)").commands.forEach(pointToHelp);
}
