/** Runs one program under GNU time and says what it cost. */
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Program } from "./programs.ts";

const GNU_TIME = "/usr/bin/time";

export interface Measurement {
  wallSeconds: number;
  /** User and system time of all threads. */
  cpuSeconds: number;
  /** The highest resident set size. */
  peakBytes: number;
  parquetBytes: number;
}

/** Fails before any long run if the timer is absent, or is the BSD one, which has other flags. */
export function requireGnuTime(): void {
  if (!/GNU/.test(versionOf(GNU_TIME) ?? "")) {
    throw new Error(`Cannot measure: ${GNU_TIME} is missing or is not GNU time. On Debian: apt-get install time`);
  }
}

/** What `executable --version` prints, or undefined if it is not installed. */
export function versionOf(executable: string): string | undefined {
  try {
    const { stdout, stderr } = new Deno.Command(executable, { args: ["--version"] }).outputSync();
    return new TextDecoder().decode(stdout.length > 0 ? stdout : stderr);
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return undefined;
    throw error;
  }
}

/** Each run has a new folder: a build into a used one would only resume. */
export async function measure(program: Program): Promise<Measurement> {
  const scratch = await Deno.makeTempDir({ prefix: "wikimill-bench-" });
  try {
    const timings = join(scratch, "timings");
    const command = program.command(join(scratch, "out"));
    const { success, code, stderr } = await new Deno.Command(GNU_TIME, {
      args: ["--format", "%e %U %S %M", "--output", timings, ...command],
      stdout: "null",
    }).output();
    if (!success) {
      const lastWords = new TextDecoder().decode(stderr).trim().split("\n").slice(-10).join("\n");
      throw new Error(`${program.name} failed with exit code ${code}: ${command.join(" ")}\n${lastWords}`);
    }
    const [wall, user, system, peakKiB] = (await Deno.readTextFile(timings)).split(" ").map(Number);
    return {
      wallSeconds: wall,
      cpuSeconds: user + system,
      peakBytes: peakKiB * 1024,
      parquetBytes: parquetBytesUnder(scratch),
    };
  } finally {
    await Deno.remove(scratch, { recursive: true });
  }
}

function parquetBytesUnder(dir: string): number {
  return readdirSync(dir, { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".parquet"))
    .reduce((total, path) => total + statSync(join(dir, path)).size, 0);
}
