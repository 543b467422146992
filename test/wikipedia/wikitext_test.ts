import * as fc from "fast-check";
import assert from "node:assert/strict";
import { bufferOf } from "../../src/bytes/byte_buffer.ts";
import { IN_CALL, TitleParser } from "../../src/wikipedia/title.ts";
import { RedirectReader } from "../../src/wikipedia/wikitext/redirect.ts";
import * as reference from "../../src/wikipedia/wikitext/reference.ts";
import { PageScanner } from "../../src/wikipedia/wikitext/scanner.ts";
import { rounds } from "../support/rounds.ts";
import { LINK_CASES, TEMPLATE_CASES } from "./cases.ts";
import { site } from "./support.ts";

const { CATEGORY_LINK, CERTAIN, INCLUDED, LINK, USE, USE_BY_PREFIX, VIEWED } = reference;

const titles = new TitleParser(site());
let found: { type: number; title: string; flags: number }[] = [];
const scanner = new PageScanner(titles, { add: (type, { text }, flags) => found.push({ type, title: text, flags }) });

function scan(text: string, title = "Host", model = "wikitext") {
  found = [];
  titles.parseText(title, 0, IN_CALL);
  scanner.scan(titles.namespace, bufferOf(title), model, bufferOf(text));
  return found;
}

function sorted(names: string[]) {
  return [...new Set(names)].sort();
}

function links(text: string, title?: string, wanted = LINK) {
  return sorted(
    scan(text, title).filter(({ type, flags }) => type === wanted && flags & CERTAIN).map((it) => it.title),
  );
}

/** A prefix ends in `*`, and what counts only if it exists in `?`. */
function uses(text: string, context = VIEWED, title?: string, model?: string) {
  return sorted(
    scan(text, title, model).filter(({ type, flags }) => type >= USE && flags & context)
      .map(({ type, title, flags }) => title + (type === USE_BY_PREFIX ? "*" : flags & CERTAIN ? "" : "?")),
  );
}

Deno.test("links are found by MediaWiki's rules", () => {
  for (const [text, ...expected] of LINK_CASES) assert.deepEqual(links(text), expected, text);
});

Deno.test("categories are told from links to them", () => {
  const text = "[[category:b|sort key]] [[:Category:Linked]] [[Category:A]] <includeonly>[[Category:C]]</includeonly>";
  assert.deepEqual(links(text, "Host", CATEGORY_LINK), ["Category:A", "Category:B"]);
});

Deno.test("subpage links are relative where the namespace has subpages", () => {
  assert.deepEqual(links("[[/sub]] [[../up]]"), ["/sub"]);
  assert.deepEqual(links("[[/sub/]] [[../other#x]] [[../]] [[../../far]]", "Template:T/doc"), [
    "Template:T",
    "Template:T/doc/sub",
    "Template:T/other",
  ]);
  assert.deepEqual(uses("{{/core}}", VIEWED, "Template:T"), ["Template:T/core"]);
});

Deno.test("templates are found by MediaWiki's rules", () => {
  for (const [text, ...expected] of TEMPLATE_CASES) assert.deepEqual(uses(text), expected, text);
});

Deno.test("a computed name gives its prefix, or the names written out in it", () => {
  const cases = [
    ["{{Country data {{{1}}}|flag}}", "Template:Country data *", "Template:Country data?"],
    ["{{#invoke:Map/{{{1}}}|f}}", "Module:Map/*", "Module:Map/?"],
    ["{{ {{lc:X}} }}", "Template:*"],
    ["{{{{{1}}}}}", "Template:*"],
    ["{{{{{box|Infobox}}}|a=b}}", "Template:*", "Template:Infobox?"],
    ["{{ {{#if:{{{1|}}}|A|b}} |c}}", "Template:*", "Template:A?", "Template:B?"],
    ["{{{{{|safesubst:}}}T|a}}", "Template:T?"],
    ["{{{{{|safesubst:}}}#if:a|b}}"],
    ["{{{{{|safesubst:}}}#invoke:M|f}}", "Module:M?"],
    ["{{#вызвать:M|f}}", "Module:M?"],
    ["{{:List of {{{1}}}}}", "List of?"],
    ["{{#lst:Article|part}}", "Article"],
    ['<templatestyles src="T/styles.css"/>', "Template:T/styles.css"],
    ["<TemplateStyles src=Module:M/a.css/>", "Module:M/a.css"],
    ["{{#tag:templatestyles||src=A b/styles.css}}", "Template:A b/styles.css"],
    ["<references><ref name=a>{{Cite}}</ref></references>", "Template:Cite"],
  ];
  for (const [text, ...expected] of cases) assert.deepEqual(uses(text), expected, text);
});

Deno.test("a page uses other templates when it is included than when it is shown", () => {
  const both = (text: string) =>
    [VIEWED, INCLUDED].map((context) => uses(text, context).join().replaceAll("Template:", ""));
  assert.deepEqual(both("{{A}}<noinclude>{{B}}</noinclude><includeonly>{{C}}</includeonly>"), ["A,B", "A,C"]);
  assert.deepEqual(both("{{A}}<NoInclude>{{B}}"), ["A,B", "A"]);
  assert.deepEqual(both("{{A}}<onlyinclude>{{B}}</onlyinclude>{{C}}<onlyinclude>{{D}}</onlyinclude>"), [
    "A,B,C,D",
    "B,D",
  ]);
  assert.deepEqual(both("{{<includeonly>safesubst:</includeonly>A}}{{SAFESUBST:<noinclude />B}}"), ["A,B", "A,B"]);
});

