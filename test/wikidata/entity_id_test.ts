import * as fc from "fast-check";
import assert from "node:assert/strict";
import { bufferOf, ByteBuffer, textOf } from "../../src/bytes/byte_buffer.ts";
import { idCode, NOT_AN_ID, parseId, SORT_KEYS, sortKey, spellId } from "../../src/wikidata/entity_id.ts";
import { idArbitrary } from "../support/entities.ts";

const keyOf = (id) => sortKey(bufferOf(id).bytes, 0, id.length);
const parse = (id) => parseId(bufferOf(id).bytes, 0, id.length);

Deno.test("sort keys order ids as their text does, and spell them again", async () => {
  await fc.assert(
    fc.property(idArbitrary, idArbitrary, (one, other) => {
      assert.equal(keyOf(one) < keyOf(other), one < other);
      assert.ok(keyOf(one) < SORT_KEYS);
      assert.equal(parse(one), idCode(one[0], Number(one.slice(1))));
      const text = new ByteBuffer();
      spellId(keyOf(one), text);
      assert.equal(textOf(text.bytes, 0, text.length), one);
    }),
    { seed: 1, numRuns: 3000 },
  );
});

Deno.test("what is not an id has no code", () => {
  for (const text of ["", "Q", "q1", "Q0", "Q01", "Q1x", "L1", "Q-1", "Q2147483648", "Q" + "9".repeat(400)]) {
    assert.equal(parse(text), NOT_AN_ID, text);
  }
});
