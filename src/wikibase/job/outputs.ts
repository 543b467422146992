/** The mapping and the report, in the original's vocabulary. They are N-Triples, which any RDF reader takes. */
import { resolve } from "node:path";
// @ts-types="@types/n3"
import { DataFactory, type Literal, Writer } from "n3";
import { UserError } from "../../work/errors.ts";
import { ifFound, readAt, remove, replaceFile } from "../../work/files.ts";
import { readGraph } from "../rdf/parse.ts";
import { isIri } from "../rdf/term.ts";
import { MAPPED_TO, TYPE, XSD } from "../rdf/vocabulary.ts";
import type { Job } from "./job.ts";
import type { Failure, Task } from "./task.ts";

const REPORT = "https://vocabulary.etl.linkedpipes.com/report/";
const NOT_ATTEMPTED: Failure = { kind: "not-attempted", message: "The run stopped before this entity was finished." };
const TRIPLES_AT_ONCE = 4096;

type Kind = "mapping" | "report";
type Triple = [subject: string, predicate: string, object: string | Literal];

export type OutputPaths = Partial<Record<Kind, string>>;

/** Before the first edit: each file can be written, and replacing it loses nothing. */
export async function checkOutputs(job: Job, paths: OutputPaths): Promise<void> {
  const taken = job.journals.all.map(({ path }) => resolve(path));
  for (const kind of ["mapping", "report"] as const) {
    const path = paths[kind], heading = headingOf(kind);
    if (path === undefined) continue;
    if (taken.includes(resolve(path))) {
      throw new UserError(`${path} is named for two purposes. Give --${kind} its own file.`);
    }
    taken.push(resolve(path));
    const found = ifFound(() => Deno.statSync(path));
    if (found && !(found.isFile && (found.size === 0 || startOf(path, heading.length) === heading))) {
      throw new UserError(`${path} exists, and is not a ${kind} that wikimill wrote. Give --${kind} another name.`);
    }
    Deno.createSync(temporaryOf(path)).close();
    remove(temporaryOf(path));
    if (found && kind === "mapping") await checkMappingIsOurs(job, path);
  }
}

export function writeOutputs(job: Job, { mapping, report }: OutputPaths): void {
  const { ids, vocabulary } = job.context;
  if (mapping !== undefined) {
    write(mapping, "mapping", ids.entries().map(([iri, id]) => [iri, MAPPED_TO, `${vocabulary.base}entity/${id}`]));
  }
  if (report !== undefined) write(report, "report", job.tasks.values().flatMap(reportOf));
}

async function checkMappingIsOurs({ context: { ids, vocabulary } }: Job, path: string): Promise<void> {
  const graph = await readGraph([path]);
  const isOurs = graph.subjects.every((node) =>
    graph.objects(node, MAPPED_TO).every((target) => {
      const id = vocabulary.entityId(graph.text(target));
      return id && id === ids.get(graph.text(node));
    })
  );
  if (isOurs) return;
  throw new UserError(
    `${path} is the mapping of another job. If this input goes on from that one, give the file as a further input too. ` +
      "If not, give --mapping another name.",
  );
}

function* reportOf({ iri, outcome, remark, failure: known, start = Date.now(), end = start }: Task): Generator<Triple> {
  if (!isIri(iri)) return;
  const node = iri + (/[/#]$/.test(iri) ? "report" : "/report");
  const failure = known ?? (outcome ? undefined : NOT_ATTEMPTED);
  const typed = (text: string, type: string): Literal => DataFactory.literal(text, DataFactory.namedNode(XSD + type));
  yield [node, TYPE, `${REPORT}Report`];
  yield [node, `${REPORT}task`, iri];
  yield [node, `${REPORT}status`, REPORT + (failure ? "Failed" : "Success")];
  yield [node, `${REPORT}start`, typed(new Date(start).toISOString(), "dateTime")];
  yield [node, `${REPORT}end`, typed(new Date(end).toISOString(), "dateTime")];
  yield [node, `${REPORT}duration`, typed(String(end - start), "long")];
  if (remark) yield [node, `${REPORT}message`, DataFactory.literal(remark)];
  if (!failure) return;
  yield [node, `${REPORT}exception`, `${node}/error`];
  yield [`${node}/error`, TYPE, `${REPORT}Exception`];
  yield [`${node}/error`, `${REPORT}message`, DataFactory.literal(failure.message)];
  yield [`${node}/error`, `${REPORT}class`, DataFactory.literal(failure.kind)];
}

function write(path: string, kind: Kind, triples: Iterable<Triple>): void {
  replaceFile(path, temporaryOf(path), textsOf(kind, triples));
}

function* textsOf(kind: Kind, triples: Iterable<Triple>): Generator<string> {
  const writer = new Writer({ format: "N-Triples" }), lines = [headingOf(kind)], { namedNode } = DataFactory;
  for (const [subject, predicate, object] of triples) {
    const term = typeof object === "string" ? namedNode(object) : object;
    lines.push(writer.quadToString(namedNode(subject), namedNode(predicate), term));
    if (lines.length === TRIPLES_AT_ONCE) yield lines.splice(0).join("");
  }
  yield lines.join("");
}

function headingOf(kind: Kind): string {
  return `# wikimill wikibase ${kind}, version 1\n`;
}

function temporaryOf(path: string): string {
  return `${path}.wikimill-partial`;
}

function startOf(path: string, length: number): string {
  using file = Deno.openSync(path);
  return new TextDecoder().decode(readAt(file, 0, length));
}
