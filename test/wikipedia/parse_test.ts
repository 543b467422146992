import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { fails, scratch, start, succeeds } from "../support/command.ts";
import { DumpServer, HURRIED } from "../support/dump_server.ts";
import { column, contents, DEMO, dumpXml, lines, query, write } from "./support.ts";

function parse(out: string, ...args: string[]) {
  return ["wikipedia", "parse", ...args, "--out", out];
}

const DEMO_XML = Deno.readTextFileSync(DEMO);

Deno.test("parse writes the tables and the text files of a dump", async (t) => {
  using folder = scratch();
  const out = folder.at("out"), summary = await succeeds(parse(out, DEMO));

  await t.step("every page is accounted for", async () => {
    assert.match(
      summary,
      /27 pages[^]*article +10[^]*redirect +5[^]*template +8[^]*module +2[^]*blacklisted +1[^]*other +1/,
    );
    assert.deepEqual(await query(out, "FROM pages WHERE title = 'Ocean'"), [[
      ...[7, 0, "Ocean", "article", 107, new Date("2026-01-07T12:00:00Z"), "Demo", 1, "wikitext", "text/x-wiki", 102],
      "The '''ocean''' is the salt water of [[Terra|Earth]]. It rises and falls with the [[tide]] & the wind.",
    ]]);
    const { files } = JSON.parse(Deno.readTextFileSync(`${out}/manifest.json`));
    assert.equal(files.length, 6);
    for (const { path, rows, bytes, sha256 } of files) {
      const file = Deno.readFileSync(`${out}/${path}`),
        [count] = await column(out, `SELECT count(*) FROM '${out}/${path}'`);
      assert.deepEqual([rows, bytes, sha256], [count, file.length, createHash("sha256").update(file).digest("hex")]);
    }
  });

  await t.step("references lead through redirects", async () => {
    const of = (table: string, id: number) =>
      query(out, `SELECT * EXCLUDE (page_id) FROM ${table} WHERE page_id = ${id}`);
    assert.deepEqual(await of("links", 7), [[0, "Terra", 12, 2], [0, "Tide", 8, 8]]);
    assert.deepEqual((await of("links", 4)).slice(-1), [[0, "Deimos", null, null]]);
    assert.deepEqual(await of("categories", 2), [[14, "Category:Planets", 26, 26]]);
    assert.deepEqual(await of("templates", 9), [[10, "Template:Stub", 18, 19, "name", "both"]]);
    assert.deepEqual((await of("templates", 15)).map((row) => `${row[1]} ${row[5]}`).sort(), [
      "Module:Infobox both",
      "Template:Documentation viewed",
      "Template:Infobox body/styles.css both",
    ]);
  });

  await t.step("ranks solve PageRank's equation", async () => {
    const rows = await query(
      out,
      `
      WITH edges AS (
        SELECT DISTINCT page_id AS source, final_id AS target FROM links
        WHERE source IN (SELECT page_id FROM ranks) AND final_id IN (SELECT page_id FROM ranks) AND source <> final_id
      ), shares AS (
        SELECT target, 0.85 * pagerank / count(*) OVER (PARTITION BY source) AS share FROM edges JOIN ranks ON page_id = source
      )
      SELECT rank, inlinks, (SELECT count(*) FROM edges WHERE target = page_id), pagerank,
        (SELECT coalesce(sum(share), 0) FROM shares WHERE target = page_id) + (1 - (SELECT sum(share) FROM shares)) / 10
      FROM ranks ORDER BY pagerank DESC, page_id`,
    ) as number[][];
    assert.equal(rows.length, 10);
    for (const [i, [rank, inlinks, expectedInlinks, score, expectedScore]] of rows.entries()) {
      assert.deepEqual([rank, inlinks], [i + 1, expectedInlinks]);
      assert.ok(Math.abs(score - expectedScore) < 1e-6);
    }
  });

  await t.step("text files can be added afterwards", async () => {
    assert.match(await succeeds(parse(out, DEMO, "--text-files")), /already holds demowiki/);
    const read = (suffix: string) => Deno.readTextFileSync(`${out}/demo.xml.${suffix}`);
    const titles = (suffix: string) => read(suffix).split("\x01\n").slice(1).map((record) => record.split("\n")[0]);
    assert.ok(read("templates").includes("\x01\nTemplate:Symbol/Moon\n1\n\x02\n☾\n\x03\n"));
    assert.deepEqual([titles("templates").length, titles("blacklisted")], [8, ["Demopedia:About"]]);
    assert.deepEqual([titles("processed").length, titles("processed")], [13, lines(`${out}/demo.xml.titles`)]);
    assert.deepEqual(lines(`${out}/demo.xml.links`).slice(1, 3), [
      "Earth Planet Moon Planet Sun Ocean Sun Category:Planets ",
      "Moon Earth#Orbit Tide ",
    ]);
    assert.deepEqual(lines(`${out}/demo.xml.redirects`).slice(1, 4), [
      "[[Terra]]\t[[The_Earth]]",
      "[[Luna]]\t[[Moon]]",
      "[[Year]]\t[[Earth#Orbit]]",
    ]);
    const counted = lines(`${out}/demo.xml.links_counted`);
    assert.deepEqual([counted[0], counted.at(-1), counted.length], ["Sun 4", "Éclair 0", 10]);
  });

  await t.step("the folder is not taken for another parse", async () => {
    await fails(parse(out, DEMO, "--blacklist-namespaces", ""), /holds a finished parse with other options/);
    await fails(parse(out, write(folder.at("other.xml"), DEMO_XML)), /holds a finished parse with other inputs/);
  });

  await t.step("parts, their combined file, a pipe and CRLF give the same tables", async () => {
    const [head, ...pages] = DEMO_XML.replace("</mediawiki>", "").split(/(?=<page>)/);
    const part = (from: number, to: number) => `${head}${pages.slice(from, to).join("")}</mediawiki>`;
    const inputs = [write(folder.at("late"), gzipSync(part(12, 27))), "-", DEMO];
    const stdin = part(0, 14).replaceAll("\n", "\r\n");
    const text = await succeeds(parse(folder.at("parts"), ...inputs, "--chunk-size", "3k"), { stdin });
    assert.match(text, /56 pages[^]*Dropped 29 copies/);
    assert.deepEqual(await contents(folder.at("parts")), await contents(out));
  });
});

