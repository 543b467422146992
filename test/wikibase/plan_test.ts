import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { Parser, Writer } from "n3";
import { succeeds } from "../support/command.ts";
import { lacksRecordings, RECORDINGS, replay } from "./recordings.ts";
import { Server } from "./standin/server.ts";
import type { Json } from "./standin/values.ts";
import { StandIn } from "./standin/wiki.ts";
import { openWiki, STAND_IN_ONLY, statementIris, terms } from "./wiki.ts";

Deno.test("each recorded export plans no edit against its own JSON", { ignore: lacksRecordings }, async () => {
  const wiki = new StandIn(), folder = `${RECORDINGS}entities/`, names = readdirSync(folder);
  await Array.fromAsync(replay(wiki, wiki.handle.bind(wiki), new Map()));
  for (const name of names.filter((name) => name.endsWith(".json"))) {
    const { entities } = JSON.parse(Deno.readTextFileSync(folder + name));
    for (const entity of Object.values<Json>(entities)) wiki.store.save(entity, "Recorder", "");
  }
  await using server = await Server.start(wiki.handle.bind(wiki));
  const exports = names.filter((name) => name.endsWith(".ttl"));
  assert.equal(exports.length, 11);
  for (const name of exports) {
    const summary = await succeeds(["wikibase", "plan", folder + name, "--endpoint", server.endpoint]);
    assert.match(
      summary,
      name === "redirect.ttl" ? /^0 entities/ : /^([1-9]\d*) \w+: 0 to create, 0 to update, \1 unchanged/,
      name,
    );
  }
});

Deno.test("the example of the manual plans the same edits in every format", STAND_IN_ONLY, async () => {
  await using wiki = await openWiki();
  await wiki.create();
  await wiki.create();
  const turtle = Deno.readTextFileSync(new URL("../../fixtures/wikibase/mills.ttl", import.meta.url));
  const manual = Deno.readTextFileSync(new URL("../../docs/wikibase.md", import.meta.url));
  const quads = new Parser().parse(`${turtle.replace("<urn:x:mill>", "<urn:x:graph> { <urn:x:mill>")} }`);
  const files = {
    "mills.ttl": turtle,
    "windows.ttl": `\ufeff${turtle.replaceAll("\n", "\r\n")}`,
    "mills.trig": `${turtle.replace("<urn:x:mill>", "<urn:x:graph> { <urn:x:mill>")} }`,
    "twice.nq": new Writer({ format: "N-Quads" }).quadsToString([...quads, ...quads.toReversed()]),
    "mills.nq.gz": gzipSync(new Writer({ format: "N-Quads" }).quadsToString(quads)),
  };
  assert.ok(manual.includes(turtle.slice(turtle.indexOf("<urn:x:mill>"))));
  const shown = /```text\n(create item .*?)```/s.exec(manual)![1];
  for (const [name, content] of Object.entries(files)) {
    Deno.writeFileSync(wiki.folder.at(name), new Uint8Array(await new Blob([content]).arrayBuffer()));
    assert.equal(await wiki.plan([name]), shown, name);
  }
});

Deno.test("plan shows what an update adds, changes and removes", async () => {
  await using wiki = await openWiki();
  const item = await wiki.create({
    labels: terms({ en: "old" }),
    claims: [wiki.claim("a", { qualifiers: ["q"], references: [["r"]] }), wiki.claim("b")],
  });
  const [first, second] = statementIris(item), property = wiki.properties.string;
  const input = wiki.write(`
    wd:${item.id} a wikibase:Item ; schema:name "new"@en ; p:string ${first}, ${second} .
    ${first} a loader:Replace ; ps:string "c" ; wikibase:rank wikibase:PreferredRank ; pq:string "q", "p" .
    ${second} a loader:Delete .`);
  const [changed, removed] = item.claims[property].map(({ id }: Json) => id);
  assert.deepEqual((await wiki.plan([input])).split("\n"), [
    `update ${item.id}`,
    '  ~ label en "old" -> "new"',
    `  - ${property} "b"  [${removed}]`,
    `  ~ ${property} "a" -> "c"  [${changed}]`,
    "      ~ rank normal -> preferred",
    `      - reference ${property} "r"`,
    `      + qualifier ${property} "p"`,
    "",
    "1 entity: 0 to create, 1 to update, 0 unchanged. 1 edit planned.",
    "",
  ]);
  const { data, ...rest } = JSON.parse(await wiki.plan([input, "--json"]));
  const subject = `${wiki.base}entity/${item.id}`;
  assert.deepEqual(rest, { action: "update", subject, type: "item", id: item.id, baserevid: item.lastrevid });
  assert.deepEqual(JSON.parse((await wiki.load([input])).edits[0].data!), data);
});
