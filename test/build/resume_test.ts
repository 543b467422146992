import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { constants, gzipSync, zstdCompressSync } from "node:zlib";
import { filter, isMissing } from "../input/helpers.ts";
import { fails, wikimill } from "../support/command.ts";
import { dumpText } from "../support/entities.ts";
import { rounds } from "../support/rounds.ts";
import { assertTables } from "../support/tables.ts";
import {
  CAN_MOUNT,
  chunksIn,
  digests,
  fractions,
  item,
  KILL_SWITCH,
  ndjson,
  onDisk,
  sampleEntities,
  shuffled,
  site,
  WORK,
} from "./helpers.ts";

const BASE = sampleEntities(800);
const ENTITIES = shuffled(
  [...BASE, ...sampleEntities(800, 2).filter((_, i) => i % 20 === 0), ...BASE.slice(0, 40)],
  3,
);
/** With values for the quarantine, which must survive too. */
const DUMP = dumpText(ENTITIES.map((entity, i) => i % 50 === 0 ? { ...entity, novel: i } : entity));
const SIZES = ["--chunk-size", "40k", "--file-size", "8k"];

function killedAt(change, here, args, options = {}) {
  return wikimill(here.command(args), {
    cwd: here.path,
    before: KILL_SWITCH,
    env: { KILL_AT: `${change}` },
    ...options,
  });
}

/** What a run that nothing disturbs leaves, and how many changes to the disk it makes. */
async function undisturbed(here, args, options) {
  const { code, stderr } = await killedAt(Infinity, here, args, options);
  assert.equal(code, 0, stderr);
  const files = digests(here.out), changes = Number(/(\d+) changes/.exec(stderr)[1]);
  return { files, changes };
}

function stageOf(here, { code, stderr }) {
  assert.equal(code, 137, stderr);
  assert.ok(!existsSync(`${here.out}/manifest.json`));
  return existsSync(`${here.out}/wikidata-aliases`) ? "placing" : /Writing/.test(stderr) ? "writing" : "reading";
}

Deno.test("build gives the same bytes after kill -9 at any stage", async () => {
  using here = site({ "in.json": DUMP });
  const args = ["in.json", ...SIZES], { files, changes } = await undisturbed(here, args);
  await assertTables(here.out, ENTITIES);

  // The last changes come after the manifest.
  const stages = new Set(), span = (changes - 10) / rounds(4);
  const spread = fractions(rounds(4), 4).map((fraction, i) => Math.ceil((i + fraction) * span));
  for (const [trial, change] of [3, 30, ...spread, changes - 10].entries()) {
    here.clear();
    stages.add(stageOf(here, await killedAt(change, here, args)));
    await here.build([...args, "--workers", `${1 + trial % 3}`]);
    assert.deepEqual(digests(here.out), files, `after a kill at change ${change}`);
  }
  assert.deepEqual([...stages], ["reading", "writing", "placing"]);

  here.clear();
  await killedAt(changes, here, args);
  assert.match(await here.build(args), /already built/);
  assert.deepEqual(digests(here.out), files, "after a kill before the work folder is deleted");
});

Deno.test("build gets there through one kill after another", { ignore: isMissing("bzip2") }, async () => {
  const third = Math.floor(ENTITIES.length / 3), part = (i) => dumpText(ENTITIES.slice(i * third, (i + 1) * third));
  using here = site({
    "a.bz2": filter("bzip2", ["-1"], Buffer.from(part(0))),
    "b.gz": Buffer.concat([gzipSync(part(1).slice(0, 3e5)), gzipSync(part(1).slice(3e5))]),
    "c.json": part(2),
  });
  const args = ["a.bz2", "b.gz", "c.json", ...SIZES], { files, changes } = await undisturbed(here, args);
  here.clear();

  for (let chunks = 0, run = 0; run < 3; run++) {
    const result = await killedAt(14, here, args);
    assert.equal(stageOf(here, result), "reading");
    if (run > 0) assert.match(result.stderr, RegExp(`Continuing after ${chunks} chunks`));
    assert.ok(chunksIn(here.out) > chunks);
    chunks = chunksIn(here.out);
  }
  for (const share of [0.5, 0.1]) stageOf(here, await killedAt(Math.floor(share * changes), here, args));
  await here.build(args);
  assert.deepEqual(digests(here.out), files);
});

Deno.test("build reports a worker that dies, in either pass, and then continues", async () => {
  using here = site({ "in.json": DUMP });
  const args = ["in.json", ...SIZES], { files } = await undisturbed(here, args);
  here.clear();
  for (const job of ["writeChunk", "millRange"]) {
    const { code, stderr } = await killedAt(Infinity, here, args, { env: { WORKER_DIES_IN: job } });
    assert.equal(code, 1);
    assert.match(stderr, /^error: A worker died: .*a fault.*same command again/m);
  }
  await here.build(args);
  assert.deepEqual(digests(here.out), files);
});

