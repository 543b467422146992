import assert from "node:assert/strict";
import * as fc from "fast-check";
import { customarySiteId } from "../../src/wikibase/draft/sitelink.ts";
import { TextTable } from "../../src/wikibase/rdf/text_table.ts";
import { dayNumber, dayOf } from "../../src/wikibase/values/calendar.ts";
import { exportedDouble, isAtMost, storedDecimal } from "../../src/wikibase/values/number.ts";
import { exportedTime, GREGORIAN, JULIAN, storedTime } from "../../src/wikibase/values/time.ts";

const SEEDED = { seed: 5, numRuns: 2000 }, UNIX_EPOCH = 2440588;
const literal = (text: string) => ({ text, datatype: "http://www.w3.org/2001/XMLSchema#dateTime" });

Deno.test("a date in RDF becomes the date that Wikibase stores", () => {
  const cases: [string, number, string, string][] = [
    ["2001-06-15", 9, GREGORIAN, "+2001-00-00"],
    ["1582-10-14", 11, JULIAN, "+1582-10-04"],
    ["1700-03-11", 11, JULIAN, "+1700-02-29"],
    ["1500-03-01", 10, JULIAN, "+1500-03-00"],
    ["0000-12-30", 11, JULIAN, "+0001-01-01"],
    ["-0043-03-13", 11, JULIAN, "-0044-03-15"],
    ["-4999-06-01", 11, JULIAN, "-5000-06-01"],
    ["0000-01-01", 9, GREGORIAN, "-0001-00-00"],
    ["-0500-01-01", 7, GREGORIAN, "-0500-00-00"],
    ["-13798000000-01-01", 3, GREGORIAN, "-13798000000-00-00"],
  ];
  for (const [date, precision, calendar, stored] of cases) {
    assert.equal(storedTime(literal(`${date}T00:00:00Z`), precision, calendar), `${stored}T00:00:00Z`);
  }
});

Deno.test("day numbers agree with Date, and survive both calendars", async () => {
  await fc.assert(
    fc.property(fc.integer({ min: -9e7, max: 9e7 }), (days) => {
      const date = new Date(days * 86_400_000), number = UNIX_EPOCH + days;
      const day = { year: date.getUTCFullYear(), month: date.getUTCMonth() + 1, day: date.getUTCDate() };
      assert.deepEqual(dayOf(number, "gregorian"), day);
      assert.equal(dayNumber(dayOf(number, "julian"), "julian"), number);
    }),
    SEEDED,
  );
});

Deno.test("whatever time is stored, loading its export gives one that exports alike", async () => {
  const near = (centre: number) => fc.integer({ min: centre - 40, max: centre + 40 });
  const year = fc.oneof(near(0), near(-4713), near(1465072), fc.integer({ min: -1e10, max: 1e10 })).filter(Boolean);
  const parts = [year, fc.nat(12), fc.nat(31), fc.nat(11), fc.constantFrom(JULIAN, GREGORIAN)] as const;
  await fc.assert(
    fc.property(...parts, (year, month, day, precision, calendarmodel) => {
      const digits = (number: number, length: number) => String(Math.abs(number)).padStart(length, "0");
      const time = `${year < 0 ? "-" : "+"}${digits(year, 4)}-${digits(month, 2)}-${digits(day, 2)}T00:00:00Z`;
      const value = { time, precision, calendarmodel, timezone: 0, before: 0, after: 0 },
        exported = exportedTime(value);
      assert.equal(exportedTime({ ...value, time: storedTime(literal(exported), precision, calendarmodel) }), exported);
    }),
    { ...SEEDED, numRuns: 10_000 },
  );
});

Deno.test("any spelling of a number becomes a decimal of the same value that Wikibase takes", async () => {
  const spellings = { "04": "+4", ".5": "+0.5", "5.": "+5", "-0.0": "+0.0", "4.50": "+4.50", "1.5E-3": "+0.0015" };
  for (const [given, stored] of Object.entries(spellings)) assert.equal(storedDecimal(given), stored);
  assert.equal(storedDecimal("1".repeat(40)), `+${"1".repeat(40)}`);
  for (const text of ["", ".", "e3", "1e999", "NaN", "1 000"]) assert.throws(() => storedDecimal(text));
  const number = fc.stringMatching(/^[+-]?(\d{1,6}(\.\d{0,6})?|\.\d{1,6})([eE][+-]?[0-5]?\d)?$/);
  await fc.assert(
    fc.property(number, number, (one, other) => {
      assert.match(storedDecimal(one), /^[+-](0|[1-9]\d*)(\.\d+)?$/);
      assert.ok(Number(storedDecimal(one)) === Number(one));
      assert.equal(isAtMost(storedDecimal(one), storedDecimal(other)), Number(one) <= Number(other));
    }),
    SEEDED,
  );
});

Deno.test("a coordinate is rounded to 14 digits as PHP rounds it", () => {
  assert.deepEqual(
    [50.123456789012344, 1 / 3600, 50 + 1 / 8192, -50 - 1 / 8192, 50 + 3 / 8192].map(exportedDouble),
    [50.123456789012, 0.00027777777777778, 50.000122070312, -50.000122070312, 50.000366210938],
  );
});

Deno.test("site ids follow Wikimedia's custom, and are not guessed for other hosts", () => {
  const hosts = [
    "en.wikipedia.org",
    "zh-min-nan.wikiquote.org",
    "commons.wikimedia.org",
    "www.wikidata.org",
    "en.example.org",
  ];
  assert.deepEqual(
    hosts.map((host) => customarySiteId(`https://${host}/`)),
    ["enwiki", "zh_min_nanwikiquote", "commonswiki", "wikidatawiki", undefined],
  );
});

Deno.test("a text table gives equal texts one number, and each number its text", async () => {
  const table = new TextTable(), codes = new Map<string, number>();
  const texts = fc.oneof(fc.string({ maxLength: 2 }), fc.string({ unit: "binary" }));
  for (const text of await fc.sample(texts, { ...SEEDED, numRuns: 20_000 })) {
    if (!codes.has(text)) codes.set(text, codes.size + 1);
    assert.equal(table.intern(text), codes.get(text));
  }
  for (const [text, code] of codes) assert.equal(table.text(code), text);
});
