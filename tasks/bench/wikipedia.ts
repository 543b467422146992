/** Times `wikimill wikipedia` beside lbzip2 and wtf_wikipedia, at the scale of English, and on hostile text. */
import { Command, Option } from "@commander-js/extra-typings";
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { count, list, size } from "../../src/cli/arguments.ts";
import { readManifest } from "../../src/wikipedia/manifest.ts";
import { remove } from "../../src/work/files.ts";
import { formatBytes, formatCount } from "../../src/work/units.ts";
import { measure, requireGnuTime } from "./measure.ts";
import { type Program, wikimillCommand } from "./programs.ts";
import { describeMachine, medianRun, megabytes, type Result, resultsTable } from "./report.ts";
import { graphTitle, growDump, writeGraphDump, writeHostileDump, writeShapedDump } from "./wikipedia_inputs.ts";
import { SHAPES } from "./wikipedia_shapes.ts";

const PEER = fileURLToPath(new URL("wikipedia_peer.ts", import.meta.url));
const PEER_BYTES = 10e6;
const FAVORITES = 100;

const HOSTILE = [
  ["[["],
  ["{{"],
  ["[[", "]]"],
  ["{{", "}}"],
  ["{{ ", "}} "],
  ["{{a|", "}}"],
  ["[[File:a|", "]]"],
  ["[[a|"],
  ["<ref>"],
  ["<ref "],
  ["<b "],
  ["<!--"],
  ["<gallery>a|", "</gallery>"],
  ["[[%41"],
  ["{{{{{|", "}}}}}"],
];

function wikipedia(...args: string[]): string[] {
  return wikimillCommand(["wikipedia", ...args]);
}

function parseProgram(name: string, dump: string): Program {
  return { name, command: (out) => wikipedia("parse", dump, "--out", out) };
}

function run([program, ...args]: string[]): string {
  const { success, stdout } = new Deno.Command(program, { args, stderr: "inherit" }).outputSync();
  if (!success) throw new Error(`${program} ${args.join(" ")} failed`);
  return new TextDecoder().decode(stdout);
}

/** Inputs are kept for the next run. One that is there is whole. */
function made(path: string, make: (path: string) => void): string {
  if (existsSync(path)) return path;
  console.error(`Making ${path}`);
  make(`${path}.partial`);
  Deno.renameSync(`${path}.partial`, path);
  return path;
}

/** Programs take turns, so that a slow spell of the machine falls on all of them alike. */
async function measureAll(programs: Program[], runs: number): Promise<Result[]> {
  const all = programs.map((): Result[] => []);
  for (let i = 0; i < runs; i++) {
    for (const [p, program] of programs.entries()) all[p].push({ name: program.name, ...await measure(program) });
  }
  return all.map((results, p) => ({ name: programs[p].name, ...medianRun(results) }));
}

async function benchParse(sample: string, options: { size: number; runs: number; dir: string }): Promise<void> {
  const stem = join(options.dir, basename(sample)), xml = (): string => run(["lbzip2", "-dcf", sample]);
  const plain = made(`${stem}-${options.size}.xml`, (path) => growDump(path, xml(), options.size));
  const small = made(`${stem}-${PEER_BYTES}.xml`, (path) => growDump(path, xml(), PEER_BYTES));
  const packed = made(`${plain}.bz2`, (path) => run(["sh", "-c", 'lbzip2 -c "$0" > "$1"', plain, path]));
  if (options.runs === 0) return;
  const [fromBz2, lbzip2, fromXml] = await measureAll([
    parseProgram("parse, from bz2", packed),
    { name: "lbzip2 -dc", command: () => ["lbzip2", "-dc", packed] },
    parseProgram("parse, from XML", plain),
  ], options.runs);
  const peer = JSON.parse(run([Deno.execPath(), "run", "-A", "--no-config", PEER, small])).bytesPerSecond;
  const bytes = Deno.statSync(plain).size, own = bytes / fromXml.cpuSeconds;
  console.log(`${basename(sample)} grown to ${megabytes(bytes)}, median of ${options.runs}\n`);
  console.log(resultsTable([fromBz2, lbzip2, fromXml]));
  console.log(`\nFrom bz2: ${(fromBz2.wallSeconds / lbzip2.wallSeconds).toFixed(2)}x the wall time of lbzip2`);
  console.log(
    `From XML: ${megabytes(own)} a CPU-second, ${(own / peer).toFixed(0)}x wtf_wikipedia's ${megabytes(peer)}`,
  );
}

interface GraphOptions {
  articles: number;
  links: number;
  runs: number;
  dir: string;
  only?: string;
}

