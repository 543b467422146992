/** Writes pages as a MediaWiki export, schema 0.11. */
import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { isIP } from "node:net";
import { MAIN, type Site } from "../site.ts";
import type { Store } from "../store.ts";
import type { TextWriter } from "../text_writer.ts";
import { retarget } from "../wikitext/redirect.ts";
import { LUA, WIKITEXT } from "../wikitext/scanner.ts";

const SCHEMA = "http://www.mediawiki.org/xml/export-0.11";
const ESCAPES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\r": "&#13;" };
/** For dumps from before formats were recorded. */
const FORMATS: Record<string, string> = { [LUA]: "text/plain", css: "text/css", javascript: "text/javascript" };

type Row = [
  id: bigint,
  namespace: bigint,
  title: string,
  revision: bigint,
  timestamp: string,
  contributor: string | null,
  contributorId: bigint | null,
  model: string,
  format: string | null,
  text: string | null,
  /** Null unless the page is a redirect. The next is null unless that goes by way of others. */
  target: string | null,
  shortcut: string | null,
];

/** Exports the pages whose ids are in the table `shipped`. Returns how many there were. */
export async function exportPages(store: Store, out: TextWriter): Promise<number> {
  // A reader is taken one hop only, so a chain is pointed straight at its end.
  await store.run(`
    CREATE TABLE exported AS
    SELECT value AS id, if(own.hops > 1, own.final, own.target) AS target,
      if(own.hops > 1, own.final || coalesce('#' || coalesce(own.fragment, next.fragment), ''), NULL) AS shortcut
    FROM shipped LEFT JOIN redirects own ON own.page_id = value LEFT JOIN redirects next ON next.page_id = own.target_id
    ORDER BY id`);
  out.write(header(store.manifest.site));
  let count = 0;
  for (const pages of store.pageScans()) {
    const query = `
      SELECT id, namespace, title, coalesce(revision, id), strftime(coalesce(timestamp, 'epoch'), '%Y-%m-%dT%H:%M:%SZ'),
        contributor, contributor_id, model, format, text, target, shortcut
      FROM ${pages} JOIN exported USING (id) ORDER BY id`;
    await store.each<Row>(query, (row) => {
      out.write(pageXml(row));
      count++;
    });
  }
  out.write("</mediawiki>\n");
  return count;
}

function escaped(text: string): string {
  return text.replace(/[&<>"\r\ufffe\uffff]/g, (character) => ESCAPES[character] ?? "\ufffd");
}

function header(site: Site): string {
  const facts = (["sitename", "dbname", "base"] as const)
    .map((name) => site[name] ? `    <${name}>${escaped(site[name])}</${name}>\n` : "");
  const namespaces = site.namespaces.map(({ key, name, case: letterCase }) =>
    `      <namespace key="${key}" case="${escaped(letterCase)}"${
      key === MAIN ? " />" : `>${escaped(name)}</namespace>`
    }\n`
  );
  return `<mediawiki xmlns="${SCHEMA}/" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" ` +
    `xsi:schemaLocation="${SCHEMA}/ ${SCHEMA}.xsd" version="0.11" xml:lang="${escaped(site.language)}">
  <siteinfo>
${facts.join("")}    <generator>wikimill</generator>
    <case>${escaped(site.case)}</case>
    <namespaces>
${namespaces.join("")}    </namespaces>
  </siteinfo>
`;
}

function pageXml(row: Row): string {
  const [
    id,
    namespace,
    title,
    revision,
    timestamp,
    contributor,
    contributorId,
    model,
    format,
    stored,
    target,
    shortcut,
  ] = row;
  const text = stored && shortcut && model === WIKITEXT ? retarget(stored, shortcut) : stored;
  const sha1 = text === null ? "" : sha1Of(text);
  const textXml = text === null
    ? '<text deleted="deleted" />'
    : `<text bytes="${Buffer.byteLength(text)}" sha1="${sha1}" xml:space="preserve">${escaped(text)}</text>`;
  return `  <page>
    <title>${escaped(title)}</title>
    <ns>${namespace}</ns>
    <id>${id}</id>${target === null ? "" : `\n    <redirect title="${escaped(target)}" />`}
    <revision>
      <id>${revision}</id>
      <timestamp>${timestamp}</timestamp>
      ${contributorXml(contributor, contributorId)}
      <origin>${revision}</origin>
      <model>${escaped(model)}</model>
      <format>${escaped(format ?? (Object.hasOwn(FORMATS, model) ? FORMATS[model] : "text/x-wiki"))}</format>
      ${textXml}
      <sha1>${sha1}</sha1>
    </revision>
  </page>
`;
}

function contributorXml(name: string | null, id: bigint | null): string {
  if (name === null) return '<contributor deleted="deleted" />';
  const content = id === null && isIP(name) !== 0
    ? `<ip>${escaped(name)}</ip>`
    : `<username>${escaped(name)}</username><id>${id ?? 0}</id>`;
  return `<contributor>${content}</contributor>`;
}

function sha1Of(text: string): string {
  return BigInt(`0x${createHash("sha1").update(text).digest("hex")}`).toString(36).padStart(31, "0");
}
