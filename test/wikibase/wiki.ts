/**
 * A wiki for one test: the stand-in or, if WIKIBASE_TEST_ENDPOINT is set, the real wiki there, with the bot password in
 * WIKIBASE_TEST_USER and WIKIBASE_TEST_PASSWORD. Either way the command talks to a `Server`, which can inject faults.
 */
import assert from "node:assert/strict";
import { fails, type RunOptions, scratch, start } from "../support/command.ts";
import { type Backend, Client, remote, Server } from "./standin/server.ts";
import type { Json } from "./standin/values.ts";
import { PASSWORD, StandIn } from "./standin/wiki.ts";

const REAL_ENDPOINT = Deno.env.get("WIKIBASE_TEST_ENDPOINT");

/** For a test that needs to reach into the stand-in. */
export const STAND_IN_ONLY = { ignore: Boolean(REAL_ENDPOINT) };

export const CREDENTIALS = {
  WIKIBASE_USER: REAL_ENDPOINT ? Deno.env.get("WIKIBASE_TEST_USER")! : "Loader@etl",
  WIKIBASE_PASSWORD: REAL_ENDPOINT ? Deno.env.get("WIKIBASE_TEST_PASSWORD")! : PASSWORD,
};

/** Tests write `p:string` or `ps:item`, since a real wiki has its own ids for the properties. */
const DATATYPES = {
  string: "string",
  item: "wikibase-item",
  property: "wikibase-property",
  time: "time",
  quantity: "quantity",
  point: "globe-coordinate",
  text: "monolingualtext",
  url: "url",
  id: "external-id",
  file: "commonsMedia",
  map: "geo-shape",
  table: "tabular-data",
};
type Name = keyof typeof DATATYPES;

const OWN_PREFIXES = {
  wd: "entity/",
  wds: "entity/statement/",
  p: "prop/",
  ps: "prop/statement/",
  psv: "prop/statement/value/",
  pq: "prop/qualifier/",
  pqv: "prop/qualifier/value/",
  pr: "prop/reference/",
  prv: "prop/reference/value/",
  wdt: "prop/direct/",
  wdno: "prop/novalue/",
};
const COMMON_PREFIXES = {
  wikibase: "http://wikiba.se/ontology#",
  loader: "http://plugins.linkedpipes.com/ontology/l-wikibase#",
  schema: "http://schema.org/",
  skos: "http://www.w3.org/2004/02/skos/core#",
  rdfs: "http://www.w3.org/2000/01/rdf-schema#",
  owl: "http://www.w3.org/2002/07/owl#",
  prov: "http://www.w3.org/ns/prov#",
  xsd: "http://www.w3.org/2001/XMLSchema#",
  wikidata: "http://www.wikidata.org/entity/",
};
const HURRIED = ["--edit-interval", "0", "--retry-pause", "0", "--settle-time", "0"];

