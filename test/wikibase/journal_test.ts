import assert from "node:assert/strict";
import { newItem, openWiki, STAND_IN_ONLY } from "./wiki.ts";

Deno.test("an IRI means the same in the same file, or with the mapping, and nowhere else", async () => {
  await using wiki = await openWiki();
  const statement = (value: string) => `p:string <urn:x:s> . <urn:x:s> a loader:New ; ps:string "${value}"`;
  await wiki.load([wiki.write(newItem("one", statement("first")), "a.ttl"), "--mapping", "ids.nt"]);
  const { one } = wiki.ids(), unrelated = wiki.write(newItem("one", statement("unrelated")), "b.ttl");

  await wiki.fails("load", [unrelated, "--mapping", "ids.nt"], /ids.nt is the mapping of another job/);
  await wiki.load([unrelated, "--mapping", "other.nt"]);
  assert.notEqual(wiki.ids("other.nt").one, one);
  await wiki.fails("plan", ["a.ttl", "b.ttl"], /These are two jobs/);

  const sequel = wiki.write(
    newItem("two", "p:item [ ps:item <urn:x:one> ]") + newItem("one", statement("second")),
    "c.ttl",
  );
  await wiki.load([sequel, "ids.nt", "--mapping", "ids.nt"]);
  assert.deepEqual(await wiki.statements(wiki.ids().two), [`item=${one}`]);
  assert.deepEqual(await wiki.statements(one), ["string=first", "string=second"], "a reused statement IRI only adds");

  const added = wiki.write(newItem("three"), "d.ttl");
  assert.equal((await wiki.load([added, "a.ttl"])).edits.length, 1);
});

Deno.test("a file written anew under the same name does not take over what the old one created", async () => {
  await using wiki = await openWiki();
  const input = wiki.write(newItem("1"));
  await wiki.load([input, "--mapping", "ids.nt"]);
  wiki.write('<urn:x:1> a wikibase:Item, loader:New ; schema:name "something else"@en .');
  await wiki.fails("load", [input], /none of the labels that it had.*--allow-rename.*--journal/);
  assert.deepEqual((await wiki.load([input, "--allow-rename"])).edits.map(({ id }) => id), [wiki.ids()["1"]]);
  assert.equal(await wiki.plan([input, "--json"]), "");
});

Deno.test("a journal is refused by another wiki, and a deleted item is not created again", STAND_IN_ONLY, async () => {
  await using wiki = await openWiki();
  await using reset = await openWiki();
  const args = [wiki.folder.at(wiki.write(newItem("a") + newItem("b"))), "--journal", wiki.folder.at("journal")];
  await wiki.load(args);
  await reset.create();
  await reset.fails("load", args, /records creations that this wiki does not have/);
  wiki.standIn.store.delete("Q2");
  await wiki.fails("load", args, /<urn:x:b>: This job created it as Q2, which has since been deleted/);
  Object.assign(reset.standIn, { base: "http://other.example/" });
  await reset.fails("load", args, /belongs to the wiki http:\/\/wikibase.example\/entity\//);
  assert.deepEqual([wiki.server.edits.length, reset.server.edits.length], [2, 0]);
});

Deno.test("a pipe needs a named journal, which survives a cut-off line", async () => {
  await using wiki = await openWiki();
  const stdin = Deno.readTextFileSync(wiki.folder.at(wiki.write(newItem("a")))), journal = wiki.folder.at("journal");
  await wiki.fails("load", ["-"], /Name a file with --journal/, { stdin });
  await wiki.load(["-", "--journal", journal], { stdin });
  Deno.writeTextFileSync(journal, Deno.readTextFileSync(journal).slice(0, -9));
  await wiki.load(["-", "--journal", journal], { stdin });
  assert.equal(wiki.server.edits.length, 1);
});

Deno.test("load overwrites no file that it did not write", async () => {
  await using wiki = await openWiki();
  const input = wiki.write(newItem("a"));
  Deno.writeTextFileSync(wiki.folder.at("notes"), "mine");
  for (const flag of ["--journal", "--report"]) await wiki.fails("load", [input, flag, "notes"], /notes .*is not a/);
  await wiki.fails("load", [input, "--mapping", "missing/ids.nt"], /No such file/);
  assert.equal(Deno.readTextFileSync(wiki.folder.at("notes")), "mine");
  assert.deepEqual(wiki.server.edits, []);
});
