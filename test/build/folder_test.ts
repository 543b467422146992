import assert from "node:assert/strict";
import { fails, start } from "../support/command.ts";
import { dumpText } from "../support/entities.ts";
import { assertTables } from "../support/tables.ts";
import { CAN_MOUNT, chunksIn, digests, item, ndjson, onDisk, site, until } from "./helpers.ts";

const ENTITIES = Array.from({ length: 20 }, (_, i) => item(`Q${i + 1}`)), DUMP = dumpText(ENTITIES);

/** The build must fail, and change nothing. */
async function assertTurnedAway(here, args, message) {
  const before = digests(here.out);
  await fails(here.command(args), message, { cwd: here.path });
  assert.deepEqual(digests(here.out), { ...before, ".wikimill.lock": digests(here.out)[".wikimill.lock"] });
}

Deno.test("build refuses a second process, and is not held up by a dead one", async () => {
  using here = site({ "first.json": DUMP });
  const args = ["first.json", "-", "--chunk-size", "500"];
  // Opened for writing too, the pipe neither brings anything nor ends.
  const first = start(here.command(args), { cwd: here.path, before: "mkfifo pipe; exec <>pipe" });
  try {
    await until(first, () => chunksIn(here.out) > 0);
    await here.refuses(args, /Another wikimill process is working in out/);
  } finally {
    await first.kill();
  }
  await here.build(args, { stdin: ndjson([item("Q99")]) });
  await assertTables(here.out, [...ENTITIES, item("Q99")]);
});

Deno.test("build leaves a finished build as it is, and names what differs from it", async () => {
  using here = site({ "in.json": DUMP, "other.json": DUMP });
  await here.build(["in.json"]);
  const files = digests(here.out);
  assert.match(await here.build(["./in.json", "--workers", "1", "--memory", "400MB"]), /out is already built: 20 ent/);
  assert.deepEqual(digests(here.out), files);

  await assertTurnedAway(here, ["other.json"], /finished build with other inputs \(in\.json\).*another --out/);
  await assertTurnedAway(here, ["in.json", "--limit", "5"], /other options \(no --limit\)/);
  await assertTurnedAway(here, ["in.json", "--file-size", "1MB"], /other options \(--file-size /);
  Deno.truncateSync(`${here.out}/wikidata-labels/en/part-0-of-1.parquet`, 10);
  await assertTurnedAway(here, ["in.json"], /wikidata-labels\/en\/part-0-of-1\.parquet is missing or changed/);
  here.write("in.json", DUMP.replace("label of", "LABEL OF"));
  await assertTurnedAway(here, ["in.json"], /another version of in\.json/);
});

Deno.test("build refuses other inputs on an unfinished build", async () => {
  using here = site({ "cut.json": DUMP.slice(0, -2), "other.json": DUMP });
  await here.refuses(["cut.json", "--chunk-size", "500"], /truncated/);
  await assertTurnedAway(here, ["other.json"], /unfinished build with other inputs \(cut\.json\).*another --out/);
});

Deno.test("build takes a folder in which a run failed before its first chunk", async () => {
  using here = site({ "bad.json": "?", "in.json": DUMP });
  await here.refuses(["bad.json"], /bad\.json, line 1/);
  await here.build(["in.json"]);
  await assertTables(here.out, ENTITIES);
});

Deno.test("build never replaces what it did not write", async () => {
  using here = site({ "in.json": DUMP, out: "a file" });
  await fails(here.command(["in.json"]), /Cannot write into out: it is a file/, { cwd: here.path });
  here.clear();

  Deno.mkdirSync(`${here.out}/wikidata-labels`, { recursive: true });
  here.write("out/wikidata-labels/mine.txt", "mine");
  await assertTurnedAway(here, ["in.json"], /wikidata-labels is not part of a build/);
  Deno.renameSync(`${here.out}/wikidata-labels`, `${here.out}/mine`);

  here.write("out/manifest.json", '{"name":"mine"}');
  await assertTurnedAway(here, ["in.json"], /manifest\.json was not written by wikimill/);
  here.write("out/manifest.json", '{"generator":"wikimill","format":99}');
  await assertTurnedAway(here, ["in.json"], /format 99.*newer wikimill/);
  Deno.removeSync(`${here.out}/manifest.json`);

  await here.build(["in.json"]);
  assert.equal(Deno.readTextFileSync(`${here.out}/mine/mine.txt`), "mine");
});

Deno.test("build explains a read-only folder", { ignore: !CAN_MOUNT }, async () => {
  using here = site({ "in.json": DUMP });
  await here.refuses(["in.json"], /Read-only file system.*out\/.*Make it writable/, { before: onDisk("ro") });
});
