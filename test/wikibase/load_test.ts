import assert from "node:assert/strict";
import { Parser } from "n3";
import { newItem, openWiki, STAND_IN_ONLY, statementIris, statementsOf, terms } from "./wiki.ts";

const COMMONS = "http://commons.wikimedia.org";

Deno.test("load creates items and properties with every kind of value, once", async () => {
  await using wiki = await openWiki();
  const { id: unit } = await wiki.create();
  const input = wiki.write(`
    <urn:x:mill> a wikibase:Item, loader:New ;
      rdfs:label " Old\\tMill "@en ; schema:name "Mly\\u0301n"@CS ; schema:description "mill ${wiki.unique}"@en ;
      skos:altLabel "The Mill"@en, "Mill"@en ;
      p:string <urn:x:s>, [ ps:string [] ], [ a wdno:string ; wikibase:rank wikibase:DeprecatedRank ] ;
      p:item [ ps:item wd:${unit} ] ; p:property [ ps:property <urn:x:height> ] ;
      p:text [ ps:text "Ahoj"@cs ] ; p:url [ ps:url <https://example.org/é?a=b> ] ; p:id [ ps:id 42 ] ;
      p:file [ ps:file <${COMMONS}/wiki/Special:FilePath/Old%20mill%2B.jpg> ] ;
      p:map [ ps:map <${COMMONS}/data/main/Data:Old+mill.map> ] ; p:table [ ps:table "Data:Old_mill.tab" ] ;
      p:time [ psv:time [ wikibase:timeValue "-0043-03-13T00:00:00Z"^^xsd:dateTime ; wikibase:timePrecision 11 ;
        wikibase:timeCalendarModel wikidata:Q1985786 ] ] ;
      p:quantity [ ps:quantity 12.5 ; psv:quantity [ wikibase:quantityAmount 12.50 ; wikibase:quantityUnit wd:${unit} ;
        wikibase:quantityLowerBound .5 ; wikibase:quantityUpperBound 1e3 ] ] ;
      p:point [ psv:point [ wikibase:geoLatitude 50.1 ; wikibase:geoLongitude -2.0E-5 ; wikibase:geoPrecision 0.001 ] ] .
    <urn:x:s> a wikibase:Statement, loader:New, wdno:item ; wikibase:rank wikibase:PreferredRank ; ps:string "a" ;
      pq:string "q" ; pq:time <https://example.org/.well-known/genid/1> ;
      prov:wasDerivedFrom [ a wdno:id ; pr:url <https://example.org/> ] .
    <urn:x:height> a wikibase:Property, loader:New ; schema:name "height ${wiki.unique}"@en ;
      wikibase:propertyType wikibase:GlobeCoordinate .`);

  const { edits, stdout } = await wiki.load([input, "--mapping", "ids.nt", "--new-summary", "From a survey."]);
  assert.match(stdout, /^2 entities: 2 created, 0 updated, 0 unchanged\. 2 edits in/);
  for (const edit of edits) {
    assert.deepEqual([edit.assert, edit.bot, edit.maxlag], ["user", "1", "5"]);
    assert.match(edit.summary!, /^From a survey\. \[wikimill \w+\]$/);
  }
  const { mill, height } = wiki.ids(), entity = await wiki.get(mill);
  assert.equal((await wiki.get(height)).datatype, "globe-coordinate");
  assert.deepEqual(entity.labels, terms({ en: "Old Mill", cs: "Mlýn" }));
  assert.deepEqual(entity.aliases.en.map(({ value }: { value: string }) => value), ["The Mill", "Mill"]);
  assert.deepEqual(await wiki.statements(mill), [
    "file=Old mill+.jpg",
    "id=42",
    `item=${unit}`,
    "map=Data:Old mill.map",
    "point=50.1 -0.00002 null 0.001 Q2",
    `property=${height}`,
    `quantity=+12.50 ${unit} +1000 +0.5`,
    "string=a preferred q(item=novalue, string=q, time=somevalue) r(id=novalue, url=https://example.org/)",
    "string=novalue deprecated",
    "string=somevalue",
    "table=Data:Old mill.tab",
    "text=Ahoj cs",
    "time=-0044-03-15T00:00:00Z 0 0 0 11 Q1985786",
    "url=https://example.org/é?a=b",
  ]);
  assert.deepEqual((await wiki.load([input, "--mapping", "ids.nt"])).edits, []);
  assert.deepEqual(wiki.ids(), { mill, height });
});

