/** Runs `wikibase load` and `plan` against the tests' stand-in on loopback, and counts requests, time and memory. */
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { writeAll } from "../../src/work/files.ts";
import { formatBytes, formatCount } from "../../src/work/units.ts";
import { Client, Server } from "../../test/wikibase/standin/server.ts";
import { PASSWORD, StandIn } from "../../test/wikibase/standin/wiki.ts";
import { measure, requireGnuTime } from "./measure.ts";

const MAIN = fileURLToPath(new URL("../../main.ts", import.meta.url));
const BASE = "http://wikibase.example/", GREGORIAN = "http://www.wikidata.org/entity/Q1985727";
const DATATYPES = ["string", "wikibase-item", "time", "quantity", "url"];
/** Values point at the first so many items. */
const TARGETS = 1000;

const PREFIXES = Object.entries({
  wd: `${BASE}entity/`,
  wds: `${BASE}entity/statement/`,
  p: `${BASE}prop/`,
  ps: `${BASE}prop/statement/`,
  psv: `${BASE}prop/statement/value/`,
  pq: `${BASE}prop/qualifier/`,
  pr: `${BASE}prop/reference/`,
  wikibase: "http://wikiba.se/ontology#",
  loader: "http://plugins.linkedpipes.com/ontology/l-wikibase#",
  schema: "http://schema.org/",
  prov: "http://www.w3.org/ns/prov#",
  xsd: "http://www.w3.org/2001/XMLSchema#",
}).map(([prefix, iri]) => `@prefix ${prefix}: <${iri}> .\n`).join("");

/** One statement, as the input gives it and as the wiki stores it. */
interface Sample {
  property: string;
  turtle: string;
  json: object;
}

function snak(index: number, type: string, value: unknown): object {
  return { snaktype: "value", property: `P${index}`, datavalue: { type, value }, datatype: DATATYPES[index - 1] };
}

/** Of ten, four are strings and two each are items, times and quantities. Three have a qualifier and a reference. */
function sample(item: number, index: number): Sample {
  const seed = item * 10 + index, kind = [1, 1, 1, 1, 2, 2, 3, 3, 4, 4][index];
  const text = `value ${seed}`, id = `Q${1 + seed % TARGETS}`, url = `https://example.org/source/${seed}`;
  const time = `${1500 + seed % 500}-0${1 + seed % 9}-1${seed % 7}T00:00:00Z`;
  const [value, mainsnak] = [
    [`ps:P1 "${text}"`, snak(1, "string", text)],
    [`ps:P2 wd:${id}`, snak(2, "wikibase-entityid", { "entity-type": "item", id })],
    [
      `psv:P3 [ a wikibase:TimeValue ; wikibase:timeValue "${time}"^^xsd:dateTime ; wikibase:timePrecision 11 ; ` +
      `wikibase:timeTimezone 0 ; wikibase:timeCalendarModel <${GREGORIAN}> ]`,
      snak(3, "time", { time: `+${time}`, timezone: 0, before: 0, after: 0, precision: 11, calendarmodel: GREGORIAN }),
    ],
    [
      `psv:P4 [ a wikibase:QuantityValue ; wikibase:quantityAmount ${seed}.5 ; wikibase:quantityUnit wd:Q1 ]`,
      snak(4, "quantity", { amount: `+${seed}.5`, unit: `${BASE}entity/Q1` }),
    ],
  ][kind - 1];
  const isSourced = index % 4 === 0;
  const source = {
    qualifiers: { P1: [snak(1, "string", "as stated")] },
    references: [{ snaks: { P5: [snak(5, "string", url)] } }],
  };
  return {
    property: `P${kind}`,
    turtle: value +
      (isSourced ? ` ; pq:P1 "as stated" ; prov:wasDerivedFrom [ a wikibase:Reference ; pr:P5 <${url}> ]` : ""),
    json: { type: "statement", id: `Q${item}$${uuid(seed)}`, rank: "normal", mainsnak, ...isSourced && source },
  };
}

function uuid(seed: number): string {
  return `00000000-0000-4000-8000-${String(seed).padStart(12, "0")}`;
}

function samples(item: number): Sample[] {
  return Array.from({ length: 10 }, (_, index) => sample(item, index));
}