export async function openWiki() {
  const standIn = new StandIn(),
    backend: Backend = REAL_ENDPOINT ? remote(REAL_ENDPOINT) : standIn.handle.bind(standIn);
  const client = await new Client(backend).logIn(CREDENTIALS.WIKIBASE_USER, CREDENTIALS.WIKIBASE_PASSWORD);
  const { general } = (await client.call({ action: "query", meta: "siteinfo" })).query;
  const base: string = general["wikibase-conceptbaseuri"].replace(/entity\/$/, "");
  /** Keeps labels and sitelinks apart from those of other tests on the same wiki. */
  const unique = crypto.randomUUID().slice(0, 8);

  const save = async (target: Json, data: Json, editor = client): Promise<Json> =>
    (await editor.call({ action: "wbeditentity", ...target, data: JSON.stringify(data), token: editor.token })).entity;
  const properties = {} as Record<Name, string>;
  for (const [name, datatype] of Object.entries(DATATYPES)) {
    properties[name as Name] =
      (await save({ new: "property" }, { datatype, labels: terms({ en: `${name} ${unique}` }) })).id;
  }
  const names = new Map(Object.entries(properties).map(([name, id]) => [id, name]));
  const server = await Server.start(backend), folder = scratch();
  const prefixes = [
    ...Object.entries(OWN_PREFIXES).map(([prefix, path]) => [prefix, base + path]),
    ...Object.entries(COMMON_PREFIXES),
  ].map(([prefix, iri]) => `@prefix ${prefix}: <${iri}> .`).join(" ");

  const commandLine = (
    command: string,
    args: string[],
  ) => ["wikibase", command, "--endpoint", server.endpoint, ...command === "load" ? HURRIED : [], ...args];
  const optionsOf = (options?: RunOptions) => ({ cwd: folder.path, env: CREDENTIALS, ...options });

  const wiki = {
    base,
    unique,
    properties,
    standIn,
    server,
    client,
    folder,

    /** Writes Turtle after one line of prefixes, and gives the file's name. */
    write(turtle: string, name = "input.ttl") {
      const text = turtle.replace(
        /\b(p|p[sqr]v?|wdt|wdno|wd):([a-z]+)\b/g,
        (all, prefix, local) => local in properties ? `${prefix}:${properties[local as Name]}` : all,
      );
      Deno.writeTextFileSync(folder.at(name), `${prefixes}\n${text}\n`);
      return name;
    },
    start: (command: string, args: string[], options?: RunOptions) =>
      start(commandLine(command, args), optionsOf(options)),
    fails: (command: string, args: string[], message: RegExp, options?: RunOptions) =>
      fails(commandLine(command, args), message, optionsOf(options)),

    /** A load that must succeed. Gives its output and the edits that it sent. */
    async load(args: string[], options?: RunOptions) {
      const before = server.edits.length, result = await wiki.start("load", args, options).finished;
      assert.equal(result.code, 0, result.stderr);
      return { ...result, edits: server.edits.slice(before) };
    },
    async plan(args: string[]) {
      const { code, stdout, stderr } = await wiki.start("plan", args, { env: {} }).finished;
      assert.equal(code, 0, stderr);
      return stdout;
    },

    /** The ids in a mapping, by the last part of their IRIs. */
    ids(name = "ids.nt"): Record<string, string> {
      const lines = Deno.readTextFileSync(folder.at(name)).matchAll(/^<.*?([\w-]+)> <.*#mappedTo> <.*\/(\w+)> \.$/gm);
      return Object.fromEntries([...lines].map(([, name, id]) => [name, id]));
    },
    create: (data: Json = {}) => save({ new: "item" }, data),
    /** An edit by someone else, who is not logged in, or with `client` by the loader's own account. */
    edit: (id: string, data: Json, editor = new Client(backend)) => save({ id }, data, editor),
    get: async (id: string): Promise<Json> => (await client.call({ action: "wbgetentities", ids: id })).entities[id],
    /** The ids of the newest creations, newest first. */
    async creations(count: number): Promise<string[]> {
      const ucuser = CREDENTIALS.WIKIBASE_USER.split("@")[0];
      const { query } = await client.call({
        action: "query",
        list: "usercontribs",
        ucuser,
        ucshow: "new",
        uclimit: `${count}`,
      });
      return query.usercontribs.map(({ title }: Json) => title.split(":").at(-1));
    },

    /** A snak of the string property, or of another by its name. */
    snak: (value: Json, name: Name = "string", type = "string") => ({
      snaktype: "value",
      property: properties[name],
      datavalue: { type, value },
    }),
    /** A statement of the string property, with the same for its qualifiers and references. */
    claim: (value: string, { qualifiers = [], references = [], ...rest }: Json = {}) => {
      const group = (values: string[]) => ({ [properties.string]: values.map((text) => wiki.snak(text)) });
      return {
        type: "statement",
        mainsnak: wiki.snak(value),
        qualifiers: qualifiers.length > 0 ? group(qualifiers) : undefined,
        references: references.map((values: string[]) => ({ snaks: group(values) })),
        ...rest,
      };
    },
    /** An entity's statements as sorted lines, such as `string=x preferred q(string=y) r(url=https://example.org)`. */
    async statements(id: string) {
      const show = ({ property, snaktype, datavalue }: Json) => {
        const { value = snaktype } = datavalue ?? {};
        const text = typeof value === "string" ? value : value.id ?? Object.values(value).map(String).join(" ");
        return `${names.get(property)}=${text.replace(/http:\S*\/entity\//g, "")}`;
      };
      const list = (snaks: Json) => Object.values(snaks).flat().map(show).sort().join(", ");
      return statementsOf(await wiki.get(id)).map(({ mainsnak, rank, qualifiers, references = [] }) =>
        [
          show(mainsnak),
          rank === "normal" ? [] : rank,
          qualifiers ? `q(${list(qualifiers)})` : [],
          references.map(({ snaks }: Json) => `r(${list(snaks)})`).sort(),
        ].flat().join(" ")
      ).sort();
    },
    async [Symbol.asyncDispose]() {
      await server[Symbol.asyncDispose]();
      folder[Symbol.dispose]();
    },
  };
  return wiki;
}

export type Wiki = Awaited<ReturnType<typeof openWiki>>;

export function terms(texts: Record<string, string>) {
  return Object.fromEntries(Object.entries(texts).map(([language, value]) => [language, { language, value }]));
}

export function statementsOf(entity: Json): Json[] {
  return Object.values<Json[]>(entity.claims).flat();
}

/** The `wds:` names of an entity's statements. */
export function statementIris(entity: Json): string[] {
  return statementsOf(entity).map(({ id }) => `wds:${id.replace("$", "-")}`);
}

export function newItem(name: string, rest = "") {
  return `<urn:x:${name}> a wikibase:Item, loader:New ; schema:name "${name}"@en ; ${rest} .\n`;
}
