import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { CHECKOUT, deno } from "../../tasks/ship/deno.ts";
import { checkEmbedded } from "../../tasks/ship/executable.ts";
import { HOST, TARGETS } from "../../tasks/ship/targets.ts";
import { digests } from "../build/helpers.ts";
import { scratch } from "../support/command.ts";

Deno.test("compile with a stand-in embeds every worker and one DuckDB, and claims no more", async () => {
  const dist = () => existsSync(`${CHECKOUT}/dist`) && digests(`${CHECKOUT}/dist`), before = dist();
  const report = await deno(["task", "compile", "--stand-in"], CHECKOUT);
  console.log(report);

  const isWorker = (name) => name.endsWith(".ts") && /^serve\(/m.test(readFileSync(`${CHECKOUT}/src/${name}`, "utf8"));
  const workers = readdirSync(`${CHECKOUT}/src`, { recursive: true }).filter(isWorker);
  assert.ok(workers.length > 0);
  for (const name of workers) assert.ok(report.includes(name.replaceAll("/", "-").replace(/ts$/, "js")), name);
  const { os, arch } = TARGETS[HOST];
  assert.deepEqual(report.match(/node-bindings-[^/]+(?=\/libduckdb)/g), [`node-bindings-${os}-${arch}`]);
  assert.match(report, /Smoke test: not run/);
  assert.deepEqual(dist(), before);
});

Deno.test("checkEmbedded finds files in any order, and names one that is absent", () => {
  using folder = scratch();
  Deno.mkdirSync(folder.at("app"));
  for (const name of ["a", "b"]) Deno.writeTextFileSync(folder.at("app", name), `file ${name}`);
  Deno.writeTextFileSync(folder.at("whole"), "runtime, file b, file a");
  Deno.writeTextFileSync(folder.at("partial"), "runtime, file a");
  assert.deepEqual(checkEmbedded(folder.at("app"), folder.at("whole")), ["a", "b"]);
  assert.throws(() => checkEmbedded(folder.at("app"), folder.at("partial")), /lacks b/);
});
