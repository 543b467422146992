import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { DENO_FLAGS } from "./app.ts";
import { deno } from "./deno.ts";
import type { Target } from "./targets.ts";

/** Compiles the folder that `writeApp` wrote. `runtime` replaces the `denort` that Deno would download. */
export async function compileApp(app: string, target: Target, output: string, runtime?: string): Promise<void> {
  // DuckDB's addon finds its library only among real files, hence self-extracting.
  const flags = [...DENO_FLAGS, "--no-check", "--self-extracting", "--app-name=wikimill", "--include=."];
  const args = ["compile", ...flags, "--target", target, "--output", output, "main.js"];
  await deno(args, app, runtime ? { DENORT_BIN: runtime } : {});
}

/** Throws unless every file of `app` is in the executable, byte for byte. Gives the paths of those files. */
export function checkEmbedded(app: string, executable: string): string[] {
  // As text, since Deno takes minutes to search a Buffer of this size.
  const content = readFileSync(executable, "latin1");
  const files = readdirSync(app, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => relative(app, join(parentPath, name)));
  let found = 0;
  for (const file of files.sort()) {
    // Files mostly follow one another, so looking on from the last saves passing over the runtime each time.
    const wanted = readFileSync(join(app, file), "latin1"), next = content.indexOf(wanted, found);
    found = next < 0 ? content.lastIndexOf(wanted, found) : next;
    if (found < 0) throw new Error(`The executable lacks ${file}`);
  }
  return files;
}
