import * as fc from "fast-check";
import assert from "node:assert/strict";
import { copyShared } from "../../src/bytes/shared.ts";
import { inOrder } from "../../src/work/in_order.ts";
import { Ledger } from "../../src/work/ledger.ts";
import { formatBytes, formatCount, formatSeconds, parseBytes } from "../../src/work/units.ts";

Deno.test("a ledger cut at any byte keeps its whole lines, and takes more", async () => {
  const path = Deno.makeTempFileSync(), entries = [{ a: "é\n" }, [1, 2], "three"];
  for (const entry of entries) await new Ledger(path).append(entry);
  const bytes = Deno.readFileSync(path);
  for (let length = 0; length <= bytes.length; length++) {
    Deno.writeFileSync(path, bytes.subarray(0, length));
    const whole = entries.slice(0, bytes.subarray(0, length).filter((byte) => byte === 10).length);
    const ledger = new Ledger(path);
    assert.deepEqual([...ledger.entries()], whole);
    await ledger.append("next");
    assert.deepEqual([...ledger.entries()], [...whole, "next"]);
  }
  Deno.removeSync(path);
});

Deno.test("inOrder keeps the order and the window, and throws an error in its turn", async () => {
  async function* items() {
    yield* [8, 1, 5, 0, 3];
    throw new Error("the source failed");
  }
  const results = [];
  let running = 0, most = 0;
  await assert.rejects(async () => {
    const work = async (delay) => {
      most = Math.max(most, ++running);
      await new Promise((resolve) => setTimeout(resolve, delay));
      running--;
      return delay;
    };
    for await (const result of inOrder(items(), 3, work)) results.push(result);
  }, /the source failed/);
  assert.deepEqual([results, most], [[8, 1, 5, 0, 3], 3]);
});

Deno.test("copyShared copies at any alignment", async () => {
  const data = new Uint8Array(600_000).map((_, i) => i * 7 + (i >> 9));
  await fc.assert(
    fc.property(fc.nat(9), fc.nat(9), fc.constantFrom(0, 1, 13, 2 ** 18, 590_000), (from, to, length) => {
      const target = new Uint8Array(new SharedArrayBuffer(data.length)), expected = new Uint8Array(data.length);
      copyShared(data.subarray(from, from + length), target, to);
      expected.set(data.subarray(from, from + length), to);
      assert.deepEqual(target.slice(), expected);
    }),
    { seed: 1, numRuns: 60 },
  );
});

Deno.test("sizes are read as people write them", () => {
  const sizes = { "500MiB": 500 * 2 ** 20, "1.5 GB": 1.5e9, " 20k ": 2e4, "1gib": 2 ** 30, "64": 64, "7B": 7 };
  for (const [text, bytes] of Object.entries(sizes)) assert.equal(parseBytes(text), bytes, text);
  for (const text of ["", "MB", "-1", "1,5GB", "1 GBs", "1i"]) assert.equal(parseBytes(text), undefined, text);
});

Deno.test("figures are shown briefly", () => {
  assert.deepEqual([0, 999, 1500, 130e9].map(formatBytes), ["0 B", "999 B", "1.5 kB", "130 GB"]);
  assert.deepEqual([0.25, 45, 125, 7300].map(formatSeconds), ["0.3 s", "45 s", "2 min 5 s", "2 h 1 min"]);
  assert.deepEqual([0, 999, 121815642].map(formatCount), ["0", "999", "121,815,642"]);
});