Deno.test("each instruction changes what it names in one edit, and leaves the rest", async () => {
  await using wiki = await openWiki();
  const rich = { rank: "preferred", qualifiers: ["q"], references: [["a", "b"], ["c", "d"], ["e"]] };
  const merged = await wiki.create({
    labels: terms({ en: "old", de: "bleibt" }),
    aliases: { en: [{ language: "en", value: "kept" }] },
    claims: ["merge", "value", "replace", "delete", "silent", "there"].map((value) => wiki.claim(value, rich)),
  });
  const replaced = await wiki.create({
    labels: terms({ en: "old", de: "geht" }),
    descriptions: terms({ en: `goes ${wiki.unique}` }),
    aliases: { en: [{ language: "en", value: "goes" }, { language: "en", value: "stays" }] },
    sitelinks: { enwiki: { site: "enwiki", title: `Goes ${wiki.unique}` } },
    claims: [wiki.claim("stays"), wiki.claim("trimmed", rich), wiki.claim("goes")],
  });
  const [merge, value, replace, remove] = statementIris(merged);
  const absent = `wds:${merged.id}-00000000-0000-0000-0000-00000000000`;
  const input = wiki.write(`
    wd:${merged.id} a wikibase:Item ; schema:name "new"@en ; skos:altLabel "added"@en ;
      p:string ${merge}, ${value}, ${replace}, ${remove}, ${absent}1, ${absent}2, <urn:x:there>, <urn:x:new>, <urn:x:twin> .
    ${merge} pq:string "q2" ; prov:wasDerivedFrom [ a loader:Merge ; pr:string "c", "x" ],
      [ a loader:Delete ; pr:string "a" ], [ pr:string "e" ], [ a loader:New ; pr:string "f" ] .
    ${value} ps:string "changed" .
    ${replace} a loader:Replace, loader:Delete ; ps:string "replaced" .
    ${remove} a loader:Delete .
    ${absent}1 a loader:Delete .
    ${absent}2 ps:string "under its id" .
    <urn:x:there> a loader:New ; ps:string "there" ; pq:string "q" ; prov:wasDerivedFrom [ pr:string "g" ] .
    <urn:x:new> a loader:New ; ps:string "silent" ; pq:string "other" .
    <urn:x:twin> a loader:New ; ps:string "silent" ; pq:string "other" .
    wd:${replaced.id} a wikibase:Item, loader:Replace ; schema:name "only"@en ; skos:altLabel "stays"@en, "comes"@en ;
      p:string [ ps:string "stays" ], [ ps:string "comes" ], ${statementIris(replaced)[1]} .
    ${statementIris(replaced)[1]} ps:string "trimmed" .`);

  const { edits } = await wiki.load([input, "--update-summary", "Tidy up."]);
  assert.deepEqual(
    edits.map(({ id, baserevid, summary, clear }) => [id, Number(baserevid), summary, clear]),
    [merged, replaced].map(({ id, lastrevid }) => [id, lastrevid, "Tidy up.", undefined]),
  );
  const sources = "r(string=a, string=b) r(string=c, string=d) r(string=e)";
  assert.deepEqual(await wiki.statements(merged.id), [
    `string=changed preferred q(string=q) ${sources}`,
    "string=merge preferred q(string=q, string=q2) r(string=c, string=d, string=x) r(string=e) r(string=f)",
    "string=replaced",
    `string=silent preferred q(string=q) ${sources}`,
    "string=silent q(string=other)",
    `string=there preferred q(string=q) ${sources} r(string=g)`,
    "string=under its id",
  ]);
  const [one, other] = [await wiki.get(merged.id), await wiki.get(replaced.id)];
  const aliases = ({ aliases }: typeof one) => aliases.en.map(({ value }: { value: string }) => value);
  assert.ok(statementIris(one).includes(`${absent}2`));
  assert.deepEqual([one.labels, aliases(one)], [terms({ en: "new", de: "bleibt" }), ["kept", "added"]]);
  assert.deepEqual(
    [other.labels, other.descriptions, other.sitelinks, aliases(other)],
    [terms({ en: "only" }), {}, {}, ["stays", "comes"]],
  );
  assert.deepEqual(await wiki.statements(other.id), ["string=comes", "string=stays", "string=trimmed"]);
  assert.deepEqual(statementIris(other).slice(0, 2), statementIris(replaced).slice(0, 2));
  assert.deepEqual((await wiki.load([input])).edits, []);
});

Deno.test("a statement that someone has since qualified, sourced and deprecated is not added again", async () => {
  await using wiki = await openWiki();
  const claim = wiki.claim("x", { rank: "deprecated", qualifiers: ["reason"], references: [["source"]] });
  const { id } = await wiki.create({ claims: [claim] });
  const input = wiki.write(
    `wd:${id} a wikibase:Item ; p:string [ a loader:New ; ps:string "x" ; wikibase:rank wikibase:NormalRank ] .`,
  );
  assert.equal(await wiki.plan([input, "--json"]), "");
});

