import assert from "node:assert/strict";
import * as fc from "fast-check";
import { mergeStatements } from "../../src/wikibase/edit/statements.ts";
import { exactKey, numericKey } from "../../src/wikibase/values/key.ts";
import { rounds } from "../support/rounds.ts";

/** So few values that nearly every statement is like another in some way. */
const snak = (amount: string) => ({
  snaktype: "value",
  property: "P1",
  datavalue: { type: "quantity", value: { amount, unit: "1" } },
});
const snaks = (minLength: number) =>
  fc.subarray(["+1", "+1.0", "+2"], { minLength, maxLength: minLength + 1 }).map((amounts) => amounts.map(snak));
const idOf = (index: number) => `Q1$00000000-0000-0000-0000-00000000000${index}`;

const STORED = fc.record({
  rank: fc.constantFrom("normal", "preferred"),
  qualifiers: snaks(0),
  references: fc.uniqueArray(snaks(1), { maxLength: 2, selector: JSON.stringify }),
});
const DRAFT = fc.record({
  byId: fc.constantFrom(...Array(6).fill(undefined), "Merge", "Replace", "Delete"),
  rank: fc.constantFrom(undefined, "normal", "preferred"),
  qualifiers: snaks(0),
  references: fc.array(
    fc.record({ instruction: fc.constantFrom("Exact", "Exact", "Delete", "Merge"), snaks: snaks(1) }),
    { maxLength: 2 },
  ),
});
const OPTIONS = fc.record({ isReplacing: fc.boolean(), key: fc.constantFrom(exactKey, numericKey) });

Deno.test("merging the same drafts a second time changes no statement", async () => {
  const cases = fc.tuple(fc.array(STORED, { maxLength: 2 }), fc.array(DRAFT, { maxLength: 3 }), OPTIONS);
  const property = fc.property(cases, ([held, given, options]) => {
    const mainsnak = snak("+1"), problems = [], findings = { problem: (_, message) => problems.push(message) };
    const drafts = given.map(({ byId, ...rest }, index) => (
      { ...rest, mainsnak, property: "P1", instruction: byId ?? "Merge", id: byId && idOf(index) }
    ));
    const merge = (stored) => mergeStatements(stored, drafts, { ...options, id: "Q1", findings });
    const once = merge(held.map((rest, index) => ({ ...rest, mainsnak, id: idOf(index) })));
    fc.pre(problems.length === 0);
    assert.deepEqual([merge(once), problems], [once, []]);
  });
  await fc.assert(property, { seed: 1, numRuns: 3000 * rounds(1) });
});
