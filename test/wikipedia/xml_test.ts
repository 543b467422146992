import * as fc from "fast-check";
import assert from "node:assert/strict";
import { bufferOf, textOf } from "../../src/bytes/byte_buffer.ts";
import { allocateKeys, KeySet } from "../../src/wikipedia/key_set.ts";
import { walkPages } from "../../src/wikipedia/parse/walk.ts";
import { rounds } from "../support/rounds.ts";
import { dumpXml, escapeXml, readExport, site } from "./support.ts";

function read(xml: string | Uint8Array) {
  const encoded = typeof xml === "string" ? new TextEncoder().encode(xml) : xml, { length } = encoded;
  // What follows the batch in its buffer is left over from an earlier one.
  const bytes = new Uint8Array(new SharedArrayBuffer(length + 64)).fill(62);
  bytes.set(encoded);
  const pages: { id: number; title: string; text: string | null; revision: number }[] = [];
  const isWhole = walkPages({ name: "dump.xml", bytes, length, offset: 0, isLast: true }, site(), (page) => {
    const { text, hasText, id: revision } = page.revision;
    pages.push({
      id: page.id,
      title: page.titleText,
      text: hasText ? textOf(text.bytes, 0, text.length) : null,
      revision,
    });
  });
  return { pages, isWhole };
}

function withPage(content: string) {
  return `<mediawiki><page><title>T</title><id>1</id>${content}</page></mediawiki>`;
}

Deno.test("text is read as a strict XML parser reads it", async () => {
  const piece = fc.oneof(
    fc.string({ unit: "grapheme", maxLength: 9 }).map(escapeXml),
    fc.constantFrom("&amp;lt;", "&apos;", "&#13;", "&#x1F600;", "&#233;", "\r\n", "\r", "\n", "\t", "'"),
    fc.constantFrom("<![CDATA[<a> &\r\n]]>", "<!-- </text> -->", "<?note ?>"),
  );
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 12 }), (pieces) => {
      const xml = withPage(`<revision><text a='">'>${pieces.join("")}</text></revision>`);
      assert.equal(read(xml).pages[0].text, readExport(xml)[0]["revision/text"]);
    }),
    { seed: 6, numRuns: 1000 * rounds(1) },
  );
});

Deno.test("a damaged document is refused, or read as a strict XML parser reads it", async () => {
  const xml = dumpXml({ A: "é & <b>\n", "B b": "[[A]]" });
  const insertion = fc.constantFrom(
    "",
    ..."< > / & ; \" ' = ! ? : - ] \0 \r é <!-- --> <![CDATA[ ]]> <a> </a> <a/> &#".split(" "),
    " ",
  );
  const edit = fc.tuple(fc.nat(xml.length), fc.nat(3), insertion);
  let agreed = 0;
  await fc.assert(
    fc.property(fc.array(edit, { minLength: 1, maxLength: 2 }), (edits) => {
      const damaged = edits.reduce((text, [at, cut, more]) => text.slice(0, at) + more + text.slice(at + cut), xml);
      let ours, theirs;
      try {
        ours = read(damaged);
      } catch (error) {
        return assert.equal(error.name, "UserError", error.stack);
      }
      if (!ours.isWhole) return;
      try {
        theirs = readExport(damaged);
      } catch {
        // Where the strict parser sees a fault that this one does not, no page may be lost.
        return assert.equal(ours.pages.length, 2);
      }
      assert.deepEqual(
        ours.pages.map(({ title, text }) => [title, text]),
        theirs.map((page) => [page.title, page["revision/text"]]),
      );
      agreed++;
    }),
    { seed: 6, numRuns: 3000 * rounds(1) },
  );
  assert.ok(agreed > 50, `${agreed}`);
});

Deno.test("a document that is cut anywhere gives its whole pages and is known to be cut", () => {
  const xml = new TextEncoder().encode(dumpXml({ A: "é & <b>", B: "" }).trimEnd()), whole = read(xml);
  assert.deepEqual([whole.isWhole, whole.pages.length], [true, 2]);
  for (let length = 1; length < xml.length; length++) {
    const count = new TextDecoder().decode(xml.subarray(0, length)).split("</page>").length - 1;
    assert.deepEqual(
      read(xml.subarray(0, length)),
      { isWhole: false, pages: whole.pages.slice(0, count) },
      `${length}`,
    );
  }
});

