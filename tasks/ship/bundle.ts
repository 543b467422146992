/** The program as plain JavaScript in one flat folder, from which the executable, image and npm package are made. */
import { cpSync, readdirSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import manifest from "../../package.json" with { type: "json" };
import { CHECKOUT, deno, temporaryFolder } from "./deno.ts";
import { writeNotices } from "./notices.ts";

const SOURCES = ["main.ts", "src", "deno.json", "deno.lock", "package.json"];

/** The one way in which the source names a worker or an asset. */
const OWN_FILE = /new URL\(\s*"(\.[^"]+)",\s*import\.meta\.url,?\s*\)/g;

/** Writes `main.js` and all that it needs, except the dependencies in `package.json`, which are native. */
export async function bundle(out: string): Promise<void> {
  using stage = temporaryFolder();
  for (const name of SOURCES) cpSync(join(CHECKOUT, name), join(stage.path, name), { recursive: true });
  Deno.mkdirSync(out, { recursive: true });

  const entries = ["main.ts"];
  for (const path of flattenReferences(stage.path)) {
    if (path.endsWith(".ts")) {
      entries.push(flatName(path));
      Deno.writeTextFileSync(join(stage.path, flatName(path)), `import "./${path}";\n`);
    } else Deno.copyFileSync(join(stage.path, path), join(out, flatName(path)));
  }
  const external = Object.keys(manifest.dependencies).map((name) => `--external=${name}`);
  await deno(["bundle", "--frozen", "--code-splitting", ...external, "--outdir", out, ...entries], stage.path);
  await writeNotices(out);
}

/** Points each reference to a worker or an asset at its name in the bundle, and gives the files referred to. */
function flattenReferences(root: string): Set<string> {
  const referred = new Set<string>();
  for (const name of readdirSync(join(root, "src"), { recursive: true, encoding: "utf8" })) {
    if (!name.endsWith(".ts")) continue;
    const module = join(root, "src", name), text = Deno.readTextFileSync(module);
    if (text.replace(OWN_FILE, "").includes("import.meta")) {
      throw new Error(`src/${name} cannot be bundled: use import.meta only as new URL("./file", import.meta.url)`);
    }
    const flattened = text.replace(OWN_FILE, (_, reference: string) => {
      const path = relative(root, join(dirname(module), reference)).replaceAll("\\", "/");
      referred.add(path);
      return `new URL("./${flatName(path).replace(/\.ts$/, ".js")}", import.meta.url)`;
    });
    Deno.writeTextFileSync(module, flattened);
  }
  return referred;
}

function flatName(path: string): string {
  return path.replaceAll("/", "-");
}
