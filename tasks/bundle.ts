import { Command } from "@commander-js/extra-typings";
import { join } from "node:path";
import { remove } from "../src/work/files.ts";
import { writeApp } from "./ship/app.ts";
import { bundle } from "./ship/bundle.ts";
import { CHECKOUT } from "./ship/deno.ts";
import { HOST } from "./ship/targets.ts";

const { standalone } = new Command("deno task bundle")
  .description("Write the program as plain JavaScript to bundle/, for the npm package or the container image.")
  .option("--standalone", "add DuckDB for this machine, so that the folder needs only Deno")
  .parse(Deno.args, { from: "user" }).opts();

const out = join(CHECKOUT, "bundle");
remove(out);
await (standalone ? writeApp(out, HOST) : bundle(out));