Deno.test("the page's own id and the text of its latest revision are taken", () => {
  const revision = (id: number, year: number, text: string) =>
    `<revision><id>${id}</id><timestamp>${year}-01-01T00:00:00Z</timestamp><contributor><id>99</id></contributor>` +
    `<text>${text}</text><content><text>another slot</text></content><unknown><text/></unknown></revision>`;
  assert.deepEqual(
    read(withPage(revision(5, 2001, "old") + revision(7, 2003, "new") + revision(9, 2002, "mid"))).pages,
    [
      { id: 1, title: "T", text: "new", revision: 7 },
    ],
  );
  const textOfPage = (element: string) => read(withPage(`<revision>${element}</revision>`)).pages[0].text;
  assert.deepEqual(['<text bytes="0" id="3"/>', '<text deleted="deleted" />', '<text bytes="5"/>'].map(textOfPage), [
    "",
    null,
    null,
  ]);
});

Deno.test("prefixed names, a byte order mark, a declaration and joined documents are read", () => {
  const plain = dumpXml({ A: "a" }), prefixed = plain.replace(/<(\/?)/g, "<$1ns0:");
  const { pages, isWhole } = read(`\ufeff<?xml version="1.0"?>\r\n<!-- saved -->${prefixed}\ufeff${plain}`);
  assert.deepEqual([isWhole, pages.map(({ text }) => text)], [true, ["a", "a"]]);
});

Deno.test("broken XML is refused with its place and cause", () => {
  const cases: [string | Uint8Array, RegExp][] = [
    [
      withPage("<revision><text>a & b</text></revision>"),
      /dump.xml, byte 61 of the XML, page "T": an & starts no escape/,
    ],
    [withPage("<revision><text>&nbsp;</text></revision>"), /an & starts no escape/],
    [withPage("<revision><text>&#1;</text></revision>"), /an & starts no escape/],
    [withPage("<revision><text>a\0</text></revision>"), /control character 0/],
    [withPage("<revision><text>a <b>c</b></text></revision>"), /<text> has <b> inside/],
    [withPage("<revision></text>"), /<revision> is closed by <\/text>/],
    [withPage("<ns>main</ns>"), /<ns> does not hold a whole number/],
    [withPage("<revision><timestamp>today</timestamp></revision>"), /<timestamp> is not like/],
    [
      dumpXml({ A: "", B: '"' }).replace('"en"', '"en').replace("&quot;", '"'),
      /byte 0 of the XML: a tag is not closed/,
    ],
    [withPage("<a\0/>"), /control character 0/],
    [withPage("stray"), /text where a tag should be/],
    [withPage("<a>".repeat(200)), /nested more than 100 deep/],
    [withPage('<revision><text bytes="5" id="8" /></revision>'), /stub dump/],
    ["<mediawiki><page><id>1</id></page></mediawiki>", /no <title>/],
    ["<mediawiki><page><title>T</title></page></mediawiki>", /no <id>/],
    ["<mediawiki><page><title>A\nB</title><id>1</id></page></mediawiki>", /page "A\\nB": the title holds a line break/],
    ["<mediawiki></mediawiki><page>", /<page> is out of place/],
    [Uint8Array.from(withPage("<revision><text>é</text></revision>"), (c) => c.charCodeAt(0)), /not UTF-8/],
  ];
  for (const [xml, message] of cases) assert.throws(() => read(xml), { name: "UserError", message });
});

Deno.test("a KeySet numbers keys as a Map does, through growing and clearing", async () => {
  const set = new KeySet(allocateKeys(1, 1, ArrayBuffer));
  await fc.assert(
    fc.property(fc.array(fc.stringMatching(/^[ab]{0,9}$/), { maxLength: 300, size: "max" }), (keys) => {
      const expected = new Map<string, number>(), found = new Int32Array(1);
      set.clear();
      for (const key of keys) {
        const { view } = bufferOf(`x${key}${expected.size}`), end = 1 + key.length;
        set.findAll(view, Int32Array.of(1, end), 1, found);
        assert.deepEqual([set.find(view, 1, end), found[0]], Array(2).fill(expected.get(key) ?? -1));
        if (!expected.has(key)) expected.set(key, expected.size);
        assert.equal(set.intern(view, 1, end), expected.get(key));
      }
    }),
    { seed: 6, numRuns: 100 },
  );
});
