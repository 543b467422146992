/** Times `get`, `sql`, `export` and `verify` on finished builds, beside DuckDB: `deno task bench:tables BUILD...` */
import { join, resolve } from "node:path";
import { openDatabase } from "../../src/sql/database.ts";
import { quoteText } from "../../src/sql/quote.ts";
import { openFolder } from "../../src/wikidata/read/folder.ts";
import { wikidataViews } from "../../src/wikidata/read/views.ts";
import { measure, type Measurement, requireGnuTime, versionOf } from "./measure.ts";
import { wikimillCommand } from "./programs.ts";
import { describeMachine, medianRun, megabytes, type Result, resultsTable } from "./report.ts";

const WIKIMILL = wikimillCommand([]);
const SHORT_RUNS = 5;
const SAMPLED_IDS = 20;

if (Deno.args.length === 0) throw new Error("Usage: deno task bench:tables BUILD...");
requireGnuTime();
console.log(describeMachine());
for (const folder of Deno.args) await benchmark(resolve(folder));

async function benchmark(folder: string): Promise<void> {
  const { largest, sample } = await chooseIds(folder), results: Result[] = [], notes: string[] = [];
  const time = async (name: string, ...commands: string[][]): Promise<Measurement> => {
    const runs: Measurement[] = [];
    for (const command of commands) runs.push(await measure({ name, command: () => command }));
    results.push({ name, ...medianRun(runs) });
    return medianRun(runs);
  };
  const repeated = (...args: string[]): string[][] => Array(SHORT_RUNS).fill([...WIKIMILL, ...args]);

  await time("--help", ...repeated("--help"));
  for (const flags of [["--language", "en"], ["--language", "en", "--json"]]) {
    const name = `get ${flags.join(" ")}`, commands = sample.map((id) => [...WIKIMILL, "get", folder, id, ...flags]);
    await time(`${name}, ${sample.length} entities`, ...commands);
    await time(`${name}, the largest`, ...repeated("get", folder, largest, ...flags));
    if (!versionOf("strace")) continue;
    const [ofLargest, ...read] = [[...WIKIMILL, "get", folder, largest, ...flags], ...commands]
      .map((command) => bytesRead(command, folder));
    read.sort((one, other) => one - other);
    notes.push(
      `${name} reads ${megabytes(read[read.length >> 1])} in the median, ${megabytes(read.at(-1)!)} at most, ` +
        `and ${megabytes(ofLargest)} for the largest entity`,
    );
  }
  await time("get --json, all languages", [...WIKIMILL, "get", folder, largest, "--json"]);
  await time(
    "DuckDB: one entity's claims",
    ...repeated("sql", folder, `FROM claims WHERE id = ${quoteText(sample[0])}`),
  );
  await time(
    "sql: count one language",
    ...repeated("sql", folder, "SELECT count(value) FROM labels WHERE language = 'fr'"),
  );
  await time("verify", [...WIKIMILL, "verify", folder]);

  const count = Deno.makeTempFileSync();
  const { cpuSeconds } = await time("export, piped to wc", [
    "sh",
    "-c",
    '"$@" | wc -c > "$0"',
    count,
    ...WIKIMILL,
    "export",
    folder,
  ]);
  const bytes = Number(Deno.readTextFileSync(count));
  Deno.removeSync(count);
  notes.push(`export writes ${megabytes(bytes)}: ${megabytes(bytes / cpuSeconds)} per CPU-second, the pipe included`);
  console.log(`\n${folder}\n\n${resultsTable(results)}\n\n${notes.join("\n")}`);
}

/** The entity with the most statements, and others spread by the hash of their id. */
async function chooseIds(folder: string): Promise<{ largest: string; sample: string[] }> {
  using database = await openDatabase();
  const ids = async (sql: string): Promise<string[]> =>
    (await database.connection.runAndReadAll(sql)).getRows().map(([id]) => String(id));
  await database.connection.run(wikidataViews(await openFolder(folder)).join(";"));
  const [largest] = await ids("SELECT id FROM claims GROUP BY id ORDER BY count(*) DESC, id LIMIT 1");
  return { largest, sample: await ids(`SELECT id FROM entities ORDER BY md5(id) LIMIT ${SAMPLED_IDS}`) };
}

/** From the files in `folder`, the manifest included, as the system counts it. */
function bytesRead(command: string[], folder: string): number {
  const traces = Deno.makeTempDirSync();
  const args = ["-ff", "-y", "-s0", "-e", "trace=read,pread64", "-o", join(traces, "thread"), ...command];
  if (!new Deno.Command("strace", { args }).outputSync().success) throw new Error(`strace ${args.join(" ")} failed`);
  const lines = [...Deno.readDirSync(traces)].flatMap(({ name }) =>
    Deno.readTextFileSync(join(traces, name)).split("\n")
  );
  Deno.removeSync(traces, { recursive: true });
  return lines.filter((line) => line.includes(`<${folder}/`)).reduce(
    (sum, line) => sum + Number(line.split("= ").at(-1)),
    0,
  );
}
