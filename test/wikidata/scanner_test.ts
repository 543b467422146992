import * as fc from "fast-check";
import assert from "node:assert/strict";
import { SLACK } from "../../src/bytes/byte_buffer.ts";
import { DocumentReader, Refusal } from "../../src/wikidata/scan/document_reader.ts";
import { EntityReader } from "../../src/wikidata/scan/entity_reader.ts";
import { InvalidInput, MAX_NESTING } from "../../src/wikidata/scan/lexer.ts";
import { scratch, succeeds } from "../support/command.ts";
import { entitiesArbitrary, entityArbitrary, generateEntities, spell } from "../support/entities.ts";
import { rounds } from "../support/rounds.ts";
import { assertTables } from "../support/tables.ts";

const reader = new EntityReader();

function open(text) {
  const encoded = new TextEncoder().encode(text), bytes = new Uint8Array(encoded.length + 1 + SLACK);
  bytes.set(encoded);
  reader.clear();
  reader.open(bytes, encoded.length);
  return encoded;
}

/** Scans one entity, and gives what was set aside. */
function scan(text) {
  const bytes = open(text), oddities = [];
  const end = reader.read(0, (_, found) => oddities.push(...found));
  if (reader.scanner.space(end) !== bytes.length) throw new InvalidInput(end, "text after the entity");
  return oddities.map(({ path, reason, start, end }) => ({
    path,
    reason,
    raw: new TextDecoder().decode(bytes.subarray(start, end)),
  }));
}

function accepts(read) {
  try {
    read();
    return true;
  } catch (error) {
    // An entity whose id was damaged is still JSON.
    if (error.end !== undefined) return undefined;
    if (error instanceof SyntaxError || error instanceof InvalidInput) return false;
    throw error;
  }
}

Deno.test("any spelling of any entities gives the rows that JSON.parse leads to", async () => {
  const entities = (await fc.sample(entitiesArbitrary, { seed: 1, numRuns: 10 * rounds(4) })).flat();
  using folder = scratch();
  Deno.writeTextFileSync(folder.at("in.json"), `[${entities.map((entity, seed) => spell(entity, seed)).join(",")}]`);
  await succeeds(["build", "in.json", "--out", "out", "--file-size", "100k", "--chunk-size", "50k"], {
    cwd: folder.path,
  });
  await assertTables(folder.at("out"), entities);
});

Deno.test("the scanner accepts damaged text exactly when JSON.parse does", async () => {
  const piece = fc.constantFrom(...'"\\{}[],: \n\t-+.0123eEutfn/\0\x1f', "", "\\u", "null", "é", "\\ud83d");
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(2), piece), { minLength: 1, maxLength: 2 });
  const texts = generateEntities(60, 2).map((entity, seed) =>
    seed % 2 ? JSON.stringify(entity) : spell(entity, seed).trim()
  );
  const verdicts = { true: 0, false: 0, undefined: 0 };
  await fc.assert(
    fc.property(fc.constantFrom(...texts), edits, (text, edits) => {
      for (const [place, removed, added] of edits) {
        const at = 1 + place % (text.length - 1);
        text = (text.slice(0, at) + added + text.slice(at + removed)).toWellFormed();
      }
      const verdict = accepts(() => scan(text));
      verdicts[verdict]++;
      if (verdict !== undefined) assert.equal(verdict, accepts(() => JSON.parse(text)));
    }),
    { seed: 3, numRuns: 6000 * rounds(1) },
  );
  assert.ok(verdicts.true > 500 && verdicts.false > 500, JSON.stringify(verdicts));
});

Deno.test("the tape does not depend on what the scanner has seen before", async () => {
  const tapeOf = (text) => (scan(text), reader.scanner.tape.contents().slice());
  const texts = (await fc.sample(entityArbitrary, { seed: 4, numRuns: 300 })).map((entity, seed) =>
    spell(entity, seed).trim()
  );
  const first = texts.map(tapeOf);
  assert.deepEqual(texts.toReversed().map(tapeOf).toReversed(), first);
});

