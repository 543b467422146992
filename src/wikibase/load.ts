/** `wikibase load`: validates the whole input, then edits. */
import { UserError } from "../work/errors.ts";
import { counted, formatCount, formatSeconds } from "../work/units.ts";
import { requireCredentials } from "./api/credentials.ts";
import { Refusal } from "./api/refusal.ts";
import { Unanswered } from "./api/session.ts";
import { Job } from "./job/job.ts";
import { checkOutputs, type OutputPaths, writeOutputs } from "./job/outputs.ts";
import { dependencyMessage, schedule, type Step } from "./job/schedule.ts";
import { survey } from "./job/survey.ts";
import type { Failure, Task } from "./job/task.ts";
import { Writer } from "./job/writer.ts";
import { Invalid } from "./model.ts";
import { type Flags, resolveSettings } from "./settings.ts";

/** One entity can make a server fail. Several in a row mean that the server is down. */
const MAX_UNANSWERED_IN_A_ROW = 3;

export async function load(inputs: string[], flags: Flags & OutputPaths): Promise<void> {
  const settings = await resolveSettings(flags);
  requireCredentials(settings);
  using job = await Job.open(inputs, settings, true);
  const writer = new Writer(job);
  await settleEarlierRuns(job, writer);
  job.assignIds();
  await checkOutputs(job, flags);
  try {
    await survey(job);
    const steps = schedule(job);
    if (job.problems.count > 0 && !settings.skipOnError) {
      throw new UserError(
        `The input has ${counted(job.problems.count, "problem")}, so nothing was edited. ` +
          "Correct it, or add --skip-on-error to load the rest.",
      );
    }
    await prepare(job, writer, steps);
    try {
      await carryOut(job, writer, steps);
      await checkGivenUp(job, writer);
    } finally {
      console.log(summarise(job, writer));
    }
  } finally {
    writeOutputs(job, flags);
  }
  const failed = job.tasks.filter(({ failure }) => failure).length;
  if (failed > 0) {
    throw new UserError(`${counted(failed, "entity", "entities")} failed. A rerun does only what is left.`);
  }
  if (job.problems.count > 0) {
    throw new UserError(`${counted(job.problems.count, "part")} of the input could not be loaded.`);
  }
}

/** Finds out what became of the creations that an earlier run sent and never heard of again. */
async function settleEarlierRuns({ journals }: Job, writer: Writer): Promise<void> {
  for (const journal of journals.all) {
    for (const intent of [...journal.pending.values()]) {
      await journal.claim();
      await writer.settle(journal, intent, Math.min(intent.time, Date.now()));
    }
  }
}

async function prepare({ session }: Job, writer: Writer, steps: Step[]): Promise<void> {
  const { name, rights } = session.account!, creations = steps.map(({ task }) => task).filter(({ id }) => !id);
  const needed = creations.some(({ type }) => type === "property") ? ["edit", "property-create"] : ["edit"];
  const lacking = needed.find((right) => !rights.includes(right));
  if (lacking && steps.length > 0) {
    throw new UserError(
      `${name} lacks the right "${lacking}". A bot password needs the grants editpage and createeditmovepage.`,
    );
  }
  for (const journal of new Set(creations.map((task) => writer.journalOf(task)))) await journal.claim();
}

async function carryOut(job: Job, writer: Writer, steps: Step[]): Promise<void> {
  const begun = new Set<Task>(), created = new Set<Task>();
  let unanswered = 0;
  for (const [index, step] of steps.entries()) {
    const { task, withheld } = step, position = `[${formatCount(index + 1)}/${formatCount(steps.length)}]`;
    if (task.failure) continue;
    if (!begun.has(task)) task.start = Date.now();
    begun.add(task);
    try {
      const lacking = task.needs!.values.find(({ id, iri, failure }) => !id && (failure || !withheld.has(iri)));
      if (lacking) throw new Dependency(dependencyMessage(job, lacking));
      const outcome = await writer.carryOut(step);
      if (outcome === "created") created.add(task);
      if (withheld.size === 0) task.outcome = created.has(task) ? "created" : outcome;
      unanswered = 0;
      console.error(`${position} ${outcome} ${job.nameOf(task)}`);
      if (task.remark) console.error(`warning: ${task.remark}`);
    } catch (error) {
      if (!(error instanceof UserError || error instanceof Invalid)) throw error;
      task.failure = failureOf(error);
      const isOwn = error instanceof Invalid || error instanceof Refusal && error.remedy !== "stop" ||
        error instanceof Unanswered && ++unanswered < MAX_UNANSWERED_IN_A_ROW;
      const message = `${job.nameOf(task)}: ${error.message.replace(/\.?$/, ".")}`;
      if (!isOwn) throw new UserError(message);
      if (!job.settings.skipOnError) {
        throw new UserError(`${message} To load the rest regardless, add --skip-on-error.`);
      }
      console.error(`${position} failed ${message}`);
    } finally {
      task.end = Date.now();
    }
  }
}

class Dependency extends Invalid {}

function failureOf(error: Error): Failure {
  const { message } = error;
  if (error instanceof Refusal) return { kind: error.code, message };
  if (error instanceof Dependency) return { kind: "dependency-failed", message };
  return { kind: error instanceof Invalid ? "invalid-input" : "wiki-unavailable", message };
}

/** A request can outlast any wait. If one did, its repetition made a duplicate, which must not go unnoticed. */
async function checkGivenUp(job: Job, writer: Writer): Promise<void> {
  for (const task of job.tasks) {
    const late = await writer.findLate(task);
    if (!late) continue;
    const message = `The wiki saved a request as ${late} after it had been given up and repeated. ` +
      `Merge ${late} into ${task.id}, and raise --settle-time.`;
    job.problems.add(task, message, task.node, "duplicate");
  }
}

function summarise({ tasks }: Job, { edits }: Writer): string {
  const groups = Object.groupBy(tasks, ({ failure, outcome }) => failure ? "failed" : outcome ?? "not finished");
  const counts = (["created", "updated", "unchanged", "failed", "not finished"] as const)
    .filter((name, index) => index < 3 || groups[name])
    .map((name) => `${formatCount(groups[name]?.length ?? 0)} ${name}`);
  const patched = tasks.filter(({ remark }) => remark).length;
  return `${counted(tasks.length, "entity", "entities")}: ${counts.join(", ")}. ` +
    `${counted(edits, "edit")} in ${formatSeconds(performance.now() / 1000)}.` +
    (patched > 0 ? ` The wiki patched ${formatCount(patched)} of them into someone else's: see the warnings.` : "");
}
