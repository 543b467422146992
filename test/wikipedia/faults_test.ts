/** Whatever stops a parse, the same command then gives the bytes of a parse that nothing disturbed. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { CAN_MOUNT, digests, fractions, KILL_SWITCH, onDisk } from "../build/helpers.ts";
import { filter, isMissing } from "../input/helpers.ts";
import { fails, scratch, succeeds, wikimill } from "../support/command.ts";
import { DumpServer, HURRIED } from "../support/dump_server.ts";
import { rounds } from "../support/rounds.ts";
import { dumpXml, write } from "./support.ts";

const PAGES = fractions(600, 1).map((fraction, i) => ({
  id: i + 1,
  title: i % 20 === 0 ? `Template:T${i}` : `P${i}`,
  text: i % 7 === 3
    ? `#REDIRECT [[P${i + 1}]]`
    : `[[P${Math.floor(600 * fraction)}]] {{T${20 * (i % 30)}}} [[Category:C${i % 9}]] ${fractions(20, i)}`,
}));
const DUMP = dumpXml(PAGES);

/** A scratch folder in which `args` parses these files into `out`. */
function site(files: Record<string, string | Uint8Array>, ...more: string[]) {
  const folder = scratch(), out = folder.at("out"), cwd = folder.path;
  for (const [name, content] of Object.entries(files)) write(folder.at(name), content);
  const args = ["wikipedia", "parse", ...Object.keys(files), "--out", "out", "--chunk-size", "40k", ...more];
  const disturbed = (env, options = {}) => wikimill(args, { cwd, before: KILL_SWITCH, env, ...options });
  const clear = () => Deno.removeSync(out, { recursive: true });
  let expected;
  return {
    ...folder,
    out,
    disturbed,
    /** Notes what a clean run leaves, and gives the number of changes that it makes to the disk. */
    async rehearse(options?) {
      const { code, stderr } = await disturbed({}, options);
      assert.equal(code, 0, stderr);
      expected = digests(out);
      clear();
      return Number(/(\d+) changes/.exec(stderr)![1]);
    },
    async refuses(message: RegExp, options?) {
      const stderr = await fails(args, message, { cwd, ...options });
      assert.ok(!existsSync(`${out}/manifest.json`));
      return stderr;
    },
    async recovers(after: string, options?, ...flags: string[]) {
      await succeeds([...args, ...flags], { cwd, ...options });
      assert.deepEqual(digests(out), expected, `after ${after}`);
      clear();
    },
  };
}

Deno.test("parse gives the same bytes after kill -9 at any stage", { ignore: isMissing("bzip2") }, async () => {
  using here = site({
    "a.bz2": filter("bzip2", ["-1"], Buffer.from(dumpXml(PAGES.slice(0, 400)))),
    "b.gz": gzipSync(dumpXml(PAGES.slice(350))),
  }, "--text-files");
  const changes = await here.rehearse(), trials = rounds(4), stages = new Set();
  for (const [trial, fraction] of fractions(trials, 9).entries()) {
    const change = Math.ceil((trial + fraction) / trials * changes);
    const { code, stderr } = await here.disturbed({ KILL_AT: `${change}` });
    assert.equal(code, 137, stderr);
    stages.add(stderr.match(/^\w+/gm)?.at(-1));
    await here.recovers(`a kill at change ${change}`, {}, "--workers", `${1 + trial % 3}`);
  }
  assert.ok(stages.has("Reading") && stages.size > 1, `${[...stages]}`);
});

Deno.test("parse of a pipe starts again after a kill, and keeps nothing of the first run", async () => {
  using here = site({}, "-", "--text-files");
  const options = { stdin: DUMP }, changes = await here.rehearse(options);
  assert.equal((await here.disturbed({ KILL_AT: `${changes - 5}` }, { stdin: DUMP.replace("P1<", "Q1<") })).code, 137);
  assert.ok(existsSync(`${here.out}/testwiki.xml.processed`));
  await here.recovers("a kill among the text files", options);
});

