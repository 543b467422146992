import { EventEmitter } from "node:events";
// @ts-types="@types/n3"
import { DataFactory, Parser, type Quad } from "n3";
import { decodeBzip2Job } from "../../input/bzip2/job.ts";
import { displayName } from "../../input/identity.ts";
import { readInput } from "../../input/input.ts";
import { UserError } from "../../work/errors.ts";
import { startProgress } from "../../work/progress.ts";
import { printable } from "../../work/terminal_text.ts";
import { Graph } from "./graph.ts";
import { shortened } from "./term.ts";

/** The parser is slower than one thread of bzip2, so workers would gain little. */
const BZIP2 = { workers: 1, run: (job: Parameters<typeof decodeBzip2Job>[0]) => Promise.resolve(decodeBzip2Job(job)) };

/** A term of 10 MB always fits: the parser looks at an unfinished one only each time that its length has doubled. */
const MAX_UNPARSED_BYTES = 32e6;
const SHOWN_CAUSE = 120;

type Token = { type: string; value: string; line: number };
type SyntaxFault = Error & { context?: { line: number } };

/**
 * Reads Turtle, N-Triples, TriG and N-Quads into one graph; graph names do not matter. With `isSecret`, a syntax error
 * quotes nothing of the file.
 */
export async function readGraph(paths: string[], { isSecret = false } = {}): Promise<Graph> {
  const graph = new Graph();
  for (const path of paths) await readFile(graph, path, isSecret);
  graph.dropRepeats();
  return graph;
}

async function readFile(graph: Graph, path: string, isSecret: boolean): Promise<void> {
  const name = displayName(path), source = new EventEmitter();
  let line = 1, language = "", unparsed = 0, fault: unknown;
  const failure = (at: number, cause: string): UserError => new UserError(`Cannot read ${name}, line ${at}: ${cause}`);

  function onQuad(error: SyntaxFault | null, quad: Quad | null): void {
    if (error) {
      const cause = isSecret
        ? "Syntax error"
        : printable(shortened(error.message.replace(/ on line \d+\.$/, ""), SHOWN_CAUSE));
      throw failure(error.context?.line ?? line, `${cause}. It must be Turtle, N-Triples, TriG or N-Quads.`);
    }
    if (!quad) return;
    const { subject, predicate, object } = quad;
    if ([subject.termType, object.termType].includes("Quad" as never)) {
      throw failure(line, "a triple inside a triple has no counterpart in Wikibase. Use qualifiers.");
    }
    graph.add(subject.id, predicate.id, object.id, line);
  }
  /** The parser may catch what a callback throws, so the first fault is kept and thrown from here. */
  function feed(event: "data" | "end", text?: string): void {
    source.emit(event, text);
    if (fault) throw fault;
  }

  graph.startFile(path, name);
  const callbacks = {
    onQuad(error: SyntaxFault | null, quad: Quad | null): void {
      try {
        if (!fault) onQuad(error, quad);
      } catch (thrown) {
        fault = thrown;
      }
    },
    // Wikibase has language codes, such as zh-classical, that are too long for the parser. They are passed around it.
    onToken(token: Token): void {
      if (token.type === "langcode") [language, token.value] = [token.value, "und"];
    },
    onTokenEnd(token: Token): void {
      line = token.line;
      unparsed = 0;
    },
    // Makes tokens of comments, so that a long run of them does not count as one term.
    onComment(): void {},
  };
  const literal: typeof DataFactory.literal = (text, tag) =>
    DataFactory.literal(text, tag && typeof tag === "object" && "termType" in tag ? tag : tag && language);
  new Parser({ factory: { ...DataFactory, literal } }).parse(source, callbacks as never);

  const decoder = new TextDecoder("utf-8", { fatal: true });
  function decode(bytes?: Uint8Array): string {
    try {
      return decoder.decode(bytes, { stream: bytes !== undefined });
    } catch {
      throw new UserError(`Cannot read ${name}: at or after line ${line} it is not UTF-8. Save it as UTF-8.`);
    }
  }
  using progress = isSecret ? undefined : await startProgress(`Reading ${name}`, undefined);
  for await (const { bytes, sourceOffset } of readInput(path, { bzip2: BZIP2 })) {
    if (unparsed > MAX_UNPARSED_BYTES) {
      throw failure(line, "a term that starts here or below is over 10 MB long. Look for a missing quotation mark.");
    }
    unparsed += bytes.length;
    feed("data", decode(bytes));
    progress?.update(sourceOffset);
  }
  feed("data", decode() + "\n");
  feed("end");
}
