import { program } from "./src/cli/program.ts";
import { ClosedOutputError, explain, UserError } from "./src/work/errors.ts";
import { stopWhenTold } from "./src/work/stopping.ts";

stopWhenTold();
try {
  await program.parseAsync(Deno.args, { from: "user" });
} catch (thrown) {
  if (thrown instanceof ClosedOutputError) Deno.exit(0);
  const error = explain(thrown);
  if (error instanceof UserError) console.error(`error: ${error.message}`);
  else if (error instanceof Deno.errors.NotCapable && /all access/.test(error.message)) {
    // Deno opens /dev/stdin, /proc and the like only for a program that may do everything.
    console.error(
      `error: Cannot open ${/".*"/.exec(error.message)?.[0]}: it is a special file. Pipe it in, and give -.`,
    );
  } else console.error("error: this is a bug in wikimill. Please report it with the lines below.\n", error);
  Deno.exit(1);
}
// A pipe that is still open, after --limit, would keep the process alive.
Deno.exit(0);