Deno.test("two spellings of one statement add it once", async () => {
  await using wiki = await openWiki();
  const { id } = await wiki.create();
  const twice = 'p:string [ ps:string "x" ], [ ps:string "x" ; wikibase:rank wikibase:NormalRank ]';
  const input = wiki.write(`wd:${id} a wikibase:Item, loader:Replace ; ${twice} . ${newItem("a", twice)}`);
  await wiki.load([input, "--mapping", "ids.nt"]);
  assert.deepEqual([await wiki.statements(id), await wiki.statements(wiki.ids().a)], [["string=x"], ["string=x"]]);
  assert.equal(await wiki.plan([input, "--json"]), "");
});

Deno.test("a change keeps what RDF cannot say of a statement, and strict matching counts decimals", async () => {
  await using wiki = await openWiki();
  const calendarmodel = "http://www.wikidata.org/entity/Q1985727";
  const time = { time: "+2001-06-15T00:00:00Z", timezone: 0, before: 1, after: 2, precision: 9, calendarmodel };
  const qualifiers = { [wiki.properties.quantity]: [wiki.snak({ amount: "+4.5", unit: "1" }, "quantity", "quantity")] };
  const item = await wiki.create({
    claims: [{ type: "statement", mainsnak: wiki.snak(time, "time", "time"), qualifiers }],
  });
  const input = wiki.write(`
    wd:${item.id} a wikibase:Item ; p:time ${statementIris(item)[0]} .
    ${statementIris(item)[0]} pqv:quantity [ wikibase:quantityAmount 4.50 ] ;
      psv:time [ wikibase:timeValue "2001-01-01T00:00:00Z"^^xsd:dateTime ; wikibase:timePrecision 9 ] .`);
  assert.equal(await wiki.plan([input, "--json"]), "");
  await wiki.load([input, "--strict-matching"]);
  assert.deepEqual(await wiki.statements(item.id), [
    "time=+2001-06-15T00:00:00Z 0 1 2 9 Q1985727 q(quantity=+4.5 1, quantity=+4.50 1)",
  ]);
});

Deno.test("new items may refer to each other, and only a cycle takes a second edit", async () => {
  await using wiki = await openWiki();
  const { id: old } = await wiki.create(), link = (name: string) => `p:item [ ps:item <urn:x:${name}> ]`;
  const input = wiki.write(
    `wd:${old} a wikibase:Item ; ${link("a")} .` + newItem("a", link("b")) + newItem("b", link("c")) +
      newItem(
        "c",
        `${link("a")} ; p:quantity [ psv:quantity [ wikibase:quantityAmount 1 ; wikibase:quantityUnit <urn:x:d> ] ]`,
      ) +
      newItem("d") + newItem("self", link("self")),
  );
  const planned = (await wiki.plan([input, "--json"])).trim().split("\n").map((line) => JSON.parse(line));
  assert.equal(wiki.server.edits.length, 0);
  assert.deepEqual([...Deno.readDirSync(wiki.folder.path)].map(({ name }) => name), [input]);
  const { edits } = await wiki.load([input, "--mapping", "ids.nt"]), { a, b, c, d, self } = wiki.ids();
  assert.deepEqual(edits.map(({ id }) => id), [undefined, undefined, undefined, undefined, old, undefined, c, self]);
  assert.deepEqual(planned.map(({ action }) => action), edits.map(({ id }) => id ? "update" : "create"));
  assert.equal(planned.at(-1).data.claims[0].mainsnak.datavalue.value.id, "<urn:x:self>");
  assert.deepEqual(
    await Promise.all([old, a, b, c, self].map(wiki.statements)),
    [[`item=${a}`], [`item=${b}`], [`item=${c}`], [`item=${a}`, `quantity=+1 ${d}`], [`item=${self}`]],
  );
  assert.deepEqual((await wiki.load([input])).edits, []);
});

