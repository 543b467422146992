import { readdirSync } from "node:fs";
import { join } from "node:path";
import { CHECKOUT, deno } from "./deno.ts";

interface NpmPackage {
  name: string;
  version: string;
  localPath: string;
}

/**
 * The bundler heads each module with its path in Deno's cache. This shortens those paths, so that they say nothing of
 * the machine, and gathers the licences of the packages that they name.
 */
export async function writeNotices(bundle: string): Promise<void> {
  const packages: NpmPackage[] = Object.values(
    JSON.parse(await deno(["info", "--json", "main.ts"], CHECKOUT)).npmPackages,
  );
  const bundled = new Set<NpmPackage>();
  for (const path of readdirSync(bundle).filter((name) => name.endsWith(".js")).map((name) => join(bundle, name))) {
    let text = Deno.readTextFileSync(path);
    for (const found of packages) {
      const release = `${found.name}/${found.version}/`;
      if (!text.includes(`/${release}`)) continue;
      bundled.add(found);
      text = text.replace(RegExp(`^( *(?:// |")).*/${RegExp.escape(release)}`, "gm"), `$1${release}`);
    }
    Deno.writeTextFileSync(path, text);
  }
  const notices = packages.filter((found) => bundled.has(found))
    .map(({ name, version, localPath }) => `\n==== ${name} ${version} ====\n\n${licenceIn(localPath)}`);
  Deno.writeTextFileSync(join(bundle, "LICENSES.txt"), [licenceIn(CHECKOUT), ...notices].join("\n"));
}

/** Some packages only name their licence. */
function licenceIn(folder: string): string {
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  if (file) return Deno.readTextFileSync(join(folder, file));
  return `Licence: ${JSON.parse(Deno.readTextFileSync(join(folder, "package.json"))).license}\n`;
}
