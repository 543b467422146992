/** Pipes a large dump through `build`, verifies the result, and shows whether either grows as it goes. Linux only. */
import { Command } from "@commander-js/extra-typings";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ifFound } from "../../src/work/files.ts";
import { formatBytes } from "../../src/work/units.ts";
import { wikimillCommand } from "./programs.ts";

const SAMPLE_MS = 200;
const TICKS_PER_SECOND = 100;
const PARTS = 4;

interface Sample {
  cpuSeconds: number;
  /** The serial part of `cpuSeconds`. */
  mainThreadSeconds: number;
  residentBytes: number;
  openFiles: number;
  /** The share of the dump that has gone into the pipe. */
  piped: number;
}

const [dump] = new Command("deno task bench:soak").argument("<dump>", "a dump of tens of GB of JSON").parse().args;
const dumpBytes = Deno.statSync(dump).size;
let pipedBytes = 0;

function cpuSecondsOf(task: string): number {
  const [user, system] = readFileSync(`/proc/${task}/stat`, "utf8").split(") ")[1].split(" ").slice(11, 13).map(Number);
  return (user + system) / TICKS_PER_SECOND;
}

function sample(pid: number): Sample {
  return {
    cpuSeconds: cpuSecondsOf(`${pid}`),
    mainThreadSeconds: cpuSecondsOf(`${pid}/task/${pid}`),
    residentBytes: 1024 * Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1] ?? 0),
    openFiles: readdirSync(`/proc/${pid}/fd`).length,
    piped: pipedBytes / dumpBytes,
  };
}

async function watch(args: string[], input: ReadableStream<Uint8Array>): Promise<Sample[]> {
  const [program, ...rest] = wikimillCommand(args), samples: Sample[] = [];
  const child = new Deno.Command(program, { args: rest, stdin: "piped" }).spawn();
  const timer = setInterval(() => ifFound(() => samples.push(sample(child.pid))), SAMPLE_MS);
  const [{ success }] = await Promise.all([child.status, input.pipeTo(child.stdin)]);
  clearInterval(timer);
  if (!success) throw new Error(`wikimill ${args[0]} failed`);
  return samples;
}

/** `shareOf` says how far through the stage a sample is. */
function report(stage: string, samples: Sample[], shareOf: (sample: Sample, index: number) => number): void {
  const parts = Map.groupBy(samples, (sample, index) => Math.floor(PARTS * shareOf(sample, index)));
  const row = (name: string, cell: (part: Sample[]) => string | number): void =>
    console.log(`| ${stage} | ${name} | ${[...parts.values()].map(cell).join(" | ")} |`);
  row("CPU", (part) => `${(part.at(-1)!.cpuSeconds - part[0].cpuSeconds).toFixed(1)} s`);
  row("Of that, main thread", (part) => `${(part.at(-1)!.mainThreadSeconds - part[0].mainThreadSeconds).toFixed(1)} s`);
  row("Memory", (part) => formatBytes(Math.max(...part.map(({ residentBytes }) => residentBytes))));
  row("Open files", (part) => Math.max(...part.map(({ openFiles }) => openFiles)));
}

const folder = Deno.makeTempDirSync({ prefix: "wikimill-bench-" }), tables = join(folder, "tables");
try {
  const counted = Deno.openSync(dump).readable.pipeThrough(
    new TransformStream({
      transform(bytes, controller): void {
        pipedBytes += bytes.length;
        controller.enqueue(bytes);
      },
    }),
  );
  const built = await watch(["build", "-", "--out", tables], counted);
  const verified = await watch(["verify", tables], ReadableStream.from([]));
  const reading = built.filter(({ piped }) => piped < 1), writing = built.slice(reading.length);

  console.log("\n| Stage | By quarter | 1 | 2 | 3 | 4 |\n| --- | --- | --: | --: | --: | --: |");
  report("Reading", reading, ({ piped }) => piped);
  report("Writing", writing, (_, index) => index / writing.length);
  report("`verify`", verified, (_, index) => index / verified.length);
} finally {
  Deno.removeSync(folder, { recursive: true });
}
