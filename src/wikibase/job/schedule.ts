/** Puts the edits in an order in which each finds the entities that it refers to. */
import type { Draft } from "../draft/draft.ts";
import type { Job } from "./job.ts";
import type { Task } from "./task.ts";

export interface Step {
  task: Task;
  /** In a cycle, the IRIs that have no id yet when the entity is created. A later step adds what refers to them. */
  withheld: Set<string>;
}

export function schedule(job: Job): Step[] {
  failDependants(job);
  const steps: Step[] = [], later: Step[] = [], created = new Set<Task>();
  for (const task of dependenciesFirst(job.tasks)) {
    const withheld = new Set(task.needs!.values.filter((value) => !created.has(value)).map(({ iri }) => iri));
    if (withheld.size === 0 || !task.id) steps.push({ task, withheld });
    if (withheld.size > 0) later.push({ task, withheld: new Set() });
    created.add(task);
  }
  return steps.concat(later);
}

export function withhold(draft: Draft, withheld: Set<string>): Draft {
  return {
    ...draft,
    statements: draft.statements.filter(({ waitsFor }) => !waitsFor.some((iri) => withheld.has(iri))),
  };
}

export function dependencyMessage(job: Job, failed: Task): string {
  return `It refers to ${job.nameOf(failed)}, which could not be created.`;
}

function failDependants(job: Job): void {
  const links = job.tasks.flatMap((task) => task.needs?.values.map((value) => ({ value, task })) ?? []);
  const dependants = Map.groupBy(links, ({ value }) => value), failed = job.tasks.filter(({ failure }) => failure);
  for (const cause of failed) {
    for (const { task } of dependants.get(cause) ?? []) {
      if (task.failure) continue;
      job.problems.add(task, dependencyMessage(job, cause), task.node, "dependency-failed");
      failed.push(task);
    }
  }
}

/** Depth first, with a stack of its own: a chain of new items can be as long as the input. */
function* dependenciesFirst(tasks: Task[]): Generator<Task> {
  const seen = new Set<Task>(), stack: { task?: Task; rest: Iterator<Task, undefined> }[] = [{ rest: tasks.values() }];
  while (stack.length > 0) {
    const task = stack.at(-1)!.rest.next().value;
    if (!task) {
      const finished = stack.pop()!.task;
      if (finished) yield finished;
    } else if (task.needs && !task.failure && !seen.has(task)) {
      seen.add(task);
      stack.push({ task, rest: [...task.needs.values, ...task.needs.releases].values() });
    }
  }
}
