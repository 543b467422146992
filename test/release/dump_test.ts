import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { KILL_SWITCH, sampleEntities, until, WORK } from "../build/helpers.ts";
import { filter, isMissing, noise } from "../input/helpers.ts";
import { DumpServer } from "../support/dump_server.ts";
import { dumpText } from "../support/entities.ts";
import { assertTables } from "../support/tables.ts";
import { ENTITIES, FIRST, gzipDump, NEVER, SECOND, world } from "./helpers.ts";

const FOLDER = `releases/${FIRST}`;
const STORED = `${FOLDER}/dump/wikidata-${FIRST}-all.json.gz`;

Deno.test("latest-dump passes over folders without the dump", async () => {
  await using here = await world({ [FIRST]: ENTITIES });
  here.dumps.putRelease("20260921", "gz", noise(9));
  here.dumps.putRelease(SECOND, "bz2", noise(9));
  here.dumps.put("/20261007/wikidata-20261007-lexemes.json.gz", "");
  assert.equal(await here.run("latest-dump"), `${FIRST}\n`);
  assert.equal(await here.run(`latest-dump --format bz2 --dumps-url ${here.dumps.url}/`), `${SECOND}\n`);
  await here.refuses(`latest-dump --dumps-url ${here.dumps.url}/other`, /lists no folder with a wikidata-DATE-all/);
});

