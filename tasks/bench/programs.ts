/** The programs to compare on a dump. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { versionOf } from "./measure.ts";

const MAIN = fileURLToPath(new URL("../../main.ts", import.meta.url));

export interface Program {
  name: string;
  /** The command line of a run that writes to the folder `out`. */
  command(out: string): string[];
  /** Why it cannot run on this machine, if it cannot. */
  unavailable?: string;
}

export function wikimillCommand(args: string[]): string[] {
  return [Deno.execPath(), "run", "-A", MAIN, ...args];
}

/** A build with that many workers, or with the command's own default. */
export function buildProgram(dump: string, workers?: number): Program {
  const flags = workers === undefined ? [] : ["--workers", String(workers)];
  return {
    name: ["wikimill", ...flags].join(" "),
    command: (out) => wikimillCommand(["build", dump, "--out", out, ...flags]),
  };
}

/** The baselines that can read a dump of this name. `tools` is the folder that holds their scripts. */
export function baselinePrograms(dump: string, tools: string): Program[] {
  const parseFloor = script("JSON.parse floor", join(tools, "parse_floor.ts"), () => [dump]);
  const duckdb = script("DuckDB", join(tools, "duckdb_baseline.ts"), (out) => [dump, out]);
  if (dump.endsWith(".json.gz")) return [parseFloor, duckdb];
  if (dump.endsWith(".json")) return [duckdb];
  if (dump.endsWith(".bz2")) return [lbzip2(dump)];
  return [{ name: "baselines", command: () => [], unavailable: "they read only .json, .json.gz and .bz2" }];
}

function script(name: string, path: string, args: (out: string) => string[]): Program {
  return {
    name,
    command: (out) => [Deno.execPath(), "run", "-A", "--no-config", path, ...args(out)],
    unavailable: existsSync(path) ? undefined : `${path} is missing (see --tools)`,
  };
}

function lbzip2(dump: string): Program {
  return {
    name: "lbzip2 -dc",
    command: () => ["lbzip2", "-dc", dump],
    unavailable: versionOf("lbzip2") === undefined ? "lbzip2 is not installed" : undefined,
  };
}
