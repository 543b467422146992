import assert from "node:assert/strict";
import { checkRows } from "../../src/wikidata/build/finish.ts";

Deno.test("a build whose files hold other numbers of rows than were scanned is refused", () => {
  const scanned = { "wikidata-labels": 75, "wikidata-scholar-claims": 9 }, dropped = { "wikidata-labels": 5 };
  checkRows(Object.keys(scanned), scanned, dropped, { "wikidata-labels": 70, "wikidata-scholar-claims": 9 });
  assert.throws(
    () => checkRows(Object.keys(scanned), scanned, dropped, { ...scanned }),
    /70 rows for wikidata-labels, but its files have 75/,
  );
  assert.throws(
    () => checkRows(Object.keys(scanned), scanned, dropped, { "wikidata-labels": 70 }),
    /9 rows for wikidata-scholar-claims/,
  );
});
