import { Command, Option } from "@commander-js/extra-typings";
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { formatBytes } from "../src/work/units.ts";
import { writeApp } from "./ship/app.ts";
import { CHECKOUT, temporaryFolder } from "./ship/deno.ts";
import { checkEmbedded, compileApp } from "./ship/executable.ts";
import { smoke } from "./ship/smoke.ts";
import { HOST, type Target, TARGETS } from "./ship/targets.ts";

const HELP = `
Examples:
  deno task compile
  deno task compile --target x86_64-unknown-linux-gnu x86_64-pc-windows-msvc`;

const options = new Command("deno task compile")
  .description("Write dist/wikimill, or dist/wikimill-TARGET for each target given, and dist/SHA256SUMS.")
  .addOption(new Option("--target <target...>", "systems to compile for").choices(Object.keys(TARGETS) as Target[]))
  .option("--stand-in", "where Deno's runtime cannot be downloaded: only check what is embedded, and write nothing")
  .addHelpText("after", HELP)
  .parse(Deno.args, { from: "user" }).opts();

const DIST = join(CHECKOUT, "dist");
const given = Deno.env.get("DENORT_BIN");
const runtime = given ? resolve(given) : options.standIn ? Deno.execPath() : undefined;
/** Deno itself compiles in the place of `denort`, but the result only opens a REPL. */
const isStandIn = options.standIn ||
  runtime !== undefined && String(spawnSync(runtime, ["--version"]).stdout).startsWith("deno ");

for (const target of options.target ?? [HOST]) await compile(target);
if (!isStandIn) writeChecksums();

async function compile(target: Target): Promise<void> {
  const name = `wikimill${options.target ? `-${target}` : ""}${TARGETS[target].os === "win32" ? ".exe" : ""}`;
  using stage = temporaryFolder();
  const app = join(stage.path, "app"), executable = join(stage.path, name);
  await writeApp(app, target);
  await compileApp(app, target, executable, runtime);

  const files = checkEmbedded(app, executable),
    notable = files.filter((file) => /worker|\.(node|so|dll|dylib)$/.test(file));
  console.log(`${target}: compiled, ${formatBytes(Deno.statSync(executable).size)}`);
  console.log(`  Embedded: all ${files.length} files, among them\n    ${notable.join("\n    ")}`);
  if (isStandIn) return console.log("  Smoke test: not run, since the runtime was a stand-in. Nothing was written.");

  if (target === HOST) await smoke([executable], stage.path);
  console.log(`  Smoke test: ${target === HOST ? "passed" : `not run, since this machine is ${HOST}`}`);
  Deno.mkdirSync(DIST, { recursive: true });
  Deno.copyFileSync(executable, join(DIST, name));
  console.log(`  Wrote dist/${name}`);
}

function writeChecksums(): void {
  const lines = readdirSync(DIST).filter((name) => name.startsWith("wikimill")).sort().map((name) =>
    `${createHash("sha256").update(Deno.readFileSync(join(DIST, name))).digest("hex")}  ${name}\n`
  );
  Deno.writeTextFileSync(join(DIST, "SHA256SUMS"), lines.join(""));
}
