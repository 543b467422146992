import * as fc from "fast-check";
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync, zstdCompressSync } from "node:zlib";
import { probeUrl } from "../../src/http/transfer.ts";
import { type InputOptions, readInput } from "../../src/input/input.ts";
import { DumpServer, type Fault, hurry, md5 } from "../support/dump_server.ts";
import { assertBytes, assertUserError, collect, filter, IN_THIS_THREAD, isMissing, noise } from "./helpers.ts";

hurry();

const DATA = noise(4_000_000);
const inParts = (compress: (part: Buffer) => Buffer) =>
  Buffer.concat([0, 1, 2, 3].map((part) => compress(DATA.subarray(part * 1e6, (part + 1) * 1e6))));
const read = (url: string, options?: Partial<InputOptions>) =>
  collect(readInput(url, { bzip2: IN_THIS_THREAD, ...options }));

Deno.test("a URL is read in ranges, over no more connections than allowed", async () => {
  for (const [connections, most] of [[1, 1], [2, 2], [undefined, 3], [9, 3]]) {
    await using server = await DumpServer.start();
    server.fault = () => sleep(50);
    const data = Buffer.concat([DATA, DATA, DATA]);
    assertBytes((await read(server.put("/a", data), { connections })).bytes, data);
    assert.ok(server.mostAtOnce <= most! && server.mostAtOnce >= Math.min(2, most!), `${server.mostAtOnce} at once`);
    assert.equal(server.bytesSent, data.length + 1);
  }
});

Deno.test("reading a URL outlasts errors, cuts, a stall and an answer that ignores its range", async () => {
  await using server = await DumpServer.start();
  const faults: (Fault | undefined)[] = [{ status: 503 }, undefined, "cut", "cut", { status: 429 }, "stall"];
  faults.push("ignore-range", "cut", { status: 502 }, "ignore-range");
  server.fault = () => faults.shift();
  const { bytes, error } = await read(server.put("/a", DATA), { md5: md5(DATA) });
  assert.ifError(error);
  assertBytes(bytes, DATA);
  assert.equal(faults.length, 0);
});

Deno.test("a server without ranges is read from the start, after a cut too", async () => {
  await using server = await DumpServer.start();
  const url = server.put("/a", DATA);
  server.fault = () => server.requests.length === 2 ? "cut" : "ignore-range";
  assertBytes((await read(url, { from: { offset: 3 }, md5: md5(DATA) })).bytes, DATA.subarray(3));
  assert.equal(server.requests.length, 3);
});

Deno.test("parts of two versions are never joined", async () => {
  const other = noise(DATA.length, 2);
  for (const ranges of [true, false]) {
    await using server = await DumpServer.start();
    const url = server.put("/a", DATA), { version } = (await probeUrl(url))!;
    server.fault = () => {
      if (server.requests.length === 4) server.put("/a", other);
      return ranges ? undefined : server.requests.length === 3 ? "cut" : "ignore-range";
    };
    const { bytes, error } = await read(url, { version });
    assertUserError(error, /has changed on the server/);
    assertBytes(bytes, DATA.subarray(0, bytes.length));
    assertUserError((await read(url, { version, from: { offset: 1e6 } })).error, /has changed on the server/);
  }
});

Deno.test("a file with no version is read in one go, or not at all", async () => {
  await using server = await DumpServer.start();
  server.hasVersions = false;
  const url = server.put("/a", DATA);
  assert.equal(await probeUrl(url), undefined);
  assertBytes((await read(url)).bytes, DATA);
  server.fault = ({ headers }) => headers.range ? undefined : "cut";
  assertUserError((await read(url)).error, /does not tell whether the file is still the same/);
});

Deno.test("an empty file is empty, and a missing one is named without its query", async () => {
  await using server = await DumpServer.start();
  assert.deepEqual(await read(server.put("/a", "")), { bytes: Buffer.alloc(0), pieces: [], error: undefined });
  assertUserError((await read(`${server.url}/b?key=secret`)).error, /\/b answered 404 Not Found\. Check the address/);
});

Deno.test("any stretch of any size of file comes through any run of faults", async () => {
  await using server = await DumpServer.start();
  const fault = fc.constantFrom<Fault | undefined>(undefined, undefined, "cut", "ignore-range", { status: 503 });
  const size = fc.oneof(fc.nat(2), fc.nat(1.5e6), fc.integer({ min: 2 ** 18 - 1, max: 2 ** 18 + 1 }));
  const property = fc.asyncProperty(
    size,
    fc.nat(100),
    fc.array(fault, { maxLength: 6 }),
    async (size, percent, faults) => {
      const data = DATA.subarray(0, size), offset = Math.floor(size * percent / 100), waiting = [...faults];
      server.fault = () => waiting.shift();
      const { bytes, error } = await read(server.put("/a", data), { from: { offset } });
      assert.ifError(error);
      assertBytes(bytes, data.subarray(offset));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

const FORMATS = {
  plain: () => DATA,
  gzip: () => inParts((part) => gzipSync(part, { level: 1 })),
  zstd: () => inParts((part) => zstdCompressSync(part)),
  bzip2: () => filter("bzip2", ["-5"], DATA.subarray(0, 1_200_000)),
};

for (const [format, make] of Object.entries(FORMATS)) {
  const ignore = format === "bzip2" && isMissing("bzip2");
  Deno.test(`the md5 of ${format} survives a restart, and covers both sides of it`, { ignore }, async () => {
    await using server = await DumpServer.start();
    const source = make(), url = server.put("/a", source), sum = md5(source);
    const whole = await read(url, { md5: sum.toUpperCase() });
    assert.ifError(whole.error);

    const restart = JSON.parse(JSON.stringify(whole.pieces.at(-1)!.restart));
    const from = { offset: restart.decoded + 5, restart };
    server.bytesSent = 0;
    const rest = await read(url, { md5: sum, from });
    assert.ifError(rest.error);
    assertBytes(rest.bytes, whole.bytes.subarray(from.offset));
    assert.ok(server.bytesSent < source.length * 0.7, `${server.bytesSent} bytes were fetched again`);

    const wrong = new RegExp(`md5 of .*/a is ${sum}, but should be 0{32}`);
    assertUserError((await read(url, { md5: "0".repeat(32), from })).error, wrong);
    // A restart point that was saved without an md5 is of no use.
    assert.ifError((await read(url, { md5: sum, from: { ...from, restart: { ...restart, md5: undefined } } })).error);
    assertUserError((await read(server.put("/cut", source.subarray(0, -9)), { md5: sum })).error, /but should be/);
  });
}
