import { Command, type CommandUnknownOpts } from "@commander-js/extra-typings";
import { loadCommand } from "./load.ts";
import { planCommand } from "./plan.ts";

const wikibaseCommand = new Command("wikibase")
  .summary("make a Wikibase match an RDF file")
  .description("Make a Wikibase match an RDF file.")
  .addCommand(planCommand)
  .addCommand(loadCommand)
  .addHelpText("after", "\nExample:\n  wikimill wikibase plan mills.ttl --endpoint https://wikibase.example/w/api.php");

export const commands: CommandUnknownOpts[] = [wikibaseCommand];
