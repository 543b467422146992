/** Input past the stated limits, under a cap on memory. Deno's unused reservations take about 1 GB of it. */
import assert from "node:assert/strict";
import { explain } from "../../src/work/errors.ts";
import { item, ndjson, site } from "./helpers.ts";

const MIB = 2 ** 20;
const CAP = { before: "ulimit -d 2500000" };
const GOOD = ndjson([item("Q2")]);

const TOO_MUCH = {
  "nesting": [() => `{"id":"Q1","x":${"[".repeat(1e6)}${"]".repeat(1e6)}}`, /past a limit: values nest more than 100/],
  "languages": [
    () => `{"id":"Q1","labels":{${Array.from({ length: 10_001 }, (_, i) => `"l${i}":{"value":"x"}`)}}}`,
    /past a limit: there are over 10000 language and site codes/,
  ],
  "odd values": [() => `{"id":"Q1"${',"a":1'.repeat(MIB)}}`, /past a limit: over 500000 values of one entity/],
  "bytes": [() => JSON.stringify(item("Q1", "x".repeat(64 * MIB))), /this entity is larger than 64 MiB/],
};

for (const [name, [line, message]] of Object.entries(TOO_MUCH)) {
  Deno.test(`build refuses an entity past the limit on ${name}, or sets it aside`, async () => {
    using here = site({ "in.json": `${GOOD}${line()}\n${ndjson([item("Q3")])}` });
    const args = ["in.json", "--workers", "2"];
    assert.match(await here.refuses(args, message, CAP), /in\.json, line 2, /);
    await here.build([...args, "--skip-invalid"], CAP);
    const { counts, quarantine } = here.manifest();
    assert.deepEqual([counts.entities, quarantine.map(({ rows }) => rows)], [2, [1]]);
  });
}

Deno.test("build refuses an entity that never ends", async () => {
  using here = site();
  const before = `mkfifo pipe; (printf '{"id":"'; tr '\\0' x </dev/zero) >pipe 2>/dev/null & exec <pipe; ${CAP.before}`;
  await here.refuses(["-", "--workers", "1"], /no JSON object ends in the next 256 MiB/, { before });
});

Deno.test("memory that cannot be had is explained, and not called a bug", () => {
  assert.throws(() => new Uint8Array(2 ** 52), (error) => /not enough memory/.test(explain(error).message));
});
