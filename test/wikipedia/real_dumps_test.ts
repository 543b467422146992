import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { fails, scratch, succeeds } from "../support/command.ts";
import { column, lines, query, readExport, SHARED, WITH_SHARED, write } from "./support.ts";

/** As MediaWiki's tables have a page: its namespace, a tab, and its name with underscores. */
function keyOf(namespace: unknown, title: unknown) {
  return `${namespace}\t${
    (Number(namespace) === 0 ? String(title) : String(title).replace(/^[^:]*:/, "")).replaceAll(" ", "_")
  }`;
}

function expected(table: string) {
  return gunzipSync(Deno.readFileSync(`${SHARED}/ltgwiki-expected/${table}.tsv.gz`)).toString().split("\n").slice(
    0,
    -1,
  );
}

Deno.test("the Latgalian wiki agrees with MediaWiki's own tables", WITH_SHARED, async (t) => {
  using folder = scratch();
  const out = folder.at("out");
  await succeeds([
    "wikipedia",
    "parse",
    `${SHARED}/multistream/ltgwiki-2017-pages-articles-multistream.xml.bz2`,
    "--out",
    out,
  ]);
  const pairs = async (table: string, condition: string) =>
    (await query(
      out,
      `SELECT pages.namespace, pages.title, it.namespace, target FROM ${table} it JOIN pages ON id = page_id WHERE ${condition}`,
    ))
      .map((row) => `${keyOf(row[0], row[1])}\t${keyOf(row[2], row[3])}`);
  const lacking = (rows: string[], all: string[]) => [...new Set(rows).difference(new Set(all))];

  await t.step("redirects", async () => {
    const rows = await query(
      out,
      "SELECT p.namespace, p.title, r.namespace, target, fragment, status FROM redirects r JOIN pages p ON id = page_id",
    );
    const ours = rows.map(([fromNamespace, from, namespace, target, fragment, status]) => {
      const [wiki, title] = status === "foreign" ? String(target).split(/:(.*)/) : ["", target];
      return [keyOf(fromNamespace, from), keyOf(namespace ?? 0, title), fragment ?? "", wiki].join("\t");
    });
    assert.deepEqual(ours.sort(), expected("redirect").sort());
  });

  await t.step("links and categories", async () => {
    const links = await pairs("links", "pages.namespace = 0 AND it.namespace = 0 AND target_id IS NOT NULL");
    assert.deepEqual(lacking(links, expected("pagelinks")), []);
    assert.ok(links.length >= 2612, `${links.length} links`);
    const categories = await pairs("categories", "true");
    assert.deepEqual([lacking(categories, expected("categorylinks")), categories.length], [[], 1743]);
  });

  const existing = new Set(
    (await query(out, "SELECT namespace, title FROM pages")).map((row) => keyOf(row[0], row[1])),
  );
  const favorites = write(folder.at("favorites.txt"), "Latgola\nLatveja\nRēzekne\n");
  for (const [name, flags, count] of [["three favorites", ["--favorites", favorites], 38], ["all", [], 903]] as const) {
    await t.step(`a selection of ${name} has every page in its templatelinks`, async () => {
      await succeeds(["wikipedia", "select", out, "--out", folder.at(name), ...flags]);
      const articles = new Set(lines(folder.at(name, "articles.txt")));
      const needed = expected("templatelinks").map((row) => row.split("\t"))
        .filter(([namespace, title]) => namespace === "0" && articles.has(title))
        .map((row) => row.slice(2).join("\t")).filter((key) => existing.has(key));
      const pages = readExport(Deno.readTextFileSync(folder.at(name, "pages.xml")));
      assert.deepEqual([articles.size, lacking(needed, pages.map(({ ns, title }) => keyOf(ns, title)))], [count, []]);
      assert.ok(new Set(needed).size >= 38);
      const latgola = pages.find(({ title }) => title === "Latgola")!;
      assert.equal(latgola["revision/sha1"], "0d17b8y18fcf7ymurvjg1091kklpi3a");
    });
  }
});

const DUMPS: Record<string, number | RegExp> = {
  "aawiki-20260101-pages-meta-current.xml.bz2": 507,
  "enwiki-2016-head.xml.bz2": 206,
  "enwiki-table-markup.xml.bz2": 5,
  "enwiktionary-sample.xml.bz2": 1389,
  "enwiki-20090902-sample.xml": 4,
  "frwiki-20101103-sample.xml": 6,
  "multistream/elwikivoyage-p2566p2583-multistream.xml.bz2": 17,
  "bgwiki-2017-utf16.xml.bz2": /UTF-16/,
  "mrwiki-20230501-truncated.xml.xz": /xz data/,
};

Deno.test("real dumps of every kind are parsed, or refused with the cause", WITH_SHARED, async () => {
  using folder = scratch();
  const pagesOf = async (name: string, inputs: string[]) => {
    await succeeds(["wikipedia", "parse", ...inputs, "--out", folder.at(name)]);
    return (await column(folder.at(name), "SELECT count(*) FROM pages"))[0];
  };
  for (const [name, outcome] of Object.entries(DUMPS)) {
    if (typeof outcome === "number") assert.equal(await pagesOf(name, [`${SHARED}/${name}`]), outcome, name);
    else await fails(["wikipedia", "parse", `${SHARED}/${name}`, "--out", folder.at(name)], outcome);
  }
  const parts = readdirSync(`${SHARED}/parts`).map((name) => `${SHARED}/parts/${name}`);
  assert.equal(await pagesOf("parts", [...parts, `${SHARED}/elwikivoyage-pages-articles.xml.bz2`]), 2040);
  assert.deepEqual(
    await query(folder.at("enwiki-20090902-sample.xml"), "SELECT title, target FROM redirects LIMIT 1"),
    [
      ["AccessibleComputing", "Computer accessibility"],
    ],
  );
});
