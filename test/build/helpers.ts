import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync } from "node:fs";
import { relative } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fails, scratch, succeeds } from "../support/command.ts";
import { generateEntities } from "../support/entities.ts";
import { query } from "../support/tables.ts";

export const WORK = ".wikimill-work";

/** Has the command count its changes to the disk, and kill itself at the one that KILL_AT names. */
export const KILL_SWITCH = `deno=$1; shift 2; set -- "$deno" run --preload '${
  import.meta.resolve("./kill_switch.ts")
}' "$@"`;

/** A scratch folder with these files in it. Builds run there, into `out`. */
export function site(files = {}) {
  const folder = scratch(), out = folder.at("out");
  const write = (name, content) => Deno.writeFileSync(folder.at(name), Buffer.from(content));
  for (const [name, content] of Object.entries(files)) write(name, content);
  const command = (args) => ["build", ...args, "--out", "out"];
  return {
    ...folder,
    out,
    write,
    command,
    build: (args, options) => succeeds(command(args), { cwd: folder.path, ...options }),
    /** The build must fail, and leave nothing that looks finished. */
    async refuses(args, message, options) {
      const stderr = await fails(command(args), message, { cwd: folder.path, ...options });
      assert.deepEqual(existsSync(out) ? readdirSync(out).filter((name) => !name.startsWith(".")) : [], []);
      return stderr;
    },
    manifest: () => JSON.parse(Deno.readTextFileSync(`${out}/manifest.json`)),
    quarantine: () => query(`FROM '${out}/quarantine/*.parquet' ORDER BY input, "offset"`),
    clear: () => Deno.removeSync(out, { recursive: true }),
  };
}

/** The SHA-256 of every file under `dir`, by its path from there. */
export function digests(dir) {
  const paths = readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => `${entry.parentPath}/${entry.name}`);
  const sha256 = (path) => createHash("sha256").update(Deno.readFileSync(path)).digest("hex");
  return Object.fromEntries(paths.sort().map((path) => [relative(dir, path), sha256(path)]));
}

/** Realistic entities in a few languages, since a small build spends most of its time on the number of files. */
export function sampleEntities(count, seed) {
  const isKept = ([code]) => /^(en|mul|de|zh)/.test(code);
  return generateEntities(count, seed).map((entity) => {
    for (const map of ["labels", "descriptions", "aliases", "sitelinks"]) {
      entity[map] &&= Object.fromEntries(Object.entries(entity[map]).filter(isKept));
    }
    return entity;
  });
}

export function item(id, label = `label of ${id}`, members = {}) {
  return { type: "item", id, labels: { en: { language: "en", value: label } }, ...members };
}

export function statement(property, type, value) {
  const mainsnak = { snaktype: "value", property, datavalue: { value, type } };
  return { mainsnak, type: "statement", rank: "normal" };
}

export function ndjson(entities) {
  return entities.map((entity) => `${JSON.stringify(entity)}\n`).join("");
}

/** Numbers in [0, 1) that depend only on `seed`. */
export function fractions(count, seed) {
  const fraction = (index) => createHash("md5").update(`${seed} ${index}`).digest().readUInt32BE() / 2 ** 32;
  return Array.from({ length: count }, (_, index) => fraction(index));
}

export function shuffled(items, seed) {
  return fractions(items.length, seed).map((key, i) => [key, items[i]]).sort(([a], [b]) => a - b).map(([, x]) => x);
}

export function chunksIn(out) {
  const ledger = `${out}/${WORK}/chunks.jsonl`;
  return existsSync(ledger) ? Deno.readTextFileSync(ledger).split("\n").length - 1 : 0;
}

/** Waits for something that a running command is about to do. */
export async function until(run, condition) {
  while (!condition()) {
    if (!run.isRunning()) assert.fail(`The command ended too soon:\n${(await run.finished).stderr}`);
    await setTimeout(5);
  }
}

export const CAN_MOUNT = spawnSync("unshare", ["-rm", "mount", "-t", "tmpfs", "none", "/tmp"]).status === 0;

/** Shell commands that put `out` on a disk of its own for one run, and copy what is on it back afterwards. */
export function onDisk(mountOptions) {
  const script = `mkdir out && mount -t tmpfs -o ${mountOptions} none out || exit 99
    "$@"; code=$?
    cp -a out saved; umount out; rmdir out; mv saved out; exit $code`;
  return `exec unshare -rm sh -c '${script}' sh "$@"`;
}