Deno.test("download-dump resumes from a mirror, and takes the md5 only from the primary host", async () => {
  await using here = await world();
  await using mirror = await DumpServer.start();
  const dump = noise(3e6);
  here.dumps.putRelease(FIRST, "gz", dump);
  mirror.putRelease(FIRST, "gz", dump, "f".repeat(32));
  here.dumps.fault = ({ start }) => start > 1e6 ? NEVER : undefined;
  const command = here.start(`download-dump ${FIRST}`), part = here.at(`${STORED}.part`);
  await until(command, () => existsSync(part) && Deno.statSync(part).size > 1e6);
  await command.kill();

  const held = Deno.statSync(part).size;
  await here.run(`download-dump ${FIRST} --dumps-url ${mirror.url}`);
  assert.ok(dump.equals(Deno.readFileSync(here.at(STORED))));
  assert.ok(mirror.bytesSent < dump.length - held + 10);
  assert.deepEqual(here.local(/dump\//), [STORED, `${STORED}.verified`]);

  await here.refuses(`download-dump ${FIRST} --md5 ${"0".repeat(32)}`, /but should have 0{32}/);
  Deno.truncateSync(here.at(STORED), 1000);
  await here.refuses(`download-dump ${FIRST}`, /has the md5 \w{32}, but should have \w{32}\. Move it away/);
});

Deno.test("a wrong md5 leaves no dump and no split.done, and the right file then goes through", async () => {
  await using here = await world();
  const dump = gzipDump(ENTITIES), url = here.dumps.putRelease(FIRST, "gz", dump), path = new URL(url).pathname;
  here.dumps.put(path, gzipDump(ENTITIES.slice(1)));
  await here.refuses(`download-dump ${FIRST}`, /should have \w{32}, so it was set aside as .*\.bad/);
  await here.refuses(
    `split-dump ${FIRST} --chunk-size 50k`,
    /md5 of .* should be \w{32}, so its chunks were discarded/,
  );
  assert.deepEqual(here.local(/\.done|\.gz$|\.parquet/), []);
  assert.match(await here.run(`status ${FIRST}`), /split +stopped.*It stopped with: The md5/s);
  here.dumps.put(path, dump);
  assert.match(await here.run(`split-dump ${FIRST}`), /120 entities/);
});

/** Text that hardly compresses, so that a small dump takes several ranges. */
const BULKY = sampleEntities(50, 4).map((entity, i) => ({
  ...entity,
  labels: { en: { language: "en", value: noise(60_000, i + 1).toString("base64") } },
}));
const DUMPS = { gz: () => gzipDump(BULKY), bz2: () => filter("bzip2", ["-1"], Buffer.from(dumpText(BULKY))) };

for (const [format, make] of Object.entries(DUMPS)) {
  const ignore = format === "bz2" && isMissing("bzip2");
  Deno.test(`a ${format} dump that is streamed resumes near where it was killed`, { ignore }, async () => {
    await using here = await world();
    const dump = make(), chunks = `${FOLDER}/data/manifest.jsonl`;
    here.dumps.putRelease(FIRST, format, dump);
    const line = `split-dump ${FIRST} --format ${format} --chunk-size 20k`;
    assert.equal((await here.start(line, { KILL_AT: "50" }, KILL_SWITCH).finished).code, 137);
    assert.ok(here.text(chunks).split("\n").length > 20);
    assert.ok(!existsSync(here.at(FOLDER, "data/split.done")));

    const env = { WIKIDATA_DUMP_FORMAT: "" };
    here.dumps.putRelease(FIRST, format, dump, "f".repeat(32));
    await here.refuses(`split-dump ${FIRST}`, /a dump that has changed since/, env);
    here.dumps.putRelease(FIRST, format, dump);
    here.dumps.bytesSent = 0;
    await here.run(`release ${FIRST}`, env);
    assert.ok(here.dumps.bytesSent < dump.length * 0.85, `${here.dumps.bytesSent} of ${dump.length} bytes`);
    await here.assertPublished(FIRST, BULKY);
  });
}

Deno.test("build streams a URL, resumes it, keeps its secrets, and joins no two versions", async () => {
  await using here = await world();
  const dump = gzipDump(BULKY), url = here.dumps.put("/a.json.gz", dump).replace("//", "//me:secret@");
  const line = (out) => `build ${url}?signature=secret --out ${out} --chunk-size 20k`;
  for (const out of ["out", "stale"]) {
    const { code, stderr } = await here.start(line(out), { KILL_AT: "50" }, KILL_SWITCH).finished;
    assert.equal(code, 137);
    assert.doesNotMatch(stderr + here.text(`${out}/${WORK}/job.json`), /secret/);
  }
  here.dumps.bytesSent = 0;
  await here.run(line("out"));
  assert.ok(here.dumps.bytesSent < dump.length * 0.85, `${here.dumps.bytesSent} of ${dump.length} bytes`);
  await assertTables(here.at("out"), BULKY);
  assert.deepEqual(here.local(/\.gz/), []);

  here.dumps.put("/a.json.gz", dump.with(4, 1));
  await here.refuses(line("stale"), /unfinished build with/);
});

Deno.test("status tells a running step from a stopped one, and a second process is turned away", async () => {
  await using here = await world();
  assert.match(await here.run(`status ${FIRST}`), /not started/);
  here.dumps.putRelease(FIRST, "gz", gzipDump(BULKY));
  here.dumps.fault = ({ start }) => start > 1e6 ? NEVER : undefined;
  const command = here.start(`split-dump ${FIRST}`), activity = `${FOLDER}/state/activity.json`;
  await until(command, () => existsSync(here.at(activity)) && here.text(activity).includes("reading"));
  assert.match(
    await here.run("status latest"),
    /20260928: running\n +download +skipped\n +split +running +reading \d+% of 3\.\d MB/,
  );
  await here.refuses(`release ${FIRST}`, /Another wikimill process/);
  await command.kill();
  assert.equal(JSON.parse(await here.run(`status ${FIRST} --json`)).steps[1].state, "stopped");
});

Deno.test("a dump that another program stored is used, and its markers are left alone", async () => {
  await using here = await world({ [FIRST]: ENTITIES });
  for (const folder of ["dump", "data"]) Deno.mkdirSync(here.at(FOLDER, folder), { recursive: true });
  Deno.writeFileSync(here.at(STORED), gzipDump(ENTITIES));
  Deno.writeTextFileSync(here.at(FOLDER, "data/split.done"), "theirs");
  await here.refuses(`split-dump ${FIRST}`, /split.done was not written by this version of wikimill/);
  assert.equal(here.text(`${FOLDER}/data/split.done`), "theirs");
  Deno.removeSync(here.at(FOLDER, "data"), { recursive: true });
  assert.match(await here.run(`split-dump ${FIRST}`, { WIKIDATA_DUMP_FORMAT: "" }), /120 entities/);
  assert.deepEqual(here.dumps.requests.map(({ path }) => path), [`/${FIRST}/wikidata-${FIRST}-md5sums.txt`]);
});
