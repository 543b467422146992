import assert from "node:assert/strict";
import * as fc from "fast-check";
import { rounds } from "../support/rounds.ts";
import type { Json } from "./standin/values.ts";
import { openWiki, statementsOf, type Wiki } from "./wiki.ts";

const ITEMS = 120, ROUNDS = 3;

/** Few values, so that statements, qualifiers and references often meet their like. */
const TEXT = fc.constantFrom("a", "b", "e\\u0301", "é", 'q\\"  \\\\ 😀');
const DATE = fc.constantFrom("2001-06-15", "2001-01-01", "1700-03-11", "0000-12-30", "-0043-03-13", "-4713-11-25");
const AMOUNT = fc.constantFrom("4.5", "4.50", "45e-1", "-0.0", "007");
const DEGREES = fc.constantFrom("50.123456789012344", "50.123456789012", "50.0001220703125", "-0.0", "1.0E-5");
const some = <T>(member: fc.Arbitrary<T>, maxLength: number) => fc.array(member, { maxLength });
const often = (...choices: string[]) => fc.constantFrom("", "", ...choices);
const target = fc.nat(ITEMS - 1).map((index) => `<urn:x:${index}>`);

/** For each property, the ending of its prefix and an object. */
const VALUES: Record<string, fc.Arbitrary<[string, string]>> = {
  string: TEXT.map((text) => ["", `"${text}"`]),
  text: fc.tuple(TEXT, fc.constantFrom("en", "EN-gb")).map(([text, language]) => ["", `"${text}"@${language}`]),
  item: target.map((iri) => ["", iri]),
  url: fc.constantFrom('"https://example.org/a|b"', "<https://example.org/a%7Cb>").map((url) => ["", url]),
  file: fc.constantFrom('"a_b.jpg"', '"A b.jpg"').map((name) => ["", name]),
  time: fc.tuple(DATE, fc.constantFrom(9, 10, 11), fc.constantFrom("Q1985727", "Q1985786")).map((
    [date, precision, calendar],
  ) => [
    "v",
    `[ wikibase:timeValue "${date}T00:00:00Z"^^xsd:dateTime ; wikibase:timePrecision ${precision} ;
       wikibase:timeCalendarModel wikidata:${calendar} ]`,
  ]),
  quantity: fc.tuple(AMOUNT, fc.oneof(fc.constant("wikidata:Q199"), fc.constant("<urn:x:0>")))
    .map(([amount, unit]) => ["v", `[ wikibase:quantityAmount ${amount} ; wikibase:quantityUnit ${unit} ]`]),
  point: DEGREES.map((degrees) => [
    "v",
    `[ wikibase:geoLatitude ${degrees} ; wikibase:geoLongitude 1 ; wikibase:geoPrecision 1e-9 ]`,
  ]),
};
const NAME = fc.constantFrom("string", "string", "string", "string", "quantity", ...Object.keys(VALUES));

function snak(place: string, name: string) {
  return fc.oneof(
    { weight: 10, arbitrary: VALUES[name].map(([ending, object]) => `${place}${ending}:${name} ${object} ;`) },
    { weight: 1, arbitrary: fc.constantFrom(`${place}:${name} [] ;`, `a wdno:${name} ;`) },
  );
}

function statementBody(name: string, isStored: boolean) {
  const snaks = (place: string) => NAME.chain((name) => snak(place, name));
  const instruction = often("a loader:New ;", "a loader:Delete ;", ...isStored ? ["a loader:Merge ;"] : []);
  const reference = fc.tuple(instruction, snaks("pr"), some(snaks("pr"), 1))
    .map((parts) => `prov:wasDerivedFrom [ ${parts.flat().join(" ")} ] ;`);
  const rank = often(...["Preferred", "Normal"].map((rank) => `wikibase:rank wikibase:${rank}Rank ;`));
  return fc.tuple(snak("ps", name), rank, some(snaks("pq"), 1), some(reference, 2)).map((parts) =>
    parts.flat().join(" ")
  );
}

/** An item of the input. If it is on the wiki already, some of its statements are addressed by id. */
function item(wiki: Wiki, index: number, stored: Json) {
  const nameOf = (id: string) => Object.entries(wiki.properties).find(([, other]) => other === id)![0];
  const term = (predicate: string, suffix = "") =>
    some(fc.tuple(TEXT, often(" ", "\\t")), 1).map((terms) =>
      terms.map(([text, end]) => `${predicate} "${text}${suffix}${end}"@de ;`)
    );
  const byValue = NAME.chain((name) =>
    fc.tuple(often("a loader:New ;"), statementBody(name, false)).map((parts) => `p:${name} [ ${parts.join(" ")} ] ;`)
  );
  const byId = (stored ? statementsOf(stored) : []).map(({ id, mainsnak }) => {
    const name = nameOf(mainsnak.property), iri = `wds:${id.replace("$", "-")}`;
    const instruction = fc.constantFrom("loader:Merge", "loader:Merge", "loader:Replace", "loader:Delete");
    return some(fc.tuple(instruction, statementBody(name, true)), 1)
      .map((picked) =>
        picked.map(([type, body]) => `<urn:x:${index}> p:${name} ${iri} . ${iri} a ${type} ; ${body} .`)
      );
  });
  const type = stored ? fc.constantFrom("loader:Merge", "loader:Merge", "loader:Replace") : fc.constant("loader:New");
  const terms = [term("schema:name"), term("schema:description", ` ${wiki.unique} ${index}`), term("skos:altLabel")];
  return fc.tuple(type, fc.tuple(...terms, some(byValue, 5)), fc.tuple(...byId)).map(([type, parts, rest]) =>
    `<urn:x:${index}> a wikibase:Item, ${type} ; ${parts.flat().join("\n")} .\n${rest.flat().join("\n")}\n`
  );
}

async function loadTwice(seed: number) {
  await using wiki = await openWiki();
  let stored: Json[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const items = Array.from({ length: ITEMS }, (_, index) => item(wiki, index, stored[index]));
    const [turtle] = await fc.sample(fc.noBias(fc.tuple(...items)), { seed: seed * ROUNDS + round, numRuns: 1 });
    const args = [wiki.write(turtle.join("")), "--mapping", "ids.nt", "--skip-on-error"];
    if (round === ROUNDS - 1) args.push("--strict-matching");

    const load = async () => {
      const before = wiki.server.edits.length, { stdout, stderr } = await wiki.start("load", args).finished;
      const problems = stderr.split("\n").filter((line) => line.startsWith("input.ttl:"));
      return { edits: wiki.server.edits.slice(before), problems, stdout, stderr };
    };
    const first = await load(), second = await load();
    // The generator does not know which references an instruction will find, and some of its choices are ambiguous.
    for (const problem of first.problems) assert.match(problem, /A reference (is )?marked loader:(Merge|Delete)/);
    assert.doesNotMatch(first.stderr, /\] failed |\] unchanged |this is a bug/);
    assert.ok(first.edits.length > ITEMS / 2, first.stdout);
    assert.deepEqual(second.edits, []);
    assert.deepEqual(second.problems, first.problems);
    const ids = wiki.ids();
    stored = [];
    for (let index = 0; index < ITEMS; index++) stored.push(await wiki.get(ids[index]));
  }
}

Deno.test("a second load of a generated input makes no edit", async (test) => {
  for (let seed = 1; seed <= Math.ceil(rounds(1) / 10); seed++) await test.step(`seed ${seed}`, () => loadTwice(seed));
});