Deno.test("parse follows chains, marks loops and settles pages that occur twice", async () => {
  using folder = scratch();
  const redirects = {
    One: "Two#Part",
    Two: "end",
    Ping: "Pong",
    Pong: "Ping",
    Into: "Ping",
    Self: "Self",
    Lost: "Gone",
  };
  const dump = dumpXml([
    { title: "End", text: "[[End]] [[One]] [[Ping]] [[ɐx]] [[Moved]] [[fr:Film]] [[de:Film]]" },
    ...Object.entries({ ...redirects, Far: "Lost", Away: "fr:X" }).map(([title, to]) => ({
      title,
      text: `#REDIRECT [[${to}]]`,
    })),
    { id: 20, title: "ɐx", text: "from before it had a capital" },
    { id: 21, title: "Fr:Film", text: "" },
    { id: 30, title: "Edited", text: "old [[End]]", revision: 40 },
    { id: 30, title: "Edited", text: "new", revision: 41 },
    { id: 31, title: "Moved", text: "later", timestamp: "2026-02-01T00:00:00Z" },
    { id: 32, title: "Moved", text: "earlier [[End]]" },
    { id: 33, title: "Help:Page", text: "#REDIRECT [[{{T}}]]" },
    { id: 34, title: "Wikipedia:Page", text: "" },
  ]);
  const out = folder.at("out"), flags = ["--article-namespaces", "main, help", "--blacklist-namespaces", ""];
  const summary = await succeeds(parse(out, write(folder.at("dump.xml"), dump), ...flags));
  assert.match(summary, /Dropped 1 copy[^]*1 page whose title[^]*2 to a missing page, 4 in a loop, 1 to another wiki/);
  assert.deepEqual(await query(out, "SELECT title, target, fragment, final, hops, status FROM redirects"), [
    ["One", "Two", "Part", "End", 2, "ok"],
    ["Two", "End", null, "End", 1, "ok"],
    ["Ping", "Pong", null, null, null, "loop"],
    ["Pong", "Ping", null, null, null, "loop"],
    ["Into", "Ping", null, null, null, "loop"],
    ["Self", "Self", null, null, null, "loop"],
    ["Lost", "Gone", null, null, null, "missing"],
    ["Far", "Lost", null, null, null, "missing"],
    ["Away", "fr:X", null, null, null, "foreign"],
  ]);
  assert.deepEqual(await query(out, "SELECT id, kind, text FROM pages WHERE id >= 30"), [
    [30, "article", "new"],
    [31, "article", "later"],
    [32, "other", "earlier [[End]]"],
    [33, "article", "#REDIRECT [[{{T}}]]"],
    [34, "other", ""],
  ]);
  assert.deepEqual(await query(out, "SELECT target, target_id, final_id FROM links WHERE page_id IN (1, 30, 32)"), [
    ["One", 2, 1],
    ["Ping", 4, null],
    ["Ɐx", 20, 20],
    ["Moved", 31, 31],
    ["Fr:Film", 21, 21],
  ]);
});

