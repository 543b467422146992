/** Runs `wikibase load` and `plan` against the tests' stand-in on loopback, and counts requests, time and memory. */
import { join } from "node:path";
import { parseArgs } from "node:util";
// @ts-types="@types/n3"
import { Parser, Writer } from "n3";
import { writeAll } from "../../src/work/files.ts";
import { formatBytes, formatCount } from "../../src/work/units.ts";
import { Client, Server } from "../../test/wikibase/standin/server.ts";
import { PASSWORD, StandIn } from "../../test/wikibase/standin/wiki.ts";
import { measure, requireGnuTime } from "./measure.ts";
import { wikimillCommand } from "./programs.ts";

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

function newItem(name: number, statements: string[]): string {
  return `<urn:item:${name}> a wikibase:Item, loader:New ; schema:name "new ${name}"@en ; ${statements.join(" ; ")} .`;
}

function link(name: number): string {
  return `p:P2 [ ps:P2 <urn:item:${name}> ]`;
}

/** Inputs unlike the usual one, as lines of Turtle. Each has as many statements as it is given numbers. */
const SHAPES: Record<string, (numbers: number[]) => string[]> = {
  "one huge item": (numbers) => [newItem(0, numbers.map((number) => `p:P1 [ ps:P1 "x" ; pq:P1 "${number}" ]`))],
  "one chain": (
    numbers,
  ) => [...numbers.map((number) => newItem(number, [link(number + 1)])), newItem(numbers.length, [])],
  "one cycle": (numbers) => numbers.map((number) => newItem(number, [link((number + 1) % numbers.length)])),
  "one reference, repeated": (numbers) =>
    numbers.map((number) =>
      `${newItem(number, ['p:P1 [ ps:P1 "x" ; prov:wasDerivedFrom <urn:source> ]'])} <urn:source> pr:P1 "a book" .`
    ),
};

/** Rewrites Turtle as N-Triples in an order that is always the same, and has nothing to do with the subjects. */
function shuffle(path: string): string {
  const writer = new Writer({ format: "N-Triples" });
  const lines = new Parser().parse(Deno.readTextFileSync(path)).map((quad) => writer.quadsToString([quad]));
  const order = Uint32Array.from(lines.keys()).sort((one, other) => scramble(one) - scramble(other));
  Deno.writeTextFileSync(path, Array.from(order, (index) => lines[index]).join(""));
  return path;
}

function scramble(number: number): number {
  return Math.imul(number, 0x9e3779b1);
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
  options: {
    load: { type: "string", default: "10000" },
    plan: { type: "string", default: "100000" },
    shapes: { type: "string", default: "100000" },
  },
});
const loaded = Number(flags.load), planned = Number(flags.plan), shaped = Number(flags.shapes);
requireGnuTime();
const wiki = await fillWiki(Math.max(planned, shaped / 10, TARGETS)),
  folder = Deno.makeTempDirSync({ prefix: "wikimill-bench-" });
await using server = await Server.start(wiki.handle.bind(wiki));
server.keepsEdits = false;

async function run(name: string, items: number, command: string, input: string, ...rest: string[]): Promise<void> {
  const [requests, revisions] = [server.requests, wiki.store.revisions.size];
  const { wallSeconds, cpuSeconds, peakBytes } = await measure({
    name,
    command: () => wikimillCommand(["wikibase", command, input, "--endpoint", server.endpoint, ...rest]),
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
  const plans = [[planned / 4, "unchanged"], [planned, "unchanged"], [planned, "changed"], [planned, "new"]] as const;
  for (const [items, kind] of planned > 0 ? plans : []) {
    await run(`plan, all ${kind}`, items, "plan", writeInput(join(folder, "plan.ttl"), items, kind), "--json");
  }
  if (shaped > 0) {
    const path = join(folder, "shape.ttl"), numbers = [...Array(shaped).keys()];
    await run("plan, in order", shaped / 10, "plan", writeInput(path, shaped / 10, "unchanged"), "--json");
    await run("plan, shuffled triples", shaped / 10, "plan", shuffle(path), "--json");
    for (const [name, linesOf] of Object.entries(SHAPES)) {
      const lines = linesOf(numbers);
      Deno.writeTextFileSync(path, PREFIXES + lines.join("\n"));
      await run(`plan, ${name}`, lines.length, "plan", path, "--json");
    }
  }
  // Last, since its items would be duplicates of those that are planned as new.
  if (loaded > 0) {
    const input = writeInput(join(folder, "new.ttl"), loaded, "new");
    await run("load, all new", loaded, "load", input, "--edit-interval", "0");
    await run("load again", loaded, "load", input, "--edit-interval", "0");
  }
} finally {
  Deno.removeSync(folder, { recursive: true });
}