/** `changed` adds a qualifier to one statement of each item. */
function writeInput(path: string, items: number, kind: "new" | "unchanged" | "changed"): string {
  using file = Deno.createSync(path);
  const write = (text: string): void => writeAll(file, path, new TextEncoder().encode(text));
  write(PREFIXES);
  for (let item = 1; item <= items; item++) {
    const subject = kind === "new" ? `<urn:item:${item}>` : `wd:Q${item}`, mark = kind === "new" ? ", loader:New" : "";
    const statements = samples(item).map(({ property, turtle }, index) => {
      const iri = kind === "new" ? `<urn:statement:${item}-${index}>` : `wds:Q${item}-${uuid(item * 10 + index)}`;
      const change = kind === "changed" && index === 1 ? ' ; pq:P1 "added"' : "";
      return `${subject} p:${property} ${iri} .\n${iri} a wikibase:Statement${mark} ; ${turtle}${change} .\n`;
    });
    const terms = `schema:name "${kind === "new" ? "new " : ""}item ${item}"@en ; schema:description "a sample"@en`;
    write(`${subject} a wikibase:Item${mark} ; ${terms} .\n${statements.join("")}`);
  }
  return path;
}

async function fillWiki(items: number): Promise<StandIn> {
  const wiki = new StandIn(BASE), client = new Client(wiki.handle.bind(wiki));
  for (const datatype of DATATYPES) {
    await client.call({
      action: "wbeditentity",
      new: "property",
      data: JSON.stringify({ datatype }),
      token: client.token,
    });
  }
  const term = (value: string): object => ({ en: { language: "en", value } });
  for (let item = 1; item <= items; item++) {
    const groups = Map.groupBy(samples(item), ({ property }) => property);
    const claims = Object.fromEntries([...groups].map(([property, list]) => [property, list.map(({ json }) => json)]));
    const terms = { labels: term(`item ${item}`), descriptions: term("a sample"), aliases: {} };
    wiki.store.save({ type: "item", id: wiki.store.nextId("item"), ...terms, claims, sitelinks: {} }, "Seeder", "");
  }
  return wiki;
}

const { values: flags } = parseArgs({
  options: { load: { type: "string", default: "10000" }, plan: { type: "string", default: "100000" } },
});
const loaded = Number(flags.load), planned = Number(flags.plan);
requireGnuTime();
const wiki = await fillWiki(Math.max(planned, TARGETS)), folder = Deno.makeTempDirSync({ prefix: "wikimill-bench-" });
await using server = await Server.start(wiki.handle.bind(wiki));
server.keepsEdits = false;

async function run(name: string, items: number, command: string, input: string, ...rest: string[]): Promise<void> {
  const [requests, revisions] = [server.requests, wiki.store.revisions.size];
  const { wallSeconds, cpuSeconds, peakBytes } = await measure({
    name,
    command:
      () => [Deno.execPath(), "run", "-A", MAIN, "wikibase", command, input, "--endpoint", server.endpoint, ...rest],
  });
  const cells = [items, server.requests - requests, wiki.store.revisions.size - revisions].map(formatCount);
  const cost = [`${wallSeconds.toFixed(1)} s`, `${cpuSeconds.toFixed(1)} s`, formatBytes(peakBytes)];
  console.log(`| ${[name, formatBytes(Deno.statSync(input).size), ...cells, ...cost].join(" | ")} |`);
}

try {
  // An account that is no bot, and so may ask for only 50 entities at a time.
  Deno.env.set("WIKIBASE_USER", "Plain");
  Deno.env.set("WIKIBASE_PASSWORD", PASSWORD);
  Deno.env.delete("WIKIBASE_TOKEN");
  console.log("| Run | Input | Items | Requests | Edits | Wall | CPU | Peak memory |\n| --- |" + " --: |".repeat(7));
  if (loaded > 0) {
    const input = writeInput(join(folder, "new.ttl"), loaded, "new");
    await run("load, all new", loaded, "load", input, "--edit-interval", "0");
    await run("load again", loaded, "load", input, "--edit-interval", "0");
  }
  const plans = [[planned / 4, "unchanged"], [planned, "unchanged"], [planned, "changed"], [planned, "new"]] as const;
  for (const [items, kind] of planned > 0 ? plans : []) {
    await run(`plan, all ${kind}`, items, "plan", writeInput(join(folder, "plan.ttl"), items, kind), "--json");
  }
} finally {
  Deno.removeSync(folder, { recursive: true });
}