Deno.test("parse passes over a torn last line in its ledger, and refuses damaged work", async () => {
  using here = site({ "in.xml": DUMP });
  await here.rehearse();
  await here.disturbed({ KILL_AT: "8" });
  const work = `${here.out}/.wikimill-wikipedia`, ledger = `${work}/chunks.jsonl`, text = Deno.readTextFileSync(ledger);
  write(ledger, text.replace("\n", "\n?"));
  await here.refuses(/chunks\.jsonl, line 2 is damaged.*start again/);

  write(ledger, text.slice(0, text.lastIndexOf("\n") - 10) + "\0".repeat(5000));
  const harms = {
    "chunk_0.references": (bytes) => bytes.with(50, ~bytes[50]),
    "chunk_0.parquet": (bytes) => bytes.subarray(1),
  };
  for (const [name, harm] of Object.entries(harms)) {
    const bytes = Deno.readFileSync(`${work}/${name}`);
    write(`${work}/${name}`, harm(bytes));
    await here.refuses(RegExp(`${name} is missing or damaged`));
    write(`${work}/${name}`, bytes);
  }
  await here.recovers("a torn line");
});

Deno.test("parse reports a worker that dies, in either pass", async () => {
  using here = site({ "in.xml": DUMP });
  await here.rehearse();
  for (const job of ["writeChunk", "resolveChunk"]) {
    const { code, stderr } = await here.disturbed({ WORKER_DIES_IN: job });
    assert.equal(code, 1);
    assert.match(stderr, /^error: A worker died: .*a fault.*same command again/m);
  }
  await here.recovers("a dead worker");
});

Deno.test("parse explains a full disk at each stage, and a read-only one", { ignore: !CAN_MOUNT }, async () => {
  using here = site({ "in.xml": DUMP }, "--text-files");
  await here.rehearse();
  for (const [size, stage] of [["100k", "Reading"], ["215k", "Linking"], ["450k", "Writing"]]) {
    const stderr = await here.refuses(/No space left.*out\/.*Free some disk space/, { before: onDisk(`size=${size}`) });
    assert.match(stderr, RegExp(`${stage}.*\n(Ranking.*\n)?error`));
    await here.recovers(`a disk of ${size}`);
  }
  await here.refuses(/Read-only file system.*out.*Make it writable/, { before: onDisk("ro") });
  await here.recovers("a read-only disk");
});

Deno.test("parse outlasts a server that stalls, or says that it does", async () => {
  await using server = await DumpServer.start();
  using here = site({}, server.put("/dump.xml", DUMP));
  const env = { ...HURRIED, WIKIMILL_STALL_TIMEOUT: "0.3" };
  await here.rehearse();
  let requests = 0;
  server.fault = () => ++requests === 2 ? "stall" : undefined;
  await here.recovers("one stall", { env: { ...env, WIKIMILL_STALL_TIMEOUT: "1" } });
  assert.ok(requests > 2);

  requests = 0;
  server.fault = () => ++requests === 2 ? "stall" : requests > 2 ? new Promise(() => {}) : undefined;
  await here.refuses(/dump\.xml.*again/, { env: { ...env, WIKIMILL_RETRIES: "2" } });
  server.fault = () => {};
  await here.recovers("a server that stopped answering");
});

Deno.test("parse refuses a page past its limits under a cap on memory, and takes one just within", async () => {
  const cap = "ulimit -d 2500000", nested = "{{ ".repeat(2 ** 24 / 3);
  using large = site({ "in.xml": dumpXml({ Large: `${nested}{{` }) }, "--workers", "2");
  await large.refuses(/in\.xml, byte \d+ of the XML, page "Large": its text is longer than 16 MiB/, { before: cap });
  write(large.at("in.xml"), dumpXml({ Large: nested }));
  await large.rehearse({ before: `${cap}; ${KILL_SWITCH}` });

  using endless = site({}, "-", "--workers", "1");
  const feed = `(printf '<mediawiki><page><title>'; tr '\\0' x </dev/zero) >pipe 2>/dev/null`;
  await endless.refuses(/no page ends in the next 256 MiB/, { before: `mkfifo pipe; ${feed} & exec <pipe; ${cap}` });
});
