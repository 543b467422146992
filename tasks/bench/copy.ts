/** Times a build of the source copy beside `JSON.parse` alone on the same cells. */
import { Command } from "@commander-js/extra-typings";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { size } from "../../src/cli/arguments.ts";
import { TextRows } from "../../src/parquet/text_rows.ts";
import { formatBytes } from "../../src/work/units.ts";
import { growCopy } from "./copy_files.ts";
import { measure, requireGnuTime } from "./measure.ts";
import { buildProgram } from "./programs.ts";

const command = new Command("deno task bench:copy")
  .argument("<dump>", "a .json.gz dump to grow the files from")
  .argument("<cells>", "a file of real claims cells, for their label maps")
  .option("--size <size>", "how much JSON to make", size(1), 2e9)
  .option("--folder <dir>", "keep the files here, and use them again if they are there")
  .parse();
const [dump, cells] = command.args, options = command.opts();

/** Reading the files and making strings of the cells is not counted. */
async function parseCells(folder: string): Promise<{ seconds: number; bytes: number }> {
  const decoder = new TextDecoder();
  let seconds = 0, bytes = 0;
  for (const name of readdirSync(folder)) {
    using file = Deno.openSync(join(folder, name));
    for await (const rows of (await TextRows.open(file, name)).groups()) {
      for (const cell of rows.flatMap(({ id: _, ...cells }) => Object.values(cells))) {
        const text = decoder.decode(cell!), start = performance.now();
        JSON.parse(text);
        seconds += (performance.now() - start) / 1000;
        bytes += cell!.length;
      }
    }
  }
  return { seconds, bytes };
}

requireGnuTime();
const folder = options.folder ?? Deno.makeTempDirSync({ prefix: "wikimill-bench-" });
try {
  Deno.mkdirSync(folder, { recursive: true });
  if (readdirSync(folder).length === 0) await growCopy(dump, Deno.readTextFileSync(cells), options.size, folder);
  const floor = await parseCells(folder), { wallSeconds, cpuSeconds, peakBytes } = await measure(buildProgram(folder));
  const timed = (seconds: number): string =>
    `${seconds.toFixed(1)} s (${(floor.seconds / seconds).toFixed(1)}x faster)`;
  console.log(`JSON.parse on ${formatBytes(floor.bytes)} of cells: ${floor.seconds.toFixed(1)} s`);
  console.log(`wikimill build: wall ${timed(wallSeconds)}, CPU ${timed(cpuSeconds)}, peak ${formatBytes(peakBytes)}`);
} finally {
  if (!options.folder) Deno.removeSync(folder, { recursive: true });
}
