/** `wikibase plan`: says what `load` would do. It writes nothing, to the wiki or to the disk. */
import { Buffer } from "node:buffer";
import { UserError } from "../work/errors.ts";
import { writeOut } from "../work/stdout.ts";
import { counted, formatCount } from "../work/units.ts";
import { editData } from "./api/json.ts";
import { readDraft } from "./draft/entity.ts";
import { showEdit } from "./edit/diff.ts";
import { type Edit, planEdit } from "./edit/edit.ts";
import { settle } from "./job/creation.ts";
import { Job } from "./job/job.ts";
import { quietFindings } from "./job/problems.ts";
import { schedule, type Step, withhold } from "./job/schedule.ts";
import { survey } from "./job/survey.ts";
import type { Task } from "./job/task.ts";
import type { StoredEntity } from "./model.ts";
import { type Flags, resolveSettings } from "./settings.ts";
import { exactKey } from "./values/key.ts";

interface Planned {
  action: "create" | "update";
  task: Task;
  edit: Edit;
  stored?: StoredEntity;
  datatype?: string;
}

export async function plan(inputs: string[], flags: Flags & { json?: boolean }): Promise<void> {
  using job = await Job.open(inputs, await resolveSettings(flags), false);
  for (const journal of job.journals.all) {
    for (const intent of [...journal.pending.values()]) journal.note(await settle(job.session, intent, 0));
  }
  job.assignIds();

  const show = (planned: Planned): Uint8Array => Buffer.from(flags.json ? asJson(planned) : asDiff(job, planned));
  // Kept as bytes until the order is known, which takes less memory than the edits and less time than reading again.
  const texts = new Map<Task, Uint8Array>();
  await survey(job, (task, edit, { datatype }, stored) => {
    texts.set(
      task,
      show(stored ? { action: "update", task, edit, stored } : { action: "create", task, edit, datatype }),
    );
  });
  const steps = schedule(job);
  for (const step of steps) {
    if (step.withheld.size > 0) {
      const [first, second] = splitCreation(job, step);
      writeOut(show(first));
      texts.set(step.task, show(second));
    } else writeOut(texts.get(step.task)!);
  }

  const summary = summarise(job.tasks, steps.length);
  if (flags.json) console.error(summary);
  else writeOut(`${summary}\n`);
  if (job.problems.count > 0) {
    throw new UserError(`The input has ${counted(job.problems.count, "problem")}, listed above.`);
  }
}

function summarise(tasks: Task[], edits: number): string {
  const { create = [], update = [], unchanged = [], failed } = Object.groupBy(
    tasks,
    ({ failure, needs, id }) => failure ? "failed" : !needs ? "unchanged" : id ? "update" : "create",
  );
  return `${counted(tasks.length, "entity", "entities")}: ${formatCount(create.length)} to create, ` +
    `${formatCount(update.length)} to update, ${formatCount(unchanged.length)} unchanged` +
    `${failed ? `, ${formatCount(failed.length)} with problems` : ""}. ${counted(edits, "edit")} planned.`;
}

/** The two edits of an entity in a cycle. */
function splitCreation(job: Job, { task, withheld }: Step): Planned[] {
  const findings = quietFindings(() => {}), draft = readDraft(job.context, task, findings);
  const first = job.plan(task, withhold(draft, withheld), undefined, findings);
  const statements = first.after.statements.map((statement, index) => ({ ...statement, id: String(index) }));
  const second = planEdit({ ...first.after, statements }, draft, { key: exactKey, findings });
  return [{ action: "create", task, edit: first, datatype: draft.datatype }, { action: "update", task, edit: second }];
}

function asJson({ action, task, edit, stored, datatype }: Planned): string {
  const line = { action, subject: task.iri, type: task.type, id: stored?.id, baserevid: stored?.revision };
  return JSON.stringify({ ...line, data: editData(edit, datatype) }) + "\n";
}

function asDiff(job: Job, { action, task, edit, stored, datatype }: Planned): string {
  const heading = action === "create"
    ? `create ${task.type} ${job.nameOf(task)}${datatype ? ` (${datatype})` : ""}`
    : `update ${job.nameOf(task)}${stored && stored.id !== task.id ? `, which redirects to ${stored.id}` : ""}`;
  return showEdit(heading, edit) + "\n";
}
