/** A quick check that a packaged wikimill has all its parts: each worker, each decoder and DuckDB. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import manifest from "../../package.json" with { type: "json" };
import { CHECKOUT } from "./deno.ts";

/** Nothing here needs the network, and these make sure of it. */
const NOWHERE = "unset://smoke-test";
export const OFFLINE = { HF_ENDPOINT: NOWHERE, WIKIDATA_DUMPS_URL: NOWHERE, WIKIDATA_CHECKSUMS_URL: NOWHERE };

/** Runs `command`, which is wikimill with `folder` as its working folder, and throws at the first wrong answer. */
export async function smoke([program, ...leading]: string[], folder: string): Promise<void> {
  async function expect(output: RegExp, ...args: string[]): Promise<void> {
    const run = await new Deno.Command(program, { args: [...leading, ...args], cwd: folder, env: OFFLINE }).output();
    const [stdout, stderr] = [run.stdout, run.stderr].map((bytes) => new TextDecoder().decode(bytes));
    assert.ok(run.success && output.test(stdout), `wikimill ${args.join(" ")} gave ${run.code}:\n${stdout}${stderr}`);
  }
  const fixture = (name: string): Uint8Array => Deno.readFileSync(join(CHECKOUT, "fixtures", name));
  Deno.writeFileSync(join(folder, "dump.json.gz"), gzipSync(fixture("demo.json")));
  Deno.writeFileSync(join(folder, "dump.json.bz2"), fixture("smoke.json.bz2"));
  Deno.writeFileSync(join(folder, "pages.xml"), fixture("wikipedia/demo.xml"));

  await expect(RegExp(`^${RegExp.escape(manifest.version)}\n$`), "--version");
  for (const format of ["gz", "bz2"]) {
    await expect(/^Built /, "build", `dump.json.${format}`, "--out", format);
    await expect(/Douglas Adams/, "get", format, "Q42");
  }
  await expect(/^name\nDouglas Adams\n$/, "sql", "bz2", "SELECT label('Q42', 'en') AS name");
  await expect(/./, "verify", "gz", "--against", "dump.json.gz");
  await expect(/pages/, "wikipedia", "parse", "pages.xml", "--out", "wiki");
  await expect(/^linked\ntrue\n$/, "sql", "wiki", "SELECT count(*) > 0 AS linked FROM links");
}
