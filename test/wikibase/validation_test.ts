import assert from "node:assert/strict";
import { newItem, openWiki, statementIris, terms } from "./wiki.ts";

Deno.test("every problem is listed with its subject and line, before any edit", async () => {
  await using wiki = await openWiki();
  const old = await wiki.create({
    labels: terms({ en: "held" }),
    descriptions: terms({ en: wiki.unique }),
    claims: [wiki.claim("a"), wiki.claim("b", { references: [["x", "y"], ["x", "z"]] })],
  });
  const unnamed = await wiki.create({ labels: terms({ de: wiki.unique }), descriptions: terms({ de: "anderswo" }) });
  const other = await wiki.create(), [first, second] = statementIris(old);
  const time = (value: string, precision = 11) =>
    `p:time [ psv:time [ wikibase:timeValue "${value}"^^xsd:dateTime ; wikibase:timePrecision ${precision} ] ]`;
  const quantity = (fields: string) => `p:quantity [ psv:quantity [ ${fields} ] ]`;

  const onNewItems: [string, RegExp][] = [
    ["p:string [ ps:string wd:Q1 ]", /datatype is string, which takes a literal, not wd:Q1/],
    ['p:string [ ps:string "a"@en ]', /takes no language tag/],
    ['p:item [ ps:item "Q1" ]', /takes an item, not "Q1"/],
    ["p:item [ ps:item wd:string ]", /takes an item, not wd:P/],
    ["p:item [ ps:item wd:Q99999999 ]", /refers to Q99999999, which the wiki does not have/],
    ["p:item [ ps:item wikidata:Q5 ]", /belongs to another wiki/],
    ["p:item [ ps:item <urn:x:nowhere> ]", /neither an item of this wiki nor marked loader:New/],
    ['<http://www.wikidata.org/prop/P31> [ <http://www.wikidata.org/prop/statement/P31> "a" ]', /another wiki/],
    ['p:P99999999 [ ps:P99999999 "a" ]', /has no property P99999999/],
    ['p:string [ ps:string "a" ; pq:P99999999 "b" ]', /has no property P99999999/],
    ['schema:name "a"@xx-nope', /xx-nope, a language that the wiki does not have/],
    ['p:text [ ps:text "a"@xx-nope ]', /xx-nope, a language that the wiki does not have/],
    ['p:text [ ps:text "a" ]', /takes text with a language tag/],
    ['skos:altLabel "a"', /takes some text with a language tag/],
    ['schema:description " "@en', /takes some text/],
    [`schema:name "${wiki.unique}"@de ; schema:description "anderswo"@de`, new RegExp(`are also ${unnamed.id}'s`)],
    ['rdfs:label "another"@en', /two labels in en/],
    ['schema:name "same"@de ; schema:description "same"@de', /label and description in de would both be "same"/],
    [`schema:name "${"é".repeat(251)}"@de`, /longer than 250 characters/],
    ['p:string [ ps:string " a" ]', /starts or ends with white space/],
    ['p:string [ ps:string "a\\u001b[0m" ]', /"a\\u001b\[0m" holds a tab, a line break or a control character/],
    ["p:url [ ps:url <urn:isbn:1> ]", /scheme that Wikibase refuses/],
    ['p:file [ ps:file "File:A.jpg" ]', /is no file name/],
    ["p:quantity [ ps:quantity 4.5 ]", /does not say the unit and bounds/],
    ['p:time [ ps:time "2001-01-01T00:00:00Z"^^xsd:dateTime ]', /does not say the precision and calendar/],
    ["p:quantity [ ps:quantity 5 ; psv:quantity [ wikibase:quantityAmount 4 ] ]", /"5" disagrees with the node/],
    [quantity('wikibase:quantityAmount "1,5"'), /is not a number/],
    [quantity("wikibase:quantityAmount 4 ; wikibase:quantityUpperBound 5"), /has one bound/],
    [quantity("wikibase:quantityAmount 9 ; wikibase:quantityUpperBound 5 ; wikibase:quantityLowerBound 2"), /outside/],
    [quantity("wikibase:quantityAmount 4 ; wikibase:quantityUnit wikidata:Q11573"), /another wiki/],
    [time("1990-02-30T00:00:00Z"), /not a date/],
    [time("1990-02-03T12:00:00Z"), /time of day/],
    [time("1990-02-03T00:00:00Z", 14), /nothing finer than 11/],
    ["p:point [ psv:point [ wikibase:geoLatitude 1 ; wikibase:geoLongitude 2 ] ]", /no wikibase:geoPrecision/],
    ["p:string [ a wikibase:Statement ]", /needs a value/],
    ['p:string [ ps:string "a", "b" ]', /has 2 values/],
    ['p:string [ ps:id "a" ]', /hangs from p:P\d+, but its value is for P/],
    ['p:string "a"', /must lead to a statement/],
    ['wdt:string "a"', /only as a shortcut/],
    ['schema:descripton "a"@en', /schema:descripton means nothing on an item/],
    ["a loader:Nwe", /loader:Nwe is no instruction/],
    ['p:string [ a loader:Exact ; ps:string "a" ]', /Exact is for references/],
    ['p:string [ a loader:Delete ; ps:string "a" ]', /Delete needs the wds: IRI/],
    ['p:string [ ps:string "a" ; prov:wasDerivedFrom <https://example.org/> ]', /says nothing of its reference/],
    ['p:string [ ps:string "a" ; prov:wasDerivedFrom [ a loader:Merge ; pr:string "r" ] ]', /none to merge it with/],
    ['p:string [ ps:string "a" ; prov:wasDerivedFrom [ a loader:Replace ; pr:string "r" ] ]', /cannot be replaced/],
  ];
  const cases: [string, RegExp][] = [
    ...onNewItems.map(([rest, message], index): [string, RegExp] => [newItem(`n${index}`, rest).trim(), message]),
    [newItem("held", `schema:description "${wiki.unique}"@en`).trim(), new RegExp(`are also ${old.id}'s`)],
    [`wd:${old.id} a wikibase:Item ; p:id ${first} . ${first} ps:id "a" .`, /statement of another property/],
    [
      `wd:${old.id} p:string ${second} . ${second} prov:wasDerivedFrom [ a loader:Delete ; pr:string "x" ] .`,
      /Delete matches 2 on the wiki/,
    ],
    [
      `wd:${other.id} a wikibase:Item ; p:string ${first}0 . ${first}0 ps:string "a" .`,
      new RegExp(`belongs to ${old.id}, not to ${other.id}`),
    ],
    ["wd:Q99999999 a wikibase:Item .", /has no Q99999999/],
    ["wikidata:Q5 a wikibase:Item .", /another wiki/],
    ["<urn:x:unmarked> a wikibase:Item .", /mark it loader:New/],
    ["[] a wikibase:Item, loader:New .", /needs an IRI/],
    [
      `<urn:x:twin> a wikibase:Property, loader:New ; wikibase:propertyType wikibase:Url ; rdfs:label "url ${wiki.unique}"@en .`,
      new RegExp(`is also ${wiki.properties.url}'s`),
    ],
    ["<urn:x:property> a wikibase:Property, loader:New .", /propertyType must be one of/],
    ["wd:string a wikibase:Property ; wikibase:propertyType wikibase:Url .", /cannot be changed to url/],
    ['<urn:x:untyped> schema:name "a"@en .', /not typed wikibase:Item/],
    ["wd:L1 a <http://www.w3.org/ns/lemon/ontolex#LexicalEntry> .", /Lexemes.* are not supported/],
    [`wd:Q99999998 owl:sameAs wd:${old.id} .`, /is no redirect of this wiki/],
    [
      `${newItem("linked").trim()} [] a schema:Article ; schema:about <urn:x:linked> ; schema:name "A" ;
        schema:isPartOf <https://xx.wikipedia.org/> .`.replace("\n", ""),
      /not known to link to/,
    ],
  ];
  const input = wiki.write(newItem("good") + cases.map(([turtle]) => turtle).join("\n"));
  const stderr = await wiki.fails("load", [input], /error: The input has \d+ problems, so nothing was edited/);
  assert.deepEqual(wiki.server.edits, []);
  assert.deepEqual([...Deno.readDirSync(wiki.folder.path)].map(({ name }) => name), [input]);
  for (const [index, [turtle, message]] of cases.entries()) {
    const lines = stderr.split("\n").filter((line) => line.startsWith(`${input}:${index + 3}: `));
    assert.equal(lines.length, 1, `${turtle}\n${lines.join("\n")}`);
    assert.match(lines[0], message, turtle);
    if (index < onNewItems.length) assert.ok(lines[0].includes(`: <urn:x:n${index}>: `), lines[0]);
  }
  assert.match(stderr, new RegExp(`has ${cases.length} problems`));
});