Deno.test("a sitelink gets its badge, may move between items, and is not sent again once the wiki renamed it", async () => {
  await using wiki = await openWiki();
  const title = `Moved ${wiki.unique}`, taker = await wiki.create();
  const giver = await wiki.create({ sitelinks: { enwiki: { site: "enwiki", title } } });
  await wiki.create();
  const article = (name: string, about: string, rest = "") =>
    `[] a schema:Article ; schema:about ${about} ; schema:name "${name}"@en ; ${rest}
      schema:isPartOf <https://encyclopedia.example/> .`;
  const args = ["--site", "https://encyclopedia.example=enwiki", "--mapping", "ids.nt"];
  const take = `wd:${taker.id} a wikibase:Item . ${
    article(title.replace(" ", "_"), `wd:${taker.id}`, "wikibase:badge wd:Q3 ;")
  }`;
  await wiki.fails(
    "load",
    [wiki.write(take), ...args],
    new RegExp(`sitelink to enwiki "${title}" is also ${giver.id}'s`),
  );

  const input = wiki.write(
    `${take} wd:${giver.id} a wikibase:Item, loader:Replace . ${newItem("city")} ${
      article(`Brünn ${wiki.unique}`, "<urn:x:city>")
    }`,
  );
  await wiki.load([input, ...args]);
  assert.deepEqual((await wiki.get(taker.id)).sitelinks, { enwiki: { site: "enwiki", title, badges: ["Q3"] } });
  assert.equal((await wiki.get(wiki.ids().city)).sitelinks.enwiki.title, `Brno ${wiki.unique}`);
  assert.deepEqual((await wiki.load([input, ...args])).edits, []);
});

Deno.test("a file name that the wiki redirects is not added again", STAND_IN_ONLY, async () => {
  await using wiki = await openWiki();
  wiki.standIn.conditions.normalisesValues = true;
  const input = wiki.write(newItem("city", 'p:file [ ps:file "Brünn.jpg" ]'));
  await wiki.load([input, "--mapping", "ids.nt"]);
  assert.deepEqual(await wiki.statements(wiki.ids().city), ["file=Brno.jpg"]);
  assert.equal(await wiki.plan([input, "--json"]), "");
});

Deno.test("an edit goes through a redirect, but Replace does not", async () => {
  await using wiki = await openWiki();
  const from = await wiki.create(), to = await wiki.create({ claims: [wiki.claim("moved")] });
  await wiki.client.call({ action: "wbcreateredirect", from: from.id, to: to.id, token: wiki.client.token });
  const old = `wds:${from.id}-00000000-0000-0000-0000-000000000001`;
  const turtle = `; p:string ${old}, [ ps:string "added" ] . ${old} ps:string "moved" .`;
  const replace = wiki.write(`wd:${from.id} a wikibase:Item, loader:Replace ${turtle}`);
  await wiki.fails("load", [replace], /redirects to Q\d+, which loader:Replace would wipe/);
  await wiki.load([wiki.write(`wd:${from.id} a wikibase:Item ${turtle}`)]);
  assert.deepEqual(await wiki.statements(to.id), ["string=added", "string=moved"]);
  assert.ok(statementsOf(await wiki.get(to.id)).every(({ id }) => id.startsWith(`${to.id}$`)));
});

Deno.test("skip-on-error loads the rest, and reports each failure and what depends on it", async () => {
  await using wiki = await openWiki();
  await wiki.create({ labels: terms({ en: "refused" }), descriptions: terms({ en: wiki.unique }) });
  const link = (name: string) => `p:item [ ps:item <urn:x:${name}> ]`;
  const input = wiki.write(
    newItem("refused", `schema:description "${wiki.unique}"@en`) + newItem("child", link("refused")) +
      newItem("invalid", "p:string [ ps:string wd:Q1 ]") + newItem("orphan", link("invalid")) +
      newItem("grandchild", link("orphan")) + "<https://example.org/good/> a wikibase:Item, loader:New .",
  );
  const args = [input, "--skip-on-error", "--search-limit", "0", "--report", "report.nt"];
  await wiki.fails("load", args, /error: 5 entities failed/);
  assert.equal(wiki.server.edits.length, 2);

  const triples = new Parser().parse(Deno.readTextFileSync(wiki.folder.at("report.nt")));
  const value = (subject: string, name: string) =>
    triples.find((triple) =>
      triple.subject.value === subject &&
      triple.predicate.value === `https://vocabulary.etl.linkedpipes.com/report/${name}`
    )?.object.value ?? "";
  const good = "https://example.org/good/report";
  assert.match(value(good, "status"), /\/report\/Success$/);
  assert.deepEqual([value(good, "task"), value(good, "exception")], ["https://example.org/good/", ""]);
  assert.equal(Number(value(good, "duration")), Date.parse(value(good, "end")) - Date.parse(value(good, "start")));
  const kinds = ["refused", "child", "invalid", "orphan", "grandchild"].map((name) => {
    assert.match(value(`urn:x:${name}/report`, "status"), /\/report\/Failed$/);
    return value(value(`urn:x:${name}/report`, "exception"), "class");
  });
  assert.deepEqual(kinds, [
    "modification-failed",
    "dependency-failed",
    "invalid-input",
    "dependency-failed",
    "dependency-failed",
  ]);
  assert.match(value("urn:x:child/report/error", "message"), /<urn:x:refused>, which could not be created/);
});
