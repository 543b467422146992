import * as fc from "fast-check";
import assert from "node:assert/strict";
import { defaultNamespaces, MAIN } from "../../src/wikipedia/site.ts";
import { IN_LINK, TitleParser } from "../../src/wikipedia/title.ts";
import { rounds } from "../support/rounds.ts";
import { site } from "./support.ts";

const english = new TitleParser(site());

function titleOf(text: string, titles = english) {
  if (!titles.parseText(text, MAIN, IN_LINK)) return undefined;
  return titles.isForeign ? "foreign" : `${titles.namespace}|${titles.text}`;
}

const CASES: [string, string | undefined][] = [
  ["foo%20bar+baz", "0|Foo bar+baz"],
  ["%C3%A9clair", "0|Éclair"],
  ["100% sure", "0|100% sure"],
  ["100% Café%20ı %F0%9F%98%80", "0|100% Café ı 😀"],
  ["a%2520b", undefined],
  ["%E9", undefined],
  ["caf&eacute; &#233;&#xe9; AT&T", "0|Café éé AT&T"],
  ["e\u0301clair", "0|Éclair"],
  ["\u1112\u1161\u11ab", "0|한"],
  ["\u212bx", "0|Åx"],
  ["a\u200eb\u202ac", "0|Abc"],
  [" _a \u00a0_\u3000b&nbsp;c\u2028_ ", "0|A b c"],
  [": foo", "0|Foo"],
  ["::foo", undefined],
  ["template_: _foo", "10|Template:Foo"],
  ["USER_TALK:x", "3|User talk:X"],
  ["Image:x.png", "6|File:X.png"],
  ["project:x", "4|Wikipedia:X"],
  ["wikipedia:x", "4|Wikipedia:X"],
  ["Help:Help:x", "12|Help:Help:x"],
  ["fr:x", "foreign"],
  [":Wikt:x", "foreign"],
  ["en:foo", "0|Foo"],
  ["en:Category:x", "14|Category:X"],
  ["Star Trek: Voyager", "0|Star Trek: Voyager"],
  ["foo _#bar#baz", "0|Foo"],
  ["#bar", undefined],
  ["", undefined],
  ["Template:", undefined],
  ["Template::x", undefined],
  ["x".repeat(255), `0|X${"x".repeat(254)}`],
  [`Help:${"x".repeat(255)}`, `12|Help:X${"x".repeat(254)}`],
  ["é".repeat(128), undefined],
  ...[..."<>[]{}|\t\x7f\ufffd"].map((character): [string, undefined] => [`a${character}b`, undefined]),
  ["1914&#150;1918", undefined],
  ["a&lt;b", undefined],
  ["a~~b", "0|A~~b"],
  ["a~~~b", undefined],
  ["a&unknown;b", undefined],
  ...[".", "..", "./a", "a/../b", "a/.", "Help:.."].map((text): [string, undefined] => [text, undefined]),
  ["...", "0|..."],
  ["Talk:File:x", undefined],
  ["Talk:fr:x", undefined],
  ["Talk:Foo:x", "1|Talk:Foo:x"],
  ["iPod", "0|IPod"],
  ["𐐨x", "0|𐐀x"],
  ...[..."ßŉﬁևΐაⅰⓐ"].map((character): [string, string] => [`${character}x`, `0|${character}x`]),
  ["ᾳx", "0|ᾼx"],
  ["ᾀx", "0|ᾈx"],
];

Deno.test("titles are normalised by MediaWiki's rules", () => {
  for (const [text, expected] of CASES) assert.equal(titleOf(text), expected, text);
});

Deno.test("titles follow the wiki's own names, language and case", () => {
  const namespaces = defaultNamespaces().map((ns) => ns.key === 6 ? { ...ns, name: "Archivo" } : ns);
  const spanish = new TitleParser(site({ language: "es", base: "https://es.wikipedia.org/", namespaces }));
  for (const prefix of ["archivo", "File", "Image", "Imagen"]) {
    assert.equal(titleOf(`${prefix}:x`, spanish), "6|Archivo:X");
  }
  assert.equal(titleOf("es:x", spanish), "0|X");
  assert.equal(titleOf("en:x", spanish), "foreign");
  assert.equal(titleOf("en:x", new TitleParser(site({ base: "https://simple.wikipedia.org/" }))), "foreign");
  assert.equal(titleOf("izmir", new TitleParser(site({ language: "tr" }))), "0|İzmir");

  const sensitive = defaultNamespaces()
    .map((ns) =>
      ns.key === 2 ? ns : { ...ns, name: ns.name.replace("Wikipedia", "Wiktionary"), case: "case-sensitive" }
    );
  const wiktionary = new TitleParser(site({ base: "https://en.wiktionary.org/", namespaces: sensitive }));
  assert.deepEqual(["cat", "template:en", "user:x", "wikipedia:x"].map((text) => titleOf(text, wiktionary)), [
    "0|cat",
    "10|Template:en",
    "2|User:X",
    "foreign",
  ]);
});

Deno.test("a normalised title stays as it is", async () => {
  const piece = fc.oneof(
    fc.constantFrom(" ", "_", ":", "#", "%41", "&amp;", "help:", "en:", "\u0301", "\u200e", "/", ".", "a", "é"),
    fc.string({ unit: "grapheme", maxLength: 2 }),
  );
  let valid = 0;
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 6 }), (pieces) => {
      const first = titleOf(pieces.join(""));
      // Removing a direction mark or capitalising may leave a pair that composes, in MediaWiki too.
      if (first === undefined || first === "foreign" || first !== first.normalize()) return;
      valid++;
      assert.equal(titleOf(english.text), first);
    }),
    { seed: 6, numRuns: 3000 * rounds(1) },
  );
  assert.ok(valid > 1000);
});
