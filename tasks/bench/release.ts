/** Times `release` over loopback beside a local `build` of the same dump. */
import { Command } from "@commander-js/extra-typings";
import { resolve } from "node:path";
import process from "node:process";
import { count } from "../../src/cli/arguments.ts";
import { DumpServer } from "../../test/support/dump_server.ts";
import { StandInHub } from "../../test/support/stand_in_hub.ts";
import { measure, type Measurement, requireGnuTime } from "./measure.ts";
import { buildProgram, wikimillCommand } from "./programs.ts";
import { describeMachine, medianRun, megabytes, resultsTable } from "./report.ts";

const RELEASE = "20260928";

interface Released extends Measurement {
  uploadedBytes: number;
  /** Of this process, which is both servers, and shares the cores with the command. */
  serverSeconds: number;
  requests: number;
  commits: number;
  diskBytes: number;
}

async function bench(dump: string, runs: number): Promise<void> {
  requireGnuTime();
  await using dumps = await DumpServer.start();
  const bytes = Deno.readFileSync(dump), format = dump.endsWith(".bz2") ? "bz2" : "gz";
  dumps.putRelease(RELEASE, format, bytes);
  const flags = ["--format", format, "--dumps-url", dumps.url, "--checksums-url", dumps.url];

  const builds: Measurement[] = [], releases: Released[] = [];
  for (let run = 1; run <= runs; run++) {
    console.error(`Run ${run} of ${runs}`);
    builds.push(await measure(buildProgram(dump)));
    releases.push(await release(flags, false));
  }
  console.error("One more run, for the disk");
  const { diskBytes } = await release(flags, true);

  const built = medianRun(builds), released = medianRun(releases) as Released;
  const ratio = (one: number, other: number, digits = 2): string => `${(one / other).toFixed(digits)}x`;
  console.log(`${dump} (${megabytes(bytes.length)}), median of ${runs}
${describeMachine()}

${resultsTable([{ name: "build", ...built }, { name: "release", ...released }])}

Wall time: ${ratio(released.wallSeconds, built.wallSeconds)} that of build
Uploaded: ${megabytes(released.uploadedBytes)}, ${
    ratio(released.uploadedBytes, released.parquetBytes, 3)
  } the published size
Peak disk: ${megabytes(diskBytes)}, ${ratio(diskBytes, bytes.length)} the dump
The servers: ${
    released.serverSeconds.toFixed(2)
  } s of CPU, ${released.requests} requests, ${released.commits} commits`);
}

/** Watching the disk takes CPU, so a run that does it is not timed. */
async function release(flags: string[], watchesDisk: boolean): Promise<Released> {
  await using hub = await StandInHub.start();
  const ended = new AbortController(), before = process.cpuUsage();
  let watching = Promise.resolve(0);
  const measurement = await measure({
    name: "release",
    command(out: string): string[] {
      if (watchesDisk) watching = peakDisk(out, ended.signal);
      const variables = Object.entries(hub.env).map(([name, value]) => `${name}=${value}`);
      return ["env", ...variables, ...wikimillCommand(["release", RELEASE, "--releases-dir", out, ...flags])];
    },
  }).finally(() => ended.abort());
  const { user, system } = process.cpuUsage(before);
  const published = hub.repos.values().flatMap((repo) => repo.tree(RELEASE).values()).filter(({ sha256 }) => sha256);
  return {
    ...measurement,
    parquetBytes: published.reduce((total, { content }) => total + content.length, 0),
    uploadedBytes: hub.storage.bytesReceived,
    serverSeconds: (user + system) / 1e6,
    requests: hub.requests.length,
    commits: hub.requests.filter((request) => request.includes("/commit/")).length,
    diskBytes: await watching,
  };
}

/** The most that `du` sees, run back to back. */
async function peakDisk(folder: string, ended: AbortSignal): Promise<number> {
  let peak = 0;
  while (!ended.aborted) {
    const { stdout } = await new Deno.Command("du", { args: ["-sk", folder] }).output();
    peak = Math.max(peak, parseInt(new TextDecoder().decode(stdout)) * 1024 || 0);
  }
  return peak;
}

await new Command("deno task bench:release")
  .description("Measure a release against a dump server and a stand-in Hub on loopback, beside a local build.")
  .argument("<dump>", "a .json.gz or .json.bz2 dump")
  .option("--runs <n>", "runs of each; the median by wall time is shown", count, 1)
  .addHelpText("after", "\nExample:\n  deno task bench:release dump.json.gz --runs 3")
  .action((dump, { runs }) => bench(resolve(dump), runs))
  .parseAsync(Deno.args, { from: "user" });
