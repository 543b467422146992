import { createHash } from "node:crypto";
import { cpSync, existsSync, readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { site } from "../build/helpers.ts";
import { fails, succeeds, wikimill } from "../support/command.ts";
import { dumpText } from "../support/entities.ts";
import { query } from "../support/tables.ts";

export const REAL_DATA = fileURLToPath(new URL("../../../shared/data/wikidata", import.meta.url));
export const NEEDS_REAL_DATA = { ignore: !existsSync(REAL_DATA) };

/** A scratch folder with a build of the entities, or of the text, in `out`. Commands run in that folder. */
export async function built(input, flags = []) {
  const here = site({ "in.json": typeof input === "string" ? input : dumpText(input) }), cwd = here.path;
  await here.build(["in.json", ...flags]);
  return {
    ...here,
    run: (args, options) => wikimill(args, { cwd, ...options }),
    ok: (args, options) => succeeds(args, { cwd, ...options }),
    fails: (args, message, options) => fails(args, message, { cwd, ...options }),
    /** Another copy of the build, to damage. Without its manifest it is what a download of the repos would be. */
    copy(name, { manifest = true } = {}) {
      cpSync(here.out, here.at(name), { recursive: true });
      if (!manifest) Deno.removeSync(here.at(name, "manifest.json"));
      return here.at(name);
    },
  };
}

/** The paths of a key's files, from the build's folder. */
export function partsOf(build, folder) {
  return readdirSync(`${build}/${folder}`).sort().map((name) => `${folder}/${name}`);
}

/** Has DuckDB write a file anew from a query on `rows`, its present content. */
export async function rewrite(build, path, select) {
  const file = `${build}/${path}`;
  await query(`COPY (WITH rows AS (FROM '${file}') ${select}) TO '${file}.new' (FORMAT parquet, PARQUET_VERSION v1)`);
  Deno.renameSync(`${file}.new`, file);
}

/** Makes the manifest agree with a file that was changed, as a faulty build would have. */
export async function relist(build, path) {
  const manifest = JSON.parse(Deno.readTextFileSync(`${build}/manifest.json`)),
    bytes = Deno.readFileSync(`${build}/${path}`);
  const [{ rows }] = await query(`SELECT count(*) AS rows FROM '${build}/${path}'`);
  const sha256 = createHash("sha256").update(bytes).digest("hex");
  Object.assign(manifest.files.find((file) => file.path === path), { rows, bytes: bytes.length, sha256 });
  Deno.writeTextFileSync(`${build}/manifest.json`, JSON.stringify(manifest));
}

export function byId(entities) {
  return entities.toSorted((a, b) => a.id < b.id ? -1 : 1);
}

export const terms = (texts) =>
  Object.fromEntries(Object.entries(texts).map(([language, value]) => [language, { language, value }]));

/** A dump-shaped entity. Each statement is `[property, value type, value, more members]`. */
export function entity(id, labels, statements = [], members = {}) {
  const claims = {};
  for (const [property, type, value, more] of statements) {
    (claims[property] ??= []).push({
      mainsnak: snak(property, type, value),
      type: "statement",
      rank: "normal",
      ...more,
    });
  }
  const own = id[0] === "Q" ? { type: "item", sitelinks: {} } : { type: "property", datatype: "string" };
  return { ...own, id, labels: terms(labels), descriptions: {}, aliases: {}, claims, ...members };
}

export function snak(property, type, value) {
  return value === undefined
    ? { snaktype: type, property }
    : { snaktype: "value", property, datavalue: { value, type } };
}

/** A statement whose value is an item, for `entity`. */
export function pointing(property, id, more) {
  return [property, "wikibase-entityid", { "entity-type": "item", "numeric-id": Number(id.slice(1)), id }, more];
}
