/** Carries out one step, whatever goes wrong on the way. */
import { setTimeout as sleep } from "node:timers/promises";
import { TransientError } from "../../http/retry.ts";
import { UserError } from "../../work/errors.ts";
import type { Params, Reply } from "../api/connection.ts";
import { readEntities } from "../api/entities.ts";
import { editData, type EntityJson, fromJson } from "../api/json.ts";
import { Refusal } from "../api/refusal.ts";
import { readDraft } from "../draft/entity.ts";
import { type Edit, isEmpty } from "../edit/edit.ts";
import { Invalid, type StoredEntity } from "../model.ts";
import { NEW } from "../rdf/vocabulary.ts";
import { findCreation, namesOf, newMark, settle } from "./creation.ts";
import type { Job } from "./job.ts";
import type { Intent, Journal, Saved } from "./journal.ts";
import { quietFindings } from "./problems.ts";
import { findRewrites } from "./rewrites.ts";
import { type Step, withhold } from "./schedule.ts";
import type { Task } from "./task.ts";

const MAX_PLANS = 5;
const PATCHED = ["wikibase-conflict-patched", "wikibase-self-conflict-patched"];

type Saving = Reply & { entity: EntityJson };

export class Writer {
  edits = 0;
  /** By IRI, the creations that were taken not to have happened. The wiki might still save them. */
  private readonly givenUp = new Map<string, Intent[]>();
  private nextTurn = 0;

  constructor(private readonly job: Job) {}

  journalOf({ node, isNew }: Task): Journal {
    return this.job.journals.of(this.job.context.graph.fileOf(node, isNew ? NEW : undefined).path);
  }

  /** Resolves to what the step did. Each attempt starts from a fresh look at the wiki. */
  async carryOut(step: Step): Promise<NonNullable<Task["outcome"]>> {
    const { session } = this.job;
    if (!step.task.id) return await session.persist(() => this.create(step));
    const progress = { isSaved: false, mayBeSaved: false };
    for (let plans = 1; plans <= MAX_PLANS; plans++) {
      try {
        if (await session.persist(() => this.update(step, progress))) return progress.isSaved ? "updated" : "unchanged";
      } catch (error) {
        if (!(error instanceof Refusal) || error.remedy !== "plan again") throw error;
      }
    }
    throw new Refusal("editconflict", `others got in the way ${MAX_PLANS} times.`);
  }

  /** Looks once more for the creations of `task` that were given up. Gives the id of one that it did not know of. */
  async findLate(task: Task): Promise<string | undefined> {
    for (const intent of this.givenUp.get(task.iri) ?? []) {
      const saved = await findCreation(this.job.session, intent);
      if (!saved || saved.id === task.id) continue;
      if (task.id) return saved.id;
      await this.journalOf(task).append(intent);
      await this.record(task, saved);
    }
  }

  /** Resolves once `intent` is recorded as created or, after the wiki has had its time, as not created. */
  async settle(journal: Journal, intent: Intent, since: number): Promise<void> {
    const { session, settings } = this.job, { iri } = intent;
    await journal.append(await settle(session, intent, since + settings.settleTime * 1000));
    if (!journal.created.has(iri)) this.givenUp.set(iri, [...this.givenUp.get(iri) ?? [], intent]);
  }

  private async create(step: Step): Promise<"created"> {
    const { task } = step, { edit, datatype } = this.plan(step, undefined);
    await this.waitTurn();
    await this.findLate(task);
    const saved = task.id ? undefined : await this.sendCreation(task, edit, datatype);
    this.edits++;
    await this.learn(task, edit, saved ? fromJson(saved) : await this.read(task.id!));
    return "created";
  }

