import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { TitleParser } from "../../src/wikipedia/title.ts";
import { readingsOf } from "../../src/wikipedia/select/list.ts";
import { digests } from "../build/helpers.ts";
import { fails, scratch, succeeds, wikimill } from "../support/command.ts";
import { column, DEMO, dumpXml, lines, query, readExport, site, write } from "./support.ts";

Deno.test("select chooses from a parse", async (t) => {
  using folder = scratch();
  const parsed = folder.at("parsed [1]'s"), out = folder.at("out");
  await succeeds(["wikipedia", "parse", DEMO, "--out", parsed]);
  const select = (...flags: string[]) => ["wikipedia", "select", parsed, "--out", out, ...flags];
  const list = (flag: string, text: string | Uint8Array) => [`--${flag}`, write(folder.at(`${flag}.txt`), text)];
  const articles = () => lines(`${out}/articles.txt`);
  const exported = () => readExport(Deno.readTextFileSync(`${out}/pages.xml`));
  const chosen = (columns: string) => query(out, `SELECT ${columns} FROM '${out}/selection.parquet'`);

  await t.step("favorites and their links come with all that they need", async () => {
    const summary = await succeeds(select(...list("favorites", "Moon\n"), "--text-files"));
    assert.match(summary, /Selected 3 of 10 articles[^]*1 favorite, 2 linked, 0 by rank[^]*44\.4% of their 9 links/);
    assert.deepEqual(await chosen("rank, title, level, reason"), [
      [1, "Moon", 0, "favorite"],
      [2, "Earth", 1, "linked"],
      [3, "Tide", 1, "linked"],
    ]);
    assert.deepEqual(lines(`${out}/demo.xml.pages_selected-level-1`), articles());
    const pages = exported(), original = readExport(Deno.readTextFileSync(DEMO));
    assert.deepEqual(pages.map(({ title }) => title.replace("Template:", "T:")), [
      ...["Earth", "Moon", "Tide", "The Earth", "Terra", "Luna", "Year", "T:Infobox body", "T:Infobox body/styles.css"],
      ...["T:Stub", "T:Short article", "T:Symbol", "T:Symbol/Moon", "T:Symbol/Mars", "Module:Infobox", "Module:Rows"],
    ]);
    for (const page of pages) {
      const source = original.find(({ title }) => title === page.title)!;
      // A chain of redirects is pointed straight at its end.
      if (page.title === "Terra") Object.assign(source, { redirect: "Earth", "revision/text": "#REDIRECT [[Earth]]" });
      for (const [path, value] of Object.entries(source)) if (value.trim()) assert.equal(page[path], value, path);
    }
  });

  await t.step("lists are taken as people type them, and a new selection replaces the old", async () => {
    const typed =
      "\ufeff# mine\r\n the_Earth \r\n\r\nhttps://demo.example/wiki/%C3%89clair#Cream\r\nluna\t12\r\nMoon\r\n" +
      "Volcanoe\r\nTemplate:Cite\r\nMars";
    const { stdout, stderr } = await wikimill(
      select(...list("favorites", typed), ...list("blacklist", "mars"), "--levels", "0"),
    );
    assert.deepEqual(articles().sort(), ["Earth", "Moon", "Éclair"]);
    assert.match(stderr, /favorites.txt, line 7: "Volcanoe" is no page. Did you mean "Volcano"\?/);
    assert.match(stderr, /line 8: "Template:Cite" is a template[^]*line 9: "Mars" is also in the blacklist/);
    assert.match(stdout, /Could not use 3 lines/);
    assert.ok(!existsSync(`${out}/demo.xml.pages_selected-level-1`));
  });

  await t.step("a blacklisted page is neither shipped nor passed through", async () => {
    await succeeds(
      select(...list("favorites", "Ocean"), ...list("blacklist", "Terra\nTemplate:Symbol"), "--levels", "2"),
    );
    assert.deepEqual((await chosen("title, level")).sort(), [["Moon", 2], ["Ocean", 0], ["Sun", 2], ["Tide", 1]]);
    assert.deepEqual(exported().map(({ title }) => title).filter((title) => /Earth|Terra|Symbol/.test(title)), []);
  });

  await t.step("a budget is filled by PageRank from the favorites", async () => {
    await succeeds(select(...list("favorites", "Tide"), "--count", "10"));
    const rows = await chosen("title, score, level, reason") as [string, number, number | null, string][];
    assert.deepEqual([rows[0][0], rows[9]], ["Tide", ["Éclair", 0, null, "ranked"]]);
    assert.ok(rows.slice(2).every(([, score], i) => score <= rows[i + 1][1]));
    const score = Object.fromEntries(rows), near = (one: number, other: number) => Math.abs(one - other) < 1e-6;
    assert.ok(near(score.Tide, 0.15 + 0.85 * (score.Ocean + score.Moon) / 2));
    assert.ok(near(score.Ocean, 0.85 * (score.Tide / 3 + score.Earth / 4)));
  });

  await t.step("a size is filled by plain PageRank, and never passed", async () => {
    await succeeds(select("--size", "700", "--min-links", "1"));
    Deno.renameSync(parsed, folder.at("plain"));
    const ranked = await query(folder.at("plain"), "SELECT title, bytes FROM ranks WHERE inlinks >= 1 ORDER BY rank");
    Deno.renameSync(folder.at("plain"), parsed);
    let room = 700;
    assert.deepEqual(
      articles(),
      ranked.filter(([, bytes]) => +bytes! <= room && (room -= +bytes!) >= 0).map(([title]) => title),
    );
    assert.deepEqual(await column(out, `SELECT sum(bytes)::INTEGER FROM '${out}/selection.parquet'`), [700 - room]);
  });

  await t.step("what cannot be done is refused, and the last selection stays", async () => {
    const before = articles();
    await fails(select(...list("favorites", "Sun\nMoon"), "--count", "1"), /favorites alone are 2 articles.*--count/);
    await fails(select(...list("favorites", "Nothing\n\n")), /names no article/);
    await fails(select(...list("favorites", Uint8Array.of(83, 10, 0xc9, 99))), /line 2 is not UTF-8/);
    await fails(select("--levels", "1"), /needs --favorites/);
    assert.deepEqual(articles(), before);

    Deno.removeSync(`${out}/selection.json`);
    await fails(select(), /articles.txt is not part of a selection/);
    assert.deepEqual(articles(), before);
  });
});