Deno.test("Lua modules give the pages that their strings name", () => {
  const cases = [
    ["require('Module:A') require \"module:b\" mw.loadData [[Module:C]]", "Module:A", "Module:B", "Module:C"],
    ["require('strict') -- require('Module:A')\n--[==[ require('Module:B') ]==] local s = 'don\\'t --'"],
    ["mw.loadData('Module:Map/data/' .. name)", "Module:Map/data/*", "Module:Map/data/?"],
    ["require(('Module:Map/%s'):format(name))", "Module:Map/*", "Module:Map/?"],
    ["require('Module:' .. name)", "Module:*"],
    [
      "return { styles = 'Module:Box/styles.css', other = 'Hlist/styles.css' }",
      "Module:Box/styles.css?",
      "Template:Hlist/styles.css?",
    ],
    ["frame:expandTemplate{ title = 'tlx', args = { 'URL' } }", "Template:Tlx"],
    ["frame:expandTemplate({title = 'Map/' .. name})", "Template:Map/*", "Template:Map/?"],
    ["local name = 'Box' frame:expandTemplate{ title = name }", "Template:Box?"],
    ["frame:preprocess('{{A|' .. x .. '}}{{B}}')", "Template:A", "Template:B"],
  ];
  for (const [text, ...expected] of cases) {
    assert.deepEqual(uses(text, VIEWED, "Module:M", "Scribunto"), expected, text);
  }
  assert.deepEqual(scan("/* [[A]] {{B}} */", "Template:T/styles.css", "sanitized-css"), []);
});

Deno.test("redirects are recognised by their text", () => {
  const targetOf = (text: string, language = "en") => new RedirectReader(language).targetOf(bufferOf(text), false);
  for (const text of ["#redirect:[[foo|x]]", " \n#REDIRECT \n : [[foo]] [[Bar]]", "#REDIRECT[[foo]]"]) {
    assert.equal(targetOf(text), "foo", text);
  }
  const others = ["#REDIRECT to [[Foo]]", "# REDIRECT [[Foo]]", "<!---->#REDIRECT [[Foo]]", "#REDIRECCIÓN [[Foo]]", ""];
  for (const text of [...others, "#REDIRECT [[Fo\no]]"]) assert.equal(targetOf(text), undefined, text);
  assert.equal(targetOf("#redirección [[Foo]]", "es"), "Foo");
  assert.equal(targetOf("#yönlendirme [[Foo]]", "tr"), "Foo");
  assert.equal(targetOf("＃転送 [[Foo]]", "ja"), "Foo");
});

const MARKUP = fc.array(
  fc.constantFrom(
    ..."[[ ]] [ ] {{ }} { } | : # / a É File: link= <!-- --> < > <ref> </ref> <gallery> </gallery> <b \n % &".split(
      " ",
    ),
    "<noinclude>",
    "<onlyinclude>",
    "</onlyinclude>",
    " ",
  ),
  { maxLength: 40, size: "max" },
).map((pieces) => pieces.join(""));

Deno.test("any markup yields only valid titles, and leaves nothing behind for the next page", async () => {
  const checker = new TitleParser(site());
  await fc.assert(
    fc.property(MARKUP, (text) => {
      for (const { title } of scan(text).filter(({ type }) => type !== USE_BY_PREFIX)) {
        assert.ok(checker.parseText(title, 0, IN_CALL), title);
      }
      assert.deepEqual(scan("]] [[A]] }} {{B}} -->").map(({ title }) => title), ["A", "Template:B"]);
    }),
    { seed: 6, numRuns: 3000 * rounds(1) },
  );
});

Deno.test("nowiki hides any markup", async () => {
  await fc.assert(
    fc.property(MARKUP, (text) => {
      assert.deepEqual(sorted(scan(`[[A]]<nowiki>${text}</nowiki>{{B}}`).map(({ title }) => title)), [
        "A",
        "Template:B",
      ]);
    }),
    { seed: 6, numRuns: 1000 * rounds(1) },
  );
});

Deno.test("two megabytes of nesting hide nothing that follows", () => {
  const units = [["[["], ["{{"], ["[[", "]]"], ["{{ ", "}} "], ["[[File:a|", "]]"], ["<ref>"], ["<ref "], ["<b "]];
  for (const [open, close = ""] of units) {
    const times = Math.floor(2e6 / (open + close).length),
      text = `${open.repeat(times)}${close.repeat(times)} [[Last]]`;
    assert.equal(scan(text).findLast(({ type }) => type === LINK)?.title, "Last", open);
  }
});

Deno.test("a Lua string of eight million escapes hides nothing on later lines", () => {
  const source = `local s = "${"\\a".repeat(8e6)}"\nrequire("Module:Last")`;
  assert.deepEqual(uses(source, VIEWED, "Module:M", "Scribunto"), ["Module:Last"]);
});
