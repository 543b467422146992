/** Small dumps to test with, and an independent reading of what wikimill makes of them. */
import { DuckDBInstance } from "@duckdb/node-api";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { SaxesParser } from "saxes";
import { defaultNamespaces, type Site } from "../../src/wikipedia/site.ts";

export const DEMO = fileURLToPath(new URL("../../fixtures/wikipedia/demo.xml", import.meta.url));
export const SHARED = fileURLToPath(new URL("../../../shared/data/wikipedia", import.meta.url));
export const WITH_SHARED = { ignore: !existsSync(SHARED) };

export function site(changes: Partial<Site> = {}): Site {
  const base = "https://en.wikipedia.org/wiki/Main_Page";
  return { base, language: "en", case: "first-letter", namespaces: defaultNamespaces(), ...changes };
}

export function escapeXml(text: string) {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replaceAll('"', "&quot;");
}

export interface TestPage {
  title: string;
  text: string;
  id?: number;
  revision?: number;
  timestamp?: string;
}

/** Without `<ns>` and `<redirect>`, so both come from the title and the text. */
export function pageXml({ title, text, id = 1, revision = id, timestamp = "2026-01-01T00:00:00Z" }: TestPage) {
  return `<page><title>${escapeXml(title)}</title><id>${id}</id><revision><id>${revision}</id>` +
    `<timestamp>${timestamp}</timestamp><text>${escapeXml(text)}</text></revision></page>\n`;
}

export function dumpXml(pages: TestPage[] | Record<string, string>, dbname = "testwiki") {
  const list = Array.isArray(pages) ? pages : Object.entries(pages).map(([title, text]) => ({ title, text }));
  return `<mediawiki xml:lang="en"><siteinfo><dbname>${dbname}</dbname></siteinfo>\n` +
    `${list.map((page, i) => pageXml({ id: i + 1, ...page })).join("")}</mediawiki>\n`;
}

export function write(path: string, content: string | Uint8Array) {
  Deno.writeFileSync(path, typeof content === "string" ? new TextEncoder().encode(content) : content);
  return path;
}

export function lines(path: string) {
  return Deno.readTextFileSync(path).split("\n").slice(0, -1);
}

const TABLES = ["pages", "redirects", "links", "categories", "templates", "ranks"];
const instance = await DuckDBInstance.create(":memory:");

/** Runs `sql` with a view of each table of the parse. Integers come back as numbers. */
export async function query(folder: string, sql: string) {
  const connection = await instance.connect();
  try {
    for (const table of TABLES.filter((table) => existsSync(`${folder}/${table}`))) {
      await connection.run(`CREATE TEMP VIEW ${table} AS FROM '${folder}/${table}/*.parquet'`);
    }
    const rows = (await connection.runAndReadAll(sql)).getRowsJS();
    return rows.map((row) => row.map((value) => typeof value === "bigint" ? Number(value) : value));
  } finally {
    connection.closeSync();
  }
}

export async function column(folder: string, sql: string) {
  return (await query(folder, sql)).map(([value]) => value);
}

/** Every row of every table, in an order that does not depend on how the dump was cut up. */
export async function contents(folder: string) {
  const tables = [];
  for (const table of TABLES) tables.push(await query(folder, `FROM ${table} ORDER BY ALL`));
  return tables;
}

/** The pages of an export, read by a strict parser. Each maps the path of an element below `<page>` to its text. */
export function readExport(xml: string) {
  const parser = new SaxesParser(), pages: Record<string, string>[] = [], path: string[] = [];
  const key = () => path.slice(2).join("/");
  parser.on("opentag", ({ name, attributes }) => {
    path.push(name);
    if (name === "page") pages.push({});
    else if (path[1] === "page") pages.at(-1)![key()] = name === "redirect" ? attributes.title : "";
  });
  parser.on("closetag", () => path.pop());
  for (const event of ["text", "cdata"] as const) {
    parser.on(event, (text) => path[1] === "page" && path.length > 2 && (pages.at(-1)![key()] += text));
  }
  parser.write(xml).close();
  return pages;
}
