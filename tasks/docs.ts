/** Writes docs/commands.md from the commands' own help. With `--check`, fails if that would change it. */
import type { CommandUnknownOpts } from "@commander-js/extra-typings";
import { program } from "../src/cli/program.ts";
import { ifFound } from "../src/work/files.ts";

const PAGE = new URL("../docs/commands.md", import.meta.url);
const WIDTH = 120;

function* sections(command: CommandUnknownOpts, name: string): Generator<string> {
  let help = "";
  command.configureOutput({
    writeOut: (text) => help += text,
    getOutHelpWidth: () => WIDTH,
    getOutHasColors: () => false,
  }).outputHelp();
  if (!/^Examples?:/m.test(help)) throw new Error(`${name} --help has no example`);
  yield `## ${name}\n\n\`\`\`text\n${help.trim()}\n\`\`\`\n`;
  for (const child of command.commands) yield* sections(child, `${name} ${child.name()}`);
}

const page = [
  "# Commands\n",
  "What `--help` prints for each command. `deno task docs` writes this page.\n",
  ...sections(program, program.name()),
].join("\n");

if (!Deno.args.includes("--check")) Deno.writeTextFileSync(PAGE, page);
else if (ifFound(() => Deno.readTextFileSync(PAGE)) !== page) {
  console.error("error: docs/commands.md is out of date. Run: deno task docs");
  Deno.exit(1);
}
