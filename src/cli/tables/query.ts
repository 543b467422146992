/** The work of `sql`, which serves the folders of both `build` and `wikipedia`. */
import { resolve } from "node:path";
import { openDatabase } from "../../sql/database.ts";
import { quoteName, readParquet } from "../../sql/quote.ts";
import { type OutputOptions, runScript } from "../../sql/script.ts";
import { type Job, readJob } from "../../wikidata/job.ts";
import { manifestPath } from "../../wikidata/manifest.ts";
import { openFolder } from "../../wikidata/read/source.ts";
import { wikidataViews } from "../../wikidata/read/views.ts";
import { UserError } from "../../work/errors.ts";
import { exists } from "../../work/files.ts";

interface AnyManifest extends Job {
  kind?: string;
  files: { path: string }[];
}

/** `script` is SQL, or `-` for standard input. */
export async function query(folder: string, script: string, options: OutputOptions): Promise<void> {
  const manifest = exists(manifestPath(folder)) ? readJob<AnyManifest>(manifestPath(folder)) : undefined;
  const views = manifest?.kind === "wikipedia" ? folderViews(folder, manifest) : wikidataViews(openFolder(folder));
  using database = await openDatabase();
  await database.connection.run(views.join(";")).catch(({ message }: Error) => {
    throw new UserError(`Cannot open the tables in ${folder}: ${message}`);
  });
  await runScript(
    database.connection,
    script === "-" ? await new Response(Deno.stdin.readable).text() : script,
    options,
  );
}

/** A view for each folder of Parquet files. */
function folderViews(folder: string, { files }: AnyManifest): string[] {
  const paths = files.map(({ path }) => path).filter((path) => /\/.*\.parquet$/.test(path));
  return [...Map.groupBy(paths, (path) => path.split("/")[0])].map(([table, paths]) =>
    `CREATE VIEW ${quoteName(table)} AS FROM ${readParquet(paths.map((path) => resolve(folder, path)))}`
  );
}
