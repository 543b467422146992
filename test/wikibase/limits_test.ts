import assert from "node:assert/strict";
import { newItem, openWiki } from "./wiki.ts";

const many = (length: number, make: (index: number) => string) => Array.from({ length }, (_, index) => make(index));

Deno.test("a statement past a limit is a problem, and one at the limit is not", async () => {
  await using wiki = await openWiki();
  const amounts = (count: number) =>
    many(count, (index) => `pq:quantity ${index} ; pqv:quantity [ wikibase:quantityAmount ${index} ]`).join(" ; ");
  const merged = many(101, (index) => `prov:wasDerivedFrom [ a loader:Merge ; pr:string "${index}" ]`).join(" ; ");
  const items = [amounts(1000), amounts(1001), merged]
    .map((rest, index) => newItem(`n${index}`, `p:string [ ps:string "x" ; ${rest} ]`));
  const stderr = await wiki.fails("plan", [wiki.write(items.join(""))], /has 2 problems/);
  assert.match(stderr, /<urn:x:n1>: .*over 1,000 full values/);
  assert.match(stderr, /<urn:x:n2>: .*over 100 references marked loader:Merge/);
});

Deno.test("a term that never ends is refused in a short message, but many comments are no such term", async () => {
  await using wiki = await openWiki();
  const line = "x".repeat(999) + "\n";
  await wiki.fails("plan", [wiki.write(`<a> <b> """${line.repeat(60_000)}`)], /line 2: a term .* is over 10 MB/);
  const stderr = await wiki.fails("plan", [wiki.write("x".repeat(100_000))], /line 2: Unexpected "x+…/);
  assert.ok(stderr.length < 500);
  assert.match(await wiki.plan([wiki.write(`#${line}`.repeat(60_000) + newItem("a"))]), /1 to create/);
});

Deno.test("among many statements of one value, each is matched with its own", async () => {
  await using wiki = await openWiki();
  const numbers = many(200, String);
  const { id } = await wiki.create({
    claims: numbers.flatMap((number) => [
      wiki.claim("x", { qualifiers: [number, "theirs"] }),
      wiki.claim("x", { references: [[number, "page"]] }),
    ]),
  });
  const statements = [...numbers.toReversed(), "new"].map((number) =>
    `[ ps:string "x" ; pq:string "${number}" ], [ ps:string "x" ; prov:wasDerivedFrom [ pr:string "${number}", "page" ] ]`
  );
  const before = await wiki.statements(id);
  await wiki.load([wiki.write(`wd:${id} a wikibase:Item ; p:string ${statements.join(", ")} .`)]);
  const added = ["string=x q(string=new)", "string=x r(string=new, string=page)"];
  assert.deepEqual(await wiki.statements(id), [...before, ...added].sort());
});
