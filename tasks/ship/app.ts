import { readdirSync } from "node:fs";
import { join } from "node:path";
import manifest from "../../package.json" with { type: "json" };
import { bundle } from "./bundle.ts";
import { CHECKOUT, deno } from "./deno.ts";
import { type Target, TARGETS } from "./targets.ts";

/** What Deno is told when it runs or compiles the bundle: every permission that it needs, and no other. */
export const DENO_FLAGS = manifest.config.denoFlags.split(" ");

/** Writes a folder that needs only Deno: the bundle, and the native packages of one target. */
export async function writeApp(out: string, target: Target): Promise<void> {
  await bundle(out);
  const { type, dependencies } = manifest, { os, arch } = TARGETS[target], lock = join(out, "deno.lock");
  Deno.writeTextFileSync(join(out, "package.json"), JSON.stringify({ type, dependencies }));
  // A configuration of its own keeps Deno from finding the checkout's, and the lock file has it check the packages.
  Deno.writeTextFileSync(join(out, "deno.json"), '{"nodeModulesDir":"manual","nodeModulesLinker":"hoisted"}');
  Deno.copyFileSync(join(CHECKOUT, "deno.lock"), lock);
  await deno(["install", "--os", os, "--arch", arch], out);

  // Deno runs on glibc only, but installs the libraries for musl too.
  const musl = readdirSync(join(out, "node_modules/@duckdb")).filter((name) => name.endsWith("-musl"));
  const unused = [
    "deno.json",
    "deno.lock",
    "node_modules/.deno",
    ...musl.map((name) => `node_modules/@duckdb/${name}`),
  ];
  for (const name of unused) Deno.removeSync(join(out, name), { recursive: true });
}
