/** Times whole builds of a dump beside the baselines. */
import { Command, InvalidArgumentError } from "@commander-js/extra-typings";
import { statSync } from "node:fs";
import { resolve } from "node:path";
import { measure, type Measurement, requireGnuTime } from "./bench/measure.ts";
import { baselinePrograms, buildProgram, type Program } from "./bench/programs.ts";
import { describeMachine, medianRun, megabytes, ratiosTable, type Result, resultsTable } from "./bench/report.ts";

interface BenchOptions {
  workers?: number[];
  runs: number;
  baselines: boolean;
  tools: string;
}

const command = new Command("deno task bench")
  .description("Measure wall time, CPU, peak memory and output size of a build, beside the baselines.")
  .argument("<dump>", "a .json, .json.gz or .bz2 dump")
  .option("--workers <counts>", "worker counts to try, such as 1,2,4 (default: the build's own)", parseCounts)
  .option("--runs <n>", "runs of each program; the median by wall time is shown", parseCount, 1)
  .option("--no-baselines", "measure only the build")
  .option("--tools <dir>", "folder with parse_floor.ts and duckdb_baseline.ts", "../shared/tools")
  .addHelpText("after", "\nExample:\n  deno task bench dump.json.gz --workers 1,2,4 --runs 3")
  .action((dump, options) => bench(resolve(dump), options));

async function bench(dump: string, options: BenchOptions): Promise<void> {
  const file = statSync(dump, { throwIfNoEntry: false });
  if (!file?.isFile()) throw new Error(`Cannot measure ${dump}: there is no such file.`);
  requireGnuTime();

  const builds = options.workers?.map((workers) => buildProgram(dump, workers)) ?? [buildProgram(dump)];
  const baselines = options.baselines ? baselinePrograms(dump, options.tools) : [];
  const runnable = baselines.filter(({ unavailable }) => !unavailable);
  const results = await measureInTurn([...builds, ...runnable], options.runs);

  console.log(
    `${dump} (${megabytes(file.size)}), ${options.runs === 1 ? "one run" : `median of ${options.runs} runs`}`,
  );
  console.log(`${describeMachine()}\n\n${resultsTable(results)}`);
  if (runnable.length > 0) {
    console.log(`\n${ratiosTable(results.slice(0, builds.length), results.slice(builds.length))}`);
  }
  for (const { name, unavailable } of baselines) {
    if (unavailable) console.log(`\nNot run: ${name}, because ${unavailable}.`);
  }
}

/** Programs take turns, so that a slow spell of the machine falls on all of them alike. */
async function measureInTurn(programs: Program[], runs: number): Promise<Result[]> {
  // Ctrl-C also reaches the running program. Outliving it lets its folder be removed.
  const interruption = new AbortController();
  Deno.addSignalListener("SIGINT", () => interruption.abort(new Error("Interrupted.")));

  const measurements = programs.map((): Measurement[] => []);
  for (let run = 1; run <= runs; run++) {
    for (const [index, program] of programs.entries()) {
      console.error(`Run ${run} of ${runs}: ${program.name}`);
      measurements[index].push(await measure(program).finally(() => interruption.signal.throwIfAborted()));
    }
  }
  return programs.map(({ name }, index) => ({ name, ...medianRun(measurements[index]) }));
}

function parseCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError(`"${text}" is not a whole number above 0.`);
  return Number(text);
}

function parseCounts(text: string): number[] {
  return text.split(",").map(parseCount);
}

try {
  await command.parseAsync(Deno.args, { from: "user" });
} catch (error) {
  console.error(`error: ${error instanceof Error ? error.message : error}`);
  Deno.exit(1);
}