Deno.test("an unknown member is set aside whole, under its path, wherever it stands", async () => {
  const objectsIn = (value, path, isMap) =>
    typeof value !== "object" || value === null ? [] : [
      ...Array.isArray(value) || isMap ? [] : [[value, path]],
      ...Object.entries(value).flatMap(([key, inner]) =>
        objectsIn(
          inner,
          Array.isArray(value) ? `${path}[${key}]` : `${path}.${key}`,
          /^(labels|descriptions|aliases|claims|sitelinks|qualifiers|snaks)$/.test(key),
        )
      ),
    ];
  const entities = generateEntities(50, 5);
  await fc.assert(
    fc.property(fc.constantFrom(...entities), fc.nat(), fc.jsonValue(), (original, place, value) => {
      const entity = structuredClone(original), objects = objectsIn(entity, "$", false);
      const [object, path] = objects[place % objects.length];
      object.novel = value;
      const expected = { path: `${path}.novel`, reason: "unknown member", raw: JSON.stringify(value) };
      assert.deepEqual(scan(JSON.stringify(entity)), [expected]);
    }),
    { seed: 6, numRuns: 500 * rounds(1) },
  );
});

const value = (json) => `{"id":"Q1","claims":{"P1":[{"mainsnak":{"property":"P1","datavalue":{"value":${json}}}}]}}`;
const VALUE = "$.claims.P1[0].mainsnak.datavalue.value";

for (
  const [text, path, reason, raw] of [
    ['{"id":"Q1","ns":0,"ns":1}', "$.ns", "repeated member", "1"],
    [
      '{"id":"Q1","labels":{"en":{"value":"a"},"en":{"value":"b"}}}',
      "$.labels.en",
      "repeated language",
      '{"value":"b"}',
    ],
    ['{"id":"Q1","labels":{"EN":{"value":"a"}}}', "$.labels.EN", "not a language code", '{"value":"a"}'],
    ['{"id":"Q1","sitelinks":{"a":{"site":"../a"}}}', "$.sitelinks.a", "not a site code", '{"site":"../a"}'],
    ['{"id":"Q1","labels":{"a.b":1}}', '$.labels["a.b"]', "ill-typed value", "1"],
    ['{"id":"Q1","aliases":{"en":[{"value":"a"},null]}}', "$.aliases.en[1]", "ill-typed value", "null"],
    ['{"id":"Q1","labels":[1]}', "$.labels", "ill-typed value", "[1]"],
    ['{"id":"Q1","pageid":1.5}', "$.pageid", "not an integer below 2^53", "1.5"],
    ['{"id":"Q1","pageid":9007199254740993}', "$.pageid", "not an integer below 2^53", "9007199254740993"],
    [value('{"latitude":9007199254740993}'), `${VALUE}.latitude`, "a double cannot hold it", "9007199254740993"],
    [value('{"latitude":1e999}'), `${VALUE}.latitude`, "a double cannot hold it", "1e999"],
    [value('"\\ud83d!"'), VALUE, "lone surrogate, stored as U+FFFD", '"\\ud83d!"'],
  ]
) {
  Deno.test(`${reason}: ${text}`, () => assert.deepEqual(scan(text), [{ path, reason, raw }]));
}

for (const claims of ['{"P1":[{"mainsnak":{"property":"P2"}}]}', '{"P1":[{"rank":"normal"}],"P2":[]}', '{"x":[{}]}']) {
  Deno.test(`statements whose key the tables would lose are kept whole: ${claims}`, () => {
    assert.deepEqual(scan(`{"id":"Q1","claims":${claims}}`).map(({ path, raw }) => [path, raw]), [[
      "$.claims",
      claims,
    ]]);
  });
}

Deno.test("nesting is refused just past the limit", () => {
  const nested = (depth) => `{"id":"Q1","x":${"[".repeat(depth)}${"]".repeat(depth)}}`;
  assert.equal(scan(nested(MAX_NESTING)).length, 1);
  assert.throws(() => scan(nested(MAX_NESTING + 1)), /nest more than 100 deep/);
  assert.throws(() => scan(nested(1e6)), /nest more than 100 deep/);
});

Deno.test("an entity cut off at any byte is reported as truncated", () => {
  const text = JSON.stringify({ ...generateEntities(1, 7)[0], more: [true, null, -1.5e-7, "\u0001"] });
  for (let length = 1; length < text.length; length++) {
    const end = open(text.slice(0, length)).length;
    const documents = new DocumentReader(reader, {}, Infinity, () => {});
    assert.throws(
      () => documents.read({ start: 0, end, isLast: true }),
      (error) => error instanceof Refusal && error.flag === "allowPartial",
      `cut at ${length}`,
    );
  }
});