async function benchGraph({ articles, links, runs, dir, only = "" }: GraphOptions): Promise<void> {
  const stem = join(dir, `graph-${articles}-${links}`), parsed = `${stem}-parsed`, favorites = `${stem}-favorites.txt`;
  const dump = made(`${stem}.xml`, (path) => writeGraphDump(path, articles, links));
  if (runs === 0) return;
  Deno.writeTextFileSync(favorites, Array.from({ length: FAVORITES }, (_, i) => `${graphTitle(i)}\n`).join(""));
  const wanted = String(Math.ceil(articles / 70));
  const programs: Program[] = [
    { name: "parse", command: () => (remove(parsed), wikipedia("parse", dump, "--out", parsed)) },
    {
      name: `select, ${FAVORITES} favorites, --count ${wanted}`,
      command: (out) => wikipedia("select", parsed, "--favorites", favorites, "--count", wanted, "--out", out),
    },
  ];
  const results = await measureAll(programs.filter(({ name }) => name.startsWith(only)), runs);
  const { graph } = readManifest(parsed)!, xml = megabytes(Deno.statSync(dump).size);
  console.log(`${formatCount(graph.articles)} articles, ${formatCount(graph.links)} links, ${xml} of XML\n`);
  console.log(resultsTable(results));
}

async function benchHostile({ dir }: { dir: string }): Promise<void> {
  console.log("| Text | CPU, 2 MB | CPU, 8 MB |\n| --- | --: | --: |");
  for (const units of [["plain text "], ...HOSTILE]) {
    const times: string[] = [];
    for (const bytes of [2e6, 8e6]) {
      writeHostileDump(join(dir, "hostile.xml"), units, bytes);
      times.push(`${(await measure(parseProgram("parse", join(dir, "hostile.xml")))).cpuSeconds.toFixed(2)} s`);
    }
    console.log(`| \`${units.join("…").replaceAll("|", "\\|")}\` | ${times.join(" | ")} |`);
  }
}

async function benchShapes(options: { size: number; shapes?: string[]; workers?: string; dir: string }): Promise<void> {
  const dump = join(options.dir, "shape.xml"), parsed = join(options.dir, "shape-parsed");
  const parse = ["parse", dump, "--out", parsed, ...options.workers ? ["--workers", options.workers] : []];
  console.log("| Shape | `parse` | adding `--text-files` | `select`, all |\n| --- | --: | --: | --: |");
  for (const name of options.shapes ?? Object.keys(SHAPES)) {
    writeShapedDump(dump, SHAPES[name], options.size);
    remove(parsed);
    const cells: string[] = [];
    for (
      const args of [() => parse, () => [...parse, "--text-files"], (out: string) => ["select", parsed, "--out", out]]
    ) {
      const { cpuSeconds, peakBytes } = await measure({ name, command: (out) => wikipedia(...args(out)) });
      cells.push(`${(cpuSeconds / options.size * 1e9).toFixed(0)} s/GB, ${formatBytes(peakBytes)}`);
    }
    console.log(`| ${name} | ${cells.join(" | ")} |`);
  }
}

const DIR = ["--dir <dir>", "where the generated inputs are kept"] as const;
const RUNS = [
  "--runs <n>",
  "runs of each program; 0 only makes the inputs",
  (text: string) => Number(text),
  1,
] as const;

const bench = new Command("deno task bench:wikipedia")
  .description("Measure wikimill wikipedia.")
  .addHelpText("after", "\nExample:\n  deno task bench:wikipedia parse enwiki-sample.xml.bz2 --dir /tmp/bench --runs 3")
  .hook("preAction", (_, command) => {
    requireGnuTime();
    Deno.mkdirSync(String(command.opts().dir), { recursive: true });
    console.log(describeMachine());
  });
bench.command("parse").description("parse a grown dump, beside lbzip2 and wtf_wikipedia")
  .argument("<sample>", "a real dump, plain or bzip2, whose pages are repeated")
  .option("--size <size>", "XML to make of it", size(1), 500e6)
  .option(...RUNS).requiredOption(...DIR).action(benchParse);
bench.command("graph").description("parse and select from a generated graph")
  .option("--articles <n>", "articles", count, 7e6)
  .option("--links <n>", "links", count, 200e6)
  .addOption(
    new Option("--only <command>", "measure one command; select uses the last parse").choices(["parse", "select"]),
  )
  .option(...RUNS).requiredOption(...DIR).action(benchGraph);
bench.command("hostile").description("parse pages of unclosed and deeply nested markup")
  .requiredOption(...DIR).action(benchHostile);
bench.command("shapes").description("parse and select from wikis of odd kinds")
  .option("--size <size>", "XML of each", size(1), 100e6)
  .option("--shapes <names>", `some of ${Object.keys(SHAPES).join(", ")}`, list)
  .option("--workers <n>", "passed on to parse")
  .requiredOption(...DIR).action(benchShapes);
await bench.parseAsync(Deno.args, { from: "user" });