  /** Gives the task its id, or throws. Resolves to the wiki's answer, unless that was lost. */
  private async sendCreation(task: Task, edit: Edit, datatype: string | undefined): Promise<EntityJson | undefined> {
    const { session, settings, context } = this.job, { iri } = task, journal = this.journalOf(task);
    const time = Date.now(), wikiTime = time + context.site.clockOffset, mark = newMark(), user = session.account!.name;
    const intent: Intent = { kind: "sending", iri, mark, user, time, wikiTime, names: namesOf(edit.after) };
    await journal.append(intent);
    try {
      const summary = `${settings.newSummary} ${mark}`.trim();
      const { entity } = await this.send(editData(edit, datatype), { new: task.type, summary });
      await this.record(task, { id: entity.id, revision: entity.lastrevid });
      return entity;
    } catch (error) {
      if (error instanceof Refusal) await journal.append({ kind: "not created", iri });
      if (error instanceof TransientError) await this.settle(journal, intent, Date.now());
      if (!journal.created.has(iri)) throw error;
      this.adopt(task, journal.created.get(iri)!.id);
    }
  }

  private async record(task: Task, saved: Saved): Promise<void> {
    await this.journalOf(task).append({ kind: "created", iri: task.iri, ...saved });
    this.adopt(task, saved.id);
  }

  private adopt(task: Task, id: string): void {
    task.id = id;
    this.job.context.ids.set(task.iri, id);
  }

  /** Resolves to whether the entity is known to match now. */
  private async update(step: Step, progress: { isSaved: boolean; mayBeSaved: boolean }): Promise<boolean> {
    const { task } = step;
    const count = (isSaved: boolean): void => {
      if (isSaved) this.edits++;
      Object.assign(progress, { isSaved: progress.isSaved || isSaved, mayBeSaved: false });
    };
    // The wait comes first, to leave others as little time as possible between the reading and the writing.
    await this.waitTurn();
    const stored = await this.read(task.id!), { edit } = this.plan(step, stored);
    if (isEmpty(edit)) {
      count(progress.mayBeSaved);
      return true;
    }
    const params = { id: stored.id, baserevid: stored.revision, summary: this.job.settings.updateSummary };
    const { entity, warnings } = await this.send(editData(edit), params).catch((error) => {
      progress.mayBeSaved ||= error instanceof TransientError;
      throw error;
    });
    count(!("nochange" in entity));
    await this.learn(task, edit, fromJson(entity));
    if (!warnings?.wbeditentity?.messages?.some(({ name }) => PATCHED.includes(name))) return true;
    task.remark = `Someone edited ${stored.id} at the same moment, and the wiki patched the two edits together. ` +
      `Theirs may be overwritten: check the history between revisions ${stored.revision} and ${entity.lastrevid}.`;
    // If the other edit was the same account's, the wiki saves only the parts that do not conflict.
    return false;
  }

  private async read(id: string): Promise<StoredEntity> {
    const stored = (await readEntities(this.job.session, [id])).get(id);
    if (!stored) throw new Invalid(`${id} was deleted while the job ran.`);
    return stored;
  }

  private plan({ task, withheld }: Step, stored: StoredEntity | undefined): { edit: Edit; datatype?: string } {
    const faults: string[] = [], findings = quietFindings((message) => faults.push(message));
    const draft = withhold(readDraft(this.job.context, task, findings), withheld);
    const edit = this.job.plan(task, draft, stored, findings);
    if (faults.length > 0) throw new Invalid(`It changed on the wiki while the job ran. ${faults.join(" ")}`);
    return { edit, datatype: draft.datatype };
  }

  private async send(data: object, params: Params): Promise<Saving> {
    const { session, settings } = this.job;
    this.nextTurn = performance.now() + settings.editInterval;
    // The token goes last, so that a request that is cut short is refused.
    const reply = await session.send<Partial<Saving>>(
      { action: "wbeditentity", ...params, bot: 1, data: JSON.stringify(data), token: session.account!.token },
    );
    if (!reply.entity?.id) throw new TransientError("The wiki answered an edit without saying what it saved");
    return reply as Saving;
  }

  private async waitTurn(): Promise<void> {
    const wait = this.nextTurn - performance.now();
    if (wait > 0) await sleep(wait);
  }

  private async learn(task: Task, edit: Edit, saved: StoredEntity): Promise<void> {
    for (const { key, title } of findRewrites(edit, saved)) {
      this.job.context.rewrites.set(key, title);
      try {
        await this.journalOf(task).append({ kind: "rewritten", key, title });
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        console.error(
          `warning: the wiki changed a title to ${JSON.stringify(title)}; use that in the input. ${error.message}`,
        );
      }
    }
  }
}
