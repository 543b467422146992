import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import * as fc from "fast-check";
import { CAN_MOUNT, onDisk } from "../build/helpers.ts";
import { rounds } from "../support/rounds.ts";
import { type Fault, isEdit } from "./standin/server.ts";
import { CREDENTIALS, newItem, openWiki, type Wiki } from "./wiki.ts";

const RING = 14;
/** A creation for each item of the ring, one to close it, and the update. */
const EDITS = RING + 2;

/** New items in a ring and an update that refers to it, with a check that the wiki holds just that. */
async function ringJob(wiki: Wiki, outputs = ".") {
  const { id: old } = await wiki.create(), names = Array.from({ length: RING }, (_, index) => `n${index}`);
  const link = (index: number) => `p:item [ ps:item <urn:x:${names[index % RING]}> ]`;
  const input = wiki.write(
    names.map((name, index) => newItem(name, `p:string [ ps:string "${name}" ] ; ${link(index + 1)}`)).join("") +
      `wd:${old} a wikibase:Item ; ${link(0)} .`,
    `${old}.ttl`,
  );
  const [journal, mapping, report] = ["journal", "ids", "report"].map((kind) => `${outputs}/${old}.${kind}`);
  const args = [input, "--journal", journal, "--mapping", mapping, "--report", report];
  async function assertDone() {
    const ids = wiki.ids(mapping);
    assert.deepEqual(await wiki.creations(RING + 1), [...names.map((name) => ids[name]), old]);
    for (const [index, name] of names.entries()) {
      const next = ids[names[(index + 1) % RING]];
      assert.deepEqual(await wiki.statements(ids[name]), [`item=${next}`, `string=${name}`]);
    }
    assert.deepEqual(await wiki.statements(old), [`item=${ids.n0}`]);
    assert.equal(Deno.readTextFileSync(wiki.folder.at(report)).match(/\/Success>/g)?.length, RING + 1);
    assert.deepEqual(readdirSync(wiki.folder.at(outputs)).filter((name) => name.endsWith("partial")), []);
  }
  return { args, journal: wiki.folder.at(journal), assertDone };
}

const KILL = fc.record({
  /** How many edits the run gets through first. */
  edits: fc.nat(5),
  moment: fc.constantFrom("before the save", "after the save", "some time after the answer"),
  milliseconds: fc.nat(8),
  tornLine: fc.constantFrom("", "", "{", '{"kind":"created","iri":"urn:x:n1","id":"Q1'),
});

Deno.test("load ends as a clean run does, however often it is killed and its journal torn", async () => {
  await using wiki = await openWiki();
  const kills = await fc.sample(fc.noBias(KILL), { seed: 5, numRuns: rounds(6) });
  while (kills.length > 0) {
    const { args, journal, assertDone } = await ringJob(wiki);
    while (true) {
      const kill = kills.at(-1), run = wiki.start("load", args);
      let seen = 0, later;
      const die: Fault = async (pass) => {
        const answer = kill!.moment === "before the save" ? undefined : await pass();
        if (kill!.moment !== "some time after the answer") return void await run.kill();
        later = sleep(kill!.milliseconds).then(() => run.kill());
        return answer;
      };
      if (kill) wiki.server.inject((params) => isEdit(params) && seen++ === kill.edits, die);
      const result = await run.finished;
      await later;
      wiki.server.dropFaults();
      if (result.code === 0) break;
      assert.equal(result.code, 137, result.stderr);
      Deno.writeTextFileSync(journal, kills.pop()!.tornLine, { append: true });
    }
    await assertDone();
  }
});

const SHORTAGES = {
  "a limit on file size": { message: /File too large/, before: 'mkdir out; trap "" XFSZ; ulimit -f 8' },
  "a full disk": { message: /No space left.*Free some disk space/, before: onDisk("size=4096"), ignore: !CAN_MOUNT },
};

for (const [name, { message, before, ...options }] of Object.entries(SHORTAGES)) {
  Deno.test(`load goes on after ${name}, which cut its journal short`, options, async () => {
    await using wiki = await openWiki();
    const { args, journal, assertDone } = await ringJob(wiki, "out");
    // Each refusal takes two more lines, so that the journal outgrows a disk of one block.
    wiki.server.inject(isEdit, ...Array(10).fill(() => new Response("", { status: 429 })));
    await wiki.fails("load", args, message, { before });
    assert.ok(!Deno.readTextFileSync(journal).endsWith("\n"));
    assert.equal(readdirSync(wiki.folder.at("out")).filter((name) => name.endsWith("partial")).length, 0);
    await wiki.load(args);
    await assertDone();
  });
}

Deno.test("load finds a read-only folder before its first edit", { ignore: !CAN_MOUNT }, async () => {
  await using wiki = await openWiki();
  const input = wiki.write(`wd:${(await wiki.create()).id} a wikibase:Item ; schema:name "b"@en . ${newItem("a")}`);
  for (const flag of ["--journal", "--mapping", "--report"]) {
    await wiki.fails("load", [input, flag, "out/file"], /Read-only file system.*out\/file/, { before: onDisk("ro") });
    Deno.removeSync(wiki.folder.at("out"));
  }
  assert.deepEqual(wiki.server.edits, []);
});

Deno.test("load gets past a wiki that stalls, before or after it saves", async () => {
  await using wiki = await openWiki();
  const { args, assertDone } = await ringJob(wiki);
  const stall: Fault = () => new Promise(() => {});
  const saveAndStall: Fault = async (pass, params) => (await (await pass()).text(), stall(pass, params));
  wiki.server.inject(({ action }) => action === "login", stall);
  wiki.server.inject((params) => isEdit(params) && !params.id, stall, saveAndStall);
  wiki.server.inject((params) => isEdit(params) && !!params.id, saveAndStall);
  const { stdout, stderr } = await wiki.load(args, { env: { ...CREDENTIALS, WIKIMILL_STALL_TIMEOUT: "1" } });
  assert.equal(wiki.server.faultsLeft, 0);
  assert.match(stderr, /was silent for/);
  assert.match(stdout, new RegExp(`${RING} created, 1 updated, 0 unchanged. ${EDITS} edits`));
  await assertDone();
});