Deno.test("quotes in titles and folders stay text, and a selection is the same each time", async () => {
  using folder = scratch();
  const parsed = folder.at(`it's "a=b" *?`), title = `Rock 'n' "roll"; -- \\ & $1`;
  const pages = [
    { title, text: `{{O'Box/{{{1}}}}} [[Old's]]` },
    { title: "Template:O'Box/'a", text: "" },
    { title: "Template:O'Boxes", text: "" },
    { title: "Old's", text: "#REDIRECT [[Older's]]" },
    { title: "Older's", text: `#REDIRECT [[${title}]]` },
    { id: 1, title, text: "" },
  ];
  await succeeds(["wikipedia", "parse", write(folder.at("it's.xml"), dumpXml(pages)), "--out", parsed, "--text-files"]);
  const favorites = write(folder.at("list"), `${title}\n${title}')\n`),
    [one, other] = ["o'ne", "other"].map((name) => folder.at(name));
  for (const out of [one, other]) {
    const { stderr } = await wikimill(["wikipedia", "select", parsed, "--favorites", favorites, "--out", out]);
    assert.ok(stderr.includes(`is no page. Did you mean "${title}"?`), stderr);
  }
  assert.deepEqual(digests(one), digests(other));
  assert.deepEqual(lines(`${one}/articles.txt`), [title.replaceAll(" ", "_")]);
  assert.deepEqual(
    readExport(Deno.readTextFileSync(`${one}/pages.xml`)).map((page) => [page.title, page["revision/text"]]),
    [
      [title, pages[0].text],
      ["Template:O'Box/'a", ""],
      ["Old's", pages[4].text],
      ["Older's", pages[4].text],
    ],
  );
});

Deno.test("select refuses templates that nest past its limit", async () => {
  using folder = scratch();
  const chain = Array.from({ length: 300 }, (_, i) => ({ title: i ? `Template:T${i}` : "Top", text: `{{T${i + 1}}}` }));
  await succeeds(["wikipedia", "parse", write(folder.at("dump.xml"), dumpXml(chain)), "--out", folder.at("parsed")]);
  await fails(
    ["wikipedia", "select", folder.at("parsed"), "--out", folder.at("out")],
    /more than 200 deep, down to "Template:T201"/,
  );
});

Deno.test("a line of a list may be a URL, a link or an item", () => {
  const titles = new TitleParser(site());
  const forms = [
    "https://en.wikipedia.org/wiki/AC/DC_live?useskin=x#Top",
    "http://en.m.wikipedia.org/wiki/AC%2FDC%20live",
    "en.wikipedia.org/wiki/AC/DC_live",
    "https://en.wikipedia.org/w/index.php?oldid=1&title=AC/DC+live&action=view",
    "* [[aC/DC live|the band]]",
    "- AC/DC live",
    '"AC/DC live"',
  ];
  for (const line of forms) assert.ok(readingsOf(line, titles).includes("AC/DC live"), line);
  assert.equal(readingsOf("1. FC Köln", titles)[0], "1. FC Köln");
  assert.deepEqual(readingsOf("https://en.wikipedia.org/wiki/C++", titles)[0], "C++");
});