Deno.test("flags turn unknown triples into warnings and leave limits to the wiki", async () => {
  await using wiki = await openWiki();
  const input = wiki.write(newItem("a", `a schema:Place ; p:string [ ps:string "${"x".repeat(401)}" ]`));
  const { code, stdout, stderr } = await wiki.start("plan", [input, "--ignore-unknown", "--no-limit-check"]).finished;
  assert.equal(code, 0, stderr);
  assert.match(stderr, /warning: input.ttl:2: <urn:x:a>: The class schema:Place means nothing on an item/);
  assert.match(stdout, /1 to create/);
});

Deno.test("a file that is not RDF is refused with its line, before any request", async () => {
  await using wiki = await openWiki();
  await wiki.fails(
    "load",
    [wiki.write(`${newItem("a")}<urn:x:b> a nope:Item .`)],
    /input.ttl, line 3: Undefined prefix/,
  );
  await wiki.fails("load", [wiki.write(newItem("a").slice(0, -3))], /input.ttl, line \d: .* must be Turtle/);
  Deno.writeFileSync(
    wiki.folder.at("latin1.ttl"),
    Uint8Array.from('<a> <b> "caf\xe9" .', (char) => char.charCodeAt(0)),
  );
  await wiki.fails("load", ["latin1.ttl"], /latin1.ttl: .* is not UTF-8/);
  assert.equal(wiki.server.requests, 0);
});
