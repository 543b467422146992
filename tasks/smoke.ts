/** `deno task smoke FILE` runs the smoke test on an executable. */
import { resolve } from "node:path";
import { temporaryFolder } from "./ship/deno.ts";
import { smoke } from "./ship/smoke.ts";

if (Deno.args.length !== 1 || Deno.args[0].startsWith("-")) {
  console.error("Usage: deno task smoke FILE, such as dist/wikimill");
  Deno.exit(1);
}
using folder = temporaryFolder();
await smoke([resolve(Deno.args[0])], folder.path);
console.log("Smoke test: passed");