Deno.test("parse refuses a dump that is cut off, and carries on once that is allowed", async () => {
  using folder = scratch();
  const out = folder.at("out"), cut = write(folder.at("cut.xml"), DEMO_XML.slice(0, DEMO_XML.indexOf("molten")));
  await fails(parse(out, cut, "--chunk-size", "3k"), /cut.xml: it is cut off at byte \d+ of the XML.*--allow-partial/);
  assert.ok(!existsSync(`${out}/manifest.json`));
  await fails(["wikipedia", "select", out, "--out", folder.at("selection")], /is not finished/);
  assert.match(await succeeds(parse(out, cut, "--allow-partial")), /8 pages[^]*cut.xml is cut off/);
  await fails(parse(out, cut), /other options \(--allow-partial\)/);

  const packed = write(folder.at("cut.gz"), gzipSync(DEMO_XML).subarray(0, -4));
  await fails(parse(folder.at("packed"), packed), /cut off at byte \d+, inside a gzip member.*--allow-partial/);
});

Deno.test("parse names what is wrong with its inputs, and leaves other files alone", async () => {
  using folder = scratch();
  const out = folder.at("out"),
    refuses = (content: string | Uint8Array, message: RegExp, ...more: string[]) =>
      fails(parse(out, write(folder.at("input"), content), ...more), message);
  await refuses("", /it is empty/);
  await refuses("<!DOCTYPE html><html>Not found</html>", /no MediaWiki export/);
  await refuses("600:10:Sun\n", /index of a multistream dump/);
  await refuses(Buffer.from(`\ufeff${DEMO_XML}`, "utf16le"), /UTF-16.*iconv/);
  await refuses(dumpXml({}), /no whole page/);
  await refuses(DEMO_XML, /no namespace "Portal". It has Main, Talk/, "--blacklist-namespaces", "Portal");
  await refuses(dumpXml({ A: "" }), /has pages of demowiki, but those before them are of testwiki/, DEMO);

  Deno.mkdirSync(folder.at("used", "pages"), { recursive: true });
  const mine = write(folder.at("used", "pages", "notes.txt"), "mine");
  await fails(parse(folder.at("used"), DEMO), /pages is not part of a parse/);
  assert.equal(Deno.readTextFileSync(mine), "mine");
});

Deno.test("parse of a URL resumes after a kill, and gives the same tables", async () => {
  using folder = scratch();
  await using server = await DumpServer.start();
  const filler = "words ".repeat(500);
  const dump = dumpXml(
    Array.from({ length: 1500 }, (_, i) => ({ title: `P${i}`, text: `[[P${i * i % 1500}]] ${filler}` })),
  );
  const args = parse(folder.at("out"), server.put("/dump.xml", dump), "--chunk-size", "20k", "--workers", "1");
  const ledger = folder.at("out", ".wikimill-wikipedia", "chunks.jsonl"), run = start(args, { env: HURRIED });
  while (run.isRunning() && !(existsSync(ledger) && lines(ledger).length > 2)) {
    await new Promise((resolve) => setTimeout(resolve, 2));
  }
  assert.notEqual((await run.kill()).code, 0);

  const { code, stderr } = await start([...args, "--chunk-size", "1MB"], { env: HURRIED }).finished;
  assert.equal(code, 0, stderr);
  assert.match(stderr, /Continuing after \d+ chunks/);
  await succeeds(parse(folder.at("whole"), write(folder.at("dump.xml"), dump)));
  assert.deepEqual(await contents(folder.at("out")), await contents(folder.at("whole")));
});
