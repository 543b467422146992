import { Command } from "@commander-js/extra-typings";
import config from "./deno.json" with { type: "json" };
import { buildCommand } from "./src/cli/build.ts";
import { explain, UserError } from "./src/work/errors.ts";

const program = new Command("wikimill")
  .description("Work with Wikimedia data in bulk.")
  .version(config.version)
  .addCommand(buildCommand.showHelpAfterError("(add --help for usage)"))
  .addHelpText("after", "\nExample:\n  wikimill build wikidata-20260928-all.json.gz --out tables");

try {
  await program.parseAsync(Deno.args, { from: "user" });
} catch (thrown) {
  const error = explain(thrown);
  if (error instanceof UserError) console.error(`error: ${error.message}`);
  else console.error("error: this is a bug in wikimill. Please report it with the lines below.\n", error);
  Deno.exit(1);
}
// A pipe that is still open, after --limit, would keep the process alive.
Deno.exit(0);
