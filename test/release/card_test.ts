import { decodeHTML } from "entities";
import * as fc from "fast-check";
import assert from "node:assert/strict";
import { literal } from "../../src/wikidata/release/markdown.ts";
import { checkTag } from "../../src/wikidata/release/names.ts";

Deno.test("any text goes into a card as itself, and as nothing but text", () => {
  const unit = fc.oneof(
    fc.constantFrom(..."<>|`*_[]\\&#;\n\r~$@:!", "www.", "http://"),
    fc.string({ unit: "grapheme", maxLength: 2 }),
  );
  const property = fc.property(fc.string({ unit }), (text) => {
    assert.equal(decodeHTML(literal(text)), text);
    assert.doesNotMatch(literal(text).replace(/&#\d+;/g, " "), /[<>|`*_[\]\\&\n\r~$@:]|www\./);
  });
  fc.assert(property, { seed: 1 });
});

Deno.test("a tag is plain, and cannot be taken for a branch", () => {
  for (const tag of ["20260928", "v1.0", "local-0a1b", "mainly"]) assert.equal(checkTag(tag), tag);
  for (const tag of ["", "main", "build-1", "a b", "a/b", "a--b", "-a", "a..b", 'a"', "a.lock", "a".repeat(65)]) {
    assert.throws(() => checkTag(tag), /cannot be a tag/);
  }
});
