import assert from "node:assert/strict";
import { mkdirSync, readdirSync } from "node:fs";
import { dirname } from "node:path";
import { gzipSync } from "node:zlib";
import { sampleEntities } from "../build/helpers.ts";
import { fails, scratch, start, wikimill } from "../support/command.ts";
import { DumpServer } from "../support/dump_server.ts";
import { dumpText } from "../support/entities.ts";
import { StandInHub, TOKEN, USER } from "../support/stand_in_hub.ts";
import { assertTables } from "../support/tables.ts";

export const FIRST = "20260928", SECOND = "20261005";
export const ENTITIES = sampleEntities(120, 1);

const TABLES = ["labels", "descriptions", "aliases", "links", "claims", "claims_labels", "entities"];
export const MAIN_REPOS = TABLES.map((table) => `wikidata-${table}`);
export const REPOS = [...MAIN_REPOS, ...TABLES.map((table) => `wikidata-scholar-${table}`)];

/** As a server's answer, a stall. */
export const NEVER = new Promise(() => {});

/** A gzip dump of many members, as Wikimedia's is. */
export function gzipDump(entities, level = 6) {
  const text = Buffer.from(dumpText(entities)), step = Math.ceil(text.length / 24);
  return Buffer.concat(
    Array.from({ length: 24 }, (_, i) => gzipSync(text.subarray(i * step, (i + 1) * step), { level })),
  );
}

/** A dump server with these releases, a Hub, and a folder to work in. No command may print the token. */
export async function world(releases = {}) {
  const [dumps, hub, folder] = [await DumpServer.start(), await StandInHub.start(), scratch()];
  for (const [release, entities] of Object.entries(releases)) dumps.putRelease(release, "gz", gzipDump(entities));
  const env = {
    ...hub.env,
    WIKIDATA_DUMPS_URL: dumps.url,
    WIKIDATA_CHECKSUMS_URL: dumps.url,
    WIKIDATA_DUMP_FORMAT: "gz",
  };
  const options = (more) => ({ cwd: folder.path, env: { ...env, WIKIDATA_WORKERS: "1", ...more } });
  const repo = (name, owner = USER) => hub.repos.get(`${owner}/${name}`);
  return {
    dumps,
    hub,
    repo,
    at: folder.at,
    text: (path) => Deno.readTextFileSync(folder.at(path)),
    start: (line, more, before) => start(line.split(" "), { ...options(more), before }),
    async run(line, more) {
      const { code, stdout, stderr } = await wikimill(line.split(" "), options(more));
      assert.equal(code, 0, stderr);
      assert.ok(!(stdout + stderr).includes(TOKEN));
      return stdout;
    },
    async refuses(line, message, more, before) {
      const stderr = await fails(line.split(" "), message, { ...options(more), before });
      assert.ok(!stderr.includes(TOKEN));
      return stderr;
    },
    /** Every path in the folder that matches. */
    local: (pattern) => readdirSync(folder.path, { recursive: true }).filter((path) => pattern.test(path)).sort(),
    /** The repos at `revision` must hold just the reference's rows for these entities. */
    async assertPublished(revision, entities) {
      using copy = scratch();
      for (const name of REPOS) {
        for (const [path, { content, sha256 }] of repo(name).tree(revision)) {
          if (!sha256) continue;
          mkdirSync(dirname(copy.at(name, path)), { recursive: true });
          Deno.writeFileSync(copy.at(name, path), content);
        }
      }
      await assertTables(copy.path, entities);
    },
    async [Symbol.asyncDispose]() {
      folder[Symbol.dispose]();
      await dumps[Symbol.asyncDispose]();
      await hub[Symbol.asyncDispose]();
    },
  };
}

export function filesAt(repo, revision) {
  return Object.fromEntries([...repo.tree(revision)].map(([path, { oid }]) => [path, oid]).sort());
}

/** All that a reader can see of the Hub: each repo's refs and their files. */
export function stateOf(hub) {
  const refs = (repo) => [...repo.branches.keys(), ...repo.tags.keys()].sort().map((ref) => [ref, filesAt(repo, ref)]);
  return Object.fromEntries([...hub.repos].map(([id, repo]) => [id, Object.fromEntries(refs(repo))]).sort());
}

export function cardOf(repo, revision = "main") {
  return String(repo.tree(revision).get("README.md").content);
}

export function writesIn(hub) {
  return hub.requests.filter((request) => !request.startsWith("GET"));
}
