import assert from "node:assert/strict";
import { sampleEntities } from "../build/helpers.ts";
import { ENTITY_URI } from "../support/reference.ts";
import { StandInHub } from "../support/stand_in_hub.ts";
import { built, entity, pointing, snak, terms } from "./helpers.ts";

const time = (
  time,
  precision,
  calendar = "Q1985727",
) => ["P4", "time", { time, timezone: 0, before: 0, after: 0, precision, calendarmodel: ENTITY_URI + calendar }];
const link = (site, title) => ({ [site]: { site, title, badges: [] } });

const ADAMS = entity("Q42", { mul: "Douglas Adams", ru: "Дуглас Адамс" }, [
  pointing("P31", "Q5", { references: [{ snaks: { P4: [snak("P4", "string", "x")] }, "snaks-order": ["P4"] }] }),
  pointing("P31", "Q404", { rank: "deprecated", qualifiers: { P4: [snak("P4", "somevalue")] } }),
  ["P2", "quantity", { amount: "+1.96", unit: `${ENTITY_URI}Q11573`, lowerBound: "+1.9", upperBound: "+2" }],
  ["P3", "novalue"],
  ["P3", "monolingualtext", { text: "two\nlines\u001b[0m", language: "en" }],
  ["P3", "globecoordinate", {
    latitude: -0.5,
    longitude: 47,
    altitude: null,
    precision: null,
    globe: `${ENTITY_URI}Q405`,
  }],
  time("+1952-03-11T00:00:00Z", 11),
  time("-0044-03-00T00:00:00Z", 10, "Q1985786"),
  time("+1900-00-00T00:00:00Z", 7),
], {
  descriptions: terms({ en: "writer", fr: "écrivain" }),
  aliases: { fr: [{ language: "fr", value: "DNA" }, { language: "fr", value: "D. Adams" }] },
  sitelinks: { ...link("frwiki", "Adams"), ...link("ruwiki", "Адамс") },
  unknown: [1],
});
const ARTICLE = entity("Q7", { en: "An article" }, [pointing("P31", "Q13442814"), pointing("P2", "Q42")]);
const WORLD = [
  ADAMS,
  ARTICLE,
  entity("Q5", { en: "human", fr: "être humain", mul: "Homo" }),
  entity("Q11573", { en: "metre", mul: "m" }),
  entity("P31", { en: "instance of", fr: "nature" }),
  entity("P2", { en: "height" }),
];

const IN_FRENCH = `Douglas Adams (Q42)
écrivain
Also known as: DNA | D. Adams
frwiki: Adams

nature (P31)  être humain (Q5)  [1 reference]
              Q404  [deprecated]
                P4: unknown value
height (P2)   1.96 (1.9 to 2) m (Q11573)
P3            no value
              two\\nlines\\u001b[0m (en)
              -0.5, 47 on Q405
P4            1952-03-11
              44-03 BCE (Julian)
              1900 (to the century)

An article (Q7)

nature (P31)  Q13442814
height (P2)   Douglas Adams (Q42)
`;

Deno.test("get shows entities of both sets", async (t) => {
  using here = await built(WORLD);
  await t.step("named in a language, with fallbacks", async () => {
    assert.equal(await here.ok(["get", "out", "q42", `${ENTITY_URI}Q7`, "--language", "FR"]), IN_FRENCH);
  });
  await t.step("as the dump's JSON, in the order asked for", async () => {
    const lines = await here.ok(["get", "out", "Q7", "https://www.wikidata.org/wiki/Property:P31", "Q42", "--json"]);
    assert.deepEqual(lines.trim().split("\n").map((line) => JSON.parse(line)), [ARTICLE, WORLD[4], ADAMS]);
  });
  await t.step("as JSON in one language", async () => {
    assert.deepEqual(JSON.parse(await here.ok(["get", "out", "Q42", "--json", "--language", "ru"])), {
      ...ADAMS,
      descriptions: terms({ en: "writer" }),
      aliases: {},
      sitelinks: link("ruwiki", "Адамс"),
    });
  });
  await t.step("and names what it cannot show", async () => {
    const { code, stdout, stderr } = await here.run(["get", "out", "Q6", "Q5", "--language", "xx"]);
    assert.deepEqual([code, stdout], [1, "Homo (Q5)\n"]);
    assert.match(stderr, /nothing in the language "xx"\nerror: out has no entity Q6\./);
    await here.fails(["get", "out", "Adams"], /"Adams" is not the id of an item or property/);
    await here.fails(["get", ".", "Q42"], /There are no tables in \./);
    await here.fails(["get", "in.json", "Q42"], /it is a file/);
  });

  await t.step("from the Hub, at a release", async () => {
    await using hub = await StandInHub.start();
    for (const [dataset, files] of Map.groupBy(here.manifest().files, ({ path }) => path.split("/")[0])) {
      const contents = files.map((
        { path },
      ) => [path.slice(dataset.length + 1), Deno.readFileSync(`${here.out}/${path}`)]);
      hub.create(`mill/${dataset}`).put(Object.fromEntries(contents)).tag("20260928")
        .put(Object.fromEntries(contents.map(([path]) => [path, null])));
    }
    const options = { env: hub.env };
    assert.equal(await here.ok(["get", "hf://mill@20260928", "Q42", "Q7", "--language", "fr"], options), IN_FRENCH);
    assert.deepEqual(hub.requests.filter((request) => /\/ru(wiki)?\b/.test(request)), []);
    await here.fails(["get", "hf://mill", "Q42", "--language", "fr"], /hf:\/\/mill has no entity Q42/, options);
    await here.fails(["get", "hf://mill@1999", "Q42"], /no repo such as mill\/wikidata-labels .* "1999"/, options);
    await here.fails(["get", "hf://mill", "Q42", "--json"], /Give --language/, options);
  });
});

Deno.test("get finds entities in any of many files, and opens few of them", async () => {
  const entities = sampleEntities(1500, 2), some = entities.filter((_, i) => i % 50 === 0);
  using here = await built(entities, ["--file-size", "10kB"]);
  const lines = await here.ok(["get", "out", ...some.map(({ id }) => id), "--json"]);
  assert.deepEqual(lines.trim().split("\n").map((line) => JSON.parse(line)), some);

  // The search for the first property has no call to look at the second half of a table's files.
  const first = entities.filter(({ id }) => id[0] === "P").sort((a, b) => a.id < b.id ? -1 : 1)[0];
  const late = here.manifest().files.filter(({ path }) => {
    const [, part, parts] = /(\d+)-of-(\d+)/.exec(path);
    return part > parts / 2 || /scholar|\/(de|zh)/.test(path);
  });
  assert.ok(late.some(({ path }) => path.startsWith("wikidata-claims/")));
  for (const { path } of late) Deno.removeSync(`${here.out}/${path}`);
  assert.deepEqual(
    JSON.parse(await here.ok(["get", "out", first.id, "--json", "--language", "en"])).claims,
    first.claims,
  );
});

Deno.test("a subset without entities or claims_labels is shown in its own language", async () => {
  using here = await built(WORLD, ["--tables", "labels,claims", "--languages", "fr"]);
  assert.match(
    await here.ok(["get", "out", "Q42"]),
    /^Douglas Adams \(Q42\)\n\nnature \(P31\) +être humain \(Q5\)[^]* m \(Q11573\)/,
  );
});
