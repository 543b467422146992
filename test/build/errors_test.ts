import assert from "node:assert/strict";
import { gzipSync, zstdCompressSync } from "node:zlib";
import { filter, flipBit, isMissing } from "../input/helpers.ts";
import { succeeds } from "../support/command.ts";
import { dumpText } from "../support/entities.ts";
import { assertTables } from "../support/tables.ts";
import { item, ndjson, sampleEntities, site } from "./helpers.ts";

const ENTITIES = sampleEntities(30), DUMP = dumpText(ENTITIES), GZIP = gzipSync(DUMP);
const BREAK = DUMP.indexOf(`"id":"${ENTITIES[24].id}","labels"`);
const BROKEN = `${DUMP.slice(0, BREAK)}?${DUMP.slice(BREAK)}`;
const NO_ENTITY = /no entity .*in\.json/;

/** The input, the message, and any flags. */
const BAD_INPUTS = {
  "invalid JSON": [BROKEN, RegExp(`in\\.json, line 26, byte ${BREAK}: invalid JSON.*--skip-invalid`)],
  "invalid JSON in spite of --allow-partial": [BROKEN, /line 26, .*invalid JSON/, "--allow-partial"],
  "a dump without its closing bracket": [DUMP.slice(0, -2), /in\.json, line 32, .*closing bracket.*--allow-partial/],
  "a dump cut inside an entity": [DUMP.slice(0, BREAK), /in\.json, line 26, .*truncated.*--allow-partial/],
  "a cut in spite of --skip-invalid": [DUMP.slice(0, BREAK), /truncated/, "--skip-invalid"],
  "gzip without its end": [GZIP.subarray(0, -4), /in\.json: it is cut off at byte \d+.*--allow-partial/],
  "gzip with a wrong checksum": [flipBit(GZIP, 8 * GZIP.length - 50), /in\.json: .*byte.* is damaged/],
  "a wrong checksum in spite of both flags": [
    flipBit(GZIP, 8 * GZIP.length - 50),
    /is damaged/,
    "--skip-invalid",
    "--allow-partial",
  ],
  "zstd without its end": [zstdCompressSync(DUMP).subarray(0, -4), /in\.json: it is cut off/],
  "an empty file": ["", NO_ENTITY],
  "an empty dump": ["[\n]\n", NO_ENTITY],
  "an answer with only a stub": ['{"entities":{"Q6":{"id":"Q6","missing":""}}}', NO_ENTITY],
  "nothing but lines to skip": ["a,b\n1,2\n", NO_ENTITY, "--skip-invalid"],
  "a lexeme": [ndjson([item("Q1"), { type: "lexeme", id: "L7" }]), /in\.json, line 2, .*L7 is a lexeme/],
  "an error from the API": ['{"error":{"code":"no-such-entity"}}', /in\.json, line 1, .*not an entity/],
  "UTF-16": [Buffer.from(`\ufeff${DUMP}`, "utf16le"), /in\.json.*UTF-16/],
  "Latin-1": [Buffer.from(ndjson([item("Q1", "café")]), "latin1"), /in\.json, line 1, .*not valid UTF-8/],
};

for (const [name, [content, message, ...flags]] of Object.entries(BAD_INPUTS)) {
  Deno.test(`build refuses ${name}`, async () => {
    using here = site({ "in.json": content });
    await here.refuses(["in.json", "--chunk-size", "10k", ...flags], message);
  });
}

Deno.test("build refuses bzip2 with a damaged block", { ignore: isMissing("bzip2") }, async () => {
  using here = site({ "in.json": flipBit(filter("bzip2", [], Buffer.from(DUMP)), 8 * 11) });
  await here.refuses(["in.json"], /in\.json: .*byte.* is damaged/);
});

Deno.test("build names the bad one of several inputs, and counts its lines alone", async () => {
  using here = site({ "good.json": DUMP });
  await here.refuses(["good.json", "-"], /standard input, line 26, /, { stdin: BROKEN });
});

Deno.test("build follows its own advice after an error", async () => {
  using here = site({ "in.json": BROKEN });
  const args = ["in.json", "--chunk-size", "10k"];
  await here.refuses(args, /add --skip-invalid/);
  await here.build([...args, "--skip-invalid"]);
  await assertTables(here.out, ENTITIES.toSpliced(24, 1));
});

Deno.test("build checks its arguments before any work", async () => {
  using here = site({ "in.json": DUMP });
  await here.refuses(["in.json", "absent.json"], /absent\.json: there is no such file/);
  await here.refuses(["."], /it is a folder/);
  await here.refuses(["in.json", "--limit", "0"], /--limit.*1 or more/);
  await here.refuses(["in.json", "--file-size", "large"], /--file-size.*such as 500MiB/);
  await here.refuses(["in.json", "--memory", "1MB"], /--memory.*at least/);
  assert.throws(() => Deno.statSync(here.out), Deno.errors.NotFound);
});

Deno.test("build --help has an example", async () => {
  assert.match(await succeeds(["build", "--help"]), /Examples?:\n +wikimill build /);
});
