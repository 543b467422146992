/** The work of `sql`, which serves the folders of both `build` and `wikipedia`. */
import { resolve } from "node:path";
import { openDatabase } from "../../sql/database.ts";
import { readParquet } from "../../sql/quote.ts";
import { type OutputOptions, runScript } from "../../sql/script.ts";
import { manifestPath } from "../../wikidata/manifest.ts";
import { openFolder, warnOfMissingParts } from "../../wikidata/read/folder.ts";
import { wikidataViews } from "../../wikidata/read/views.ts";
import { filesOf, readManifest } from "../../wikipedia/manifest.ts";
import { PARSED_TABLES } from "../../wikipedia/tables.ts";
import { UserError } from "../../work/errors.ts";

/** `script` is SQL, or `-` for standard input. */
export async function query(folder: string, script: string, options: OutputOptions): Promise<void> {
  const views = await viewsOf(folder);
  using database = await openDatabase();
  await database.connection.run(views.join(";")).catch(({ message }: Error) => {
    throw new UserError(`Cannot open the tables in ${folder}: ${message}`);
  });
  const text = script === "-" ? await new Response(Deno.stdin.readable).text() : script;
  await runScript(database.connection, text, options);
}

async function viewsOf(folder: string): Promise<string[]> {
  // Whatever keeps the manifest from being read, `openFolder` tells.
  const manifest = await Deno.readTextFile(manifestPath(folder)).then(JSON.parse).catch(() => undefined);
  if (manifest?.kind === "wikipedia") return wikipediaViews(folder);
  const source = await openFolder(folder);
  warnOfMissingParts(source);
  return wikidataViews(source);
}

function wikipediaViews(folder: string): string[] {
  const manifest = readManifest(folder)!;
  return PARSED_TABLES.map((table) =>
    `CREATE VIEW ${table} AS FROM ${readParquet(filesOf(manifest, table).map(({ path }) => resolve(folder, path)))}`
  );
}
