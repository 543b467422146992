import { program } from "./src/cli/program.ts";
import { ClosedOutputError, explain, UserError } from "./src/work/errors.ts";

try {
  await program.parseAsync(Deno.args, { from: "user" });
} catch (thrown) {
  if (thrown instanceof ClosedOutputError) Deno.exit(0);
  const error = explain(thrown);
  if (error instanceof UserError) console.error(`error: ${error.message}`);
  else console.error("error: this is a bug in wikimill. Please report it with the lines below.\n", error);
  Deno.exit(1);
}
// A pipe that is still open, after --limit, would keep the process alive.
Deno.exit(0);
