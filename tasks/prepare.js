// npm runs this before it packs or installs from git, whether or not it has installed Deno yet.
import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import process from "node:process";

const { deno } = JSON.parse(readFileSync("package.json", "utf8")).optionalDependencies;
// npm hands its own flags down, and these two would keep npx from fetching Deno.
const env = { ...process.env, npm_config_global: "false", npm_config_dry_run: "false" };
execSync(`npx -y deno@${deno} task bundle`, { env, stdio: ["ignore", 2, 2] });