Deno.test("build passes over a torn last line in its ledger, and refuses a damaged one", async () => {
  using here = site({ "in.json": DUMP });
  const args = ["in.json", ...SIZES], { files } = await undisturbed(here, args);
  here.clear();
  await killedAt(20, here, args);
  const ledger = `${here.out}/${WORK}/chunks.jsonl`, text = Deno.readTextFileSync(ledger);

  Deno.writeTextFileSync(ledger, text.replace("\n", "\n?"));
  await here.refuses(args, /chunks\.jsonl, line 2 is damaged.*start again/);

  Deno.writeTextFileSync(ledger, text.slice(0, text.lastIndexOf("\n") - 10) + "\0".repeat(5000));
  await here.build(args);
  assert.deepEqual(digests(here.out), files);
});

/** Blank lines that do not compress, so that the damage lies outside what identifies a file. */
const PADDING = fractions(5000, 1).map((fraction) => fraction.toString(4).slice(2).replace(/./g, (n) => " \t\r\n"[n]))
  .join("");
const STORED = {
  gzip: (text) => gzipSync(text, { level: 0 }),
  zstd: (text) =>
    zstdCompressSync(text, { params: { [constants.ZSTD_c_compressionLevel]: -9, [constants.ZSTD_c_checksumFlag]: 1 } }),
};

for (const [format, store] of Object.entries(STORED)) {
  Deno.test(`build keeps nothing of damaged ${format} once the file has been fetched again`, async () => {
    const marked = item("Q999999", "a sound label, 7f3k9x"), entities = BASE.toSpliced(200, 0, marked);
    const good = Buffer.concat([store(ndjson(entities.slice(0, 100))), store(ndjson(entities.slice(100)))]);
    const bad = Buffer.from(good);
    bad[bad.indexOf("7f3k9x")] ^= 1;
    using here = site();
    const args = ["in", "--chunk-size", "40k"];
    const fetched = (bytes) => (here.write("in", bytes), Deno.utimeSync(here.at("in"), 1e9, 1e9));

    fetched(Buffer.concat([store(PADDING), bad, store(PADDING)]));
    await here.refuses(args, /is damaged/);
    const recorded = chunksIn(here.out);
    fetched(Buffer.concat([store(PADDING), good, store(PADDING)]));
    await here.refuses(args, /not what an earlier run read.*same command again/);
    assert.ok(chunksIn(here.out) > 0 && chunksIn(here.out) < recorded);
    await here.build(args);
    await assertTables(here.out, entities);
  });
}

Deno.test("build goes on when an input that it had not reached is replaced", async () => {
  using here = site({ "a.json": ndjson(BASE.slice(0, 100)), "b.json": "<html>" });
  const args = ["a.json", "b.json", "--chunk-size", "40k"];
  await here.refuses(args, /b\.json, line 1/);
  here.write("b.json", ndjson(BASE.slice(100, 200)));
  await here.build(args);
  await assertTables(here.out, BASE.slice(0, 200));
});

Deno.test("build continues from a pipe that brings the same bytes, and no other", async () => {
  using here = site();
  const args = ["-", ...SIZES], stdin = gzipSync(DUMP), other = DUMP.replace("river", "RIVER");
  const { files } = await undisturbed(here, args, { stdin });
  assert.match(await here.build(args, { stdin }), /already built/);
  await fails(here.command(args), /finished build with other content in the pipe/, { cwd: here.path, stdin: other });
  here.clear();

  assert.equal(stageOf(here, await killedAt(30, here, args, { stdin })), "reading");
  await here.refuses(args, /unfinished build with other content in the pipe/, { stdin: other });
  await here.build(args, { stdin });
  assert.deepEqual(digests(here.out), files);
});

/** Each `restrict(sizes)` gives shell commands that leave just room for files of these sizes. */
const SHORTAGES = {
  "a limit on file size": {
    message: /File too large.*out\/.*same command again/,
    restrict: (sizes) => `trap "" XFSZ; ulimit -f ${Math.ceil(Math.max(...sizes) / 512)}`,
  },
  "a full disk": {
    ignore: !CAN_MOUNT,
    message: /No space left.*out\/.*Free some disk space/,
    restrict: (sizes) => onDisk(`size=${sizes.reduce((total, size) => total + Math.ceil(size / 4096) * 4096, 0)}`),
  },
};

for (const [name, { ignore = false, message, restrict }] of Object.entries(SHORTAGES)) {
  Deno.test(`build continues after ${name}, in either pass`, { ignore }, async () => {
    using here = site({ "in.json": DUMP });
    const args = ["in.json", "--chunk-size", "400k"];
    await here.build([...args, "--keep-work"]);
    const sizes = Object.keys(digests(here.out)).filter((path) => /chunk|job/.test(path))
      .map((path) => Deno.statSync(`${here.out}/${path}`).size);
    Deno.removeSync(`${here.out}/${WORK}`, { recursive: true });
    const files = digests(here.out);

    for (const [share, reachesWriting] of [[0.3, false], [1.01, true]]) {
      here.clear();
      const stderr = await here.refuses(args, message, { before: restrict(sizes.map((size) => share * size)) });
      assert.equal(/Writing/.test(stderr), reachesWriting);
      await here.build(args);
      assert.deepEqual(digests(here.out), files);
    }
  });
}
