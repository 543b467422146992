/** The work of `sql`, which serves the folders of both `build` and `wikipedia`. */
import { resolve } from "node:path";
import { openDatabase } from "../../sql/database.ts";
import { quoteName, readParquet } from "../../sql/quote.ts";
import { type OutputOptions, runScript } from "../../sql/script.ts";
import { manifestPath } from "../../wikidata/manifest.ts";
import { openFolder, warnOfMissingParts } from "../../wikidata/read/folder.ts";
import { wikidataViews } from "../../wikidata/read/views.ts";
import { UserError } from "../../work/errors.ts";

const WIKIPEDIA_FORMAT = 1;

interface WikipediaManifest {
  kind: "wikipedia";
  format: number;
  files: { path: string }[];
}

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
  if (manifest?.kind === "wikipedia") return wikipediaViews(folder, manifest);
  const source = await openFolder(folder);
  warnOfMissingParts(source);
  return wikidataViews(source);
}

/** A view for each folder of Parquet files. */
function wikipediaViews(folder: string, { format, files }: WikipediaManifest): string[] {
  if (format !== WIKIPEDIA_FORMAT) {
    throw new UserError(
      `${folder} has format ${format}, and this wikimill reads ${WIKIPEDIA_FORMAT}. Use a newer one.`,
    );
  }
  const paths = files.map(({ path }) => path).filter((path) => /\/.*\.parquet$/.test(path));
  return [...Map.groupBy(paths, (path) => path.split("/")[0])].map(([table, paths]) =>
    `CREATE VIEW ${quoteName(table)} AS FROM ${readParquet(paths.map((path) => resolve(folder, path)))}`
  );
}
