/** The `loader:Configuration` of LinkedPipes ETL's Wikibase loader. */
import { UserError } from "../work/errors.ts";
import { readGraph } from "./rdf/parse.ts";
import { printable } from "../work/terminal_text.ts";
import { asLiteral } from "./rdf/term.ts";
import { LOADER, TYPE } from "./rdf/vocabulary.ts";

const KINDS = {
  text: { wanted: "some text", parse: (text: string) => text },
  number: {
    wanted: "a whole number",
    parse: (text: string) => /^\s*\+?\d{1,9}\s*$/.test(text) ? Number(text) : undefined,
  },
  flag: {
    wanted: "true or false",
    parse: (text: string) => /^\s*(true|false|1|0)\s*$/i.test(text) ? /true|1/i.test(text) : undefined,
  },
};

const PROPERTIES = {
  endpoint: "text",
  siteIri: "text",
  userName: "text",
  password: "text",
  accessToken: "text",
  averageTimePerEdit: "number",
  strictMatching: "flag",
  skipOnError: "flag",
  retryCount: "number",
  retryPause: "number",
  newItemMessage: "text",
  updateItemMessage: "text",
} as const;

/** The API makes the first two needless, and the original saves the rest without reading them. */
const UNUSED = /^(sparqlUrl|referenceProperty|replaceItemMessage|updateByMergeMessage|.*[cC]ontrol)$/;

type Name = keyof typeof PROPERTIES;
export type Configuration = { [Key in Name]?: ReturnType<typeof KINDS[typeof PROPERTIES[Key]]["parse"]> };

/** No message here quotes a value, which might be the password. */
export async function readConfiguration(path: string): Promise<Configuration> {
  const graph = await readGraph([path], { isSecret: true }), configuration: Record<string, unknown> = {};
  const nodes = graph.subjects.filter((node) =>
    graph.objects(node, TYPE).some((type) => graph.text(type) === `${LOADER}Configuration`)
  );
  if (nodes.length !== 1) {
    throw new UserError(`${path} must have one subject of the type <${LOADER}Configuration>, but has ${nodes.length}.`);
  }
  for (const [predicate, objects] of graph.describe(nodes[0])) {
    const name = predicate.slice(LOADER.length), term = graph.text(objects[0]);
    if (!predicate.startsWith(LOADER) || UNUSED.test(name)) continue;
    if (!Object.hasOwn(PROPERTIES, name)) {
      throw new UserError(
        `${path}: loader:${printable(name)} is no setting. Use ${Object.keys(PROPERTIES).join(", ")}.`,
      );
    }
    const { wanted, parse } = KINDS[PROPERTIES[name as Name]], text = asLiteral(term)?.text ?? term;
    // The original's dialog saves a field that was left empty.
    if (text === "" && objects.length === 1) continue;
    configuration[name] = parse(text);
    if (objects.length > 1 || configuration[name] === undefined) {
      throw new UserError(`${path}: loader:${name} must have one value, ${wanted}.`);
    }
  }
  return configuration;
}
