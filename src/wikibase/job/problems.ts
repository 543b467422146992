import type { Context, Findings } from "../draft/context.ts";
import type { Node } from "../rdf/graph.ts";
import { isBlank } from "../rdf/term.ts";
import type { Task } from "./task.ts";

/** The report has room for this much of an entity's problems; the terminal gets them all. */
const REPORTED_LENGTH = 4000;

/** Prints and counts what is wrong with the input, and marks the entities that it keeps from being loaded. */
export class Problems {
  count = 0;

  constructor(private readonly context: Context, private readonly ignoresUnknown: boolean) {}

  /** Without a task, for nodes that belong to no entity. `troubled` collects the nodes that have a problem. */
  of(task?: Task, troubled?: Set<Node>): Findings {
    const problem = (node: Node, message: string): void => {
      troubled?.add(node);
      this.add(task, message, node);
    };
    const warning = (node: Node, message: string): void =>
      console.error(`warning: ${this.locate(task, node)}: ${message}`);
    return {
      problem,
      warning,
      unknown: (node, message) =>
        this.ignoresUnknown ? warning(node, message) : problem(node, `${message} Correct it, or add --ignore-unknown.`),
    };
  }

  add(task: Task | undefined, message: string, node = task!.node, kind = "invalid-input"): void {
    const line = `${this.locate(task, node)}: ${message}`;
    console.error(line);
    this.count++;
    if (!task) return;
    if (!task.failure) task.failure = { kind, message: line };
    else if (task.failure.message.length < REPORTED_LENGTH) task.failure.message += `\n${line}`;
  }

  /** "mills.ttl:12: <urn:x:mill>, in <urn:x:mill-height>". */
  private locate(task: Task | undefined, node: Node): string {
    const { graph, vocabulary } = this.context, term = graph.text(node);
    const part = task && node !== task.node && !isBlank(term) ? `, in ${vocabulary.show(term)}` : "";
    return `${graph.placeOf(node)}: ${vocabulary.show(task?.iri ?? term)}${part}`;
  }
}

/** For reading an entity again, when whatever is only a warning has been printed already. */
export function quietFindings(problem: (message: string) => void): Findings {
  return { problem: (_, message) => problem(message), unknown(): void {}, warning(): void {} };
}
