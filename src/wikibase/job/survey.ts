/** Compares the whole input with the wiki, and finds every problem that can be found without writing. */
import { setImmediate } from "node:timers/promises";
import { counted, formatCount } from "../../work/units.ts";
import { batches, ENTITIES_AT_ONCE, readEntities } from "../api/entities.ts";
import type { Draft } from "../draft/draft.ts";
import { readDraft } from "../draft/entity.ts";
import { isIdOf, withArticle } from "../draft/entity_value.ts";
import { reportStrays } from "../draft/inventory.ts";
import { type Edit, isEmpty } from "../edit/edit.ts";
import { addedSnaks, brokenRules } from "../edit/rules.ts";
import type { Snak, StoredEntity } from "../model.ts";
import type { Node } from "../rdf/graph.ts";
import { isIri, quote } from "../rdf/term.ts";
import { exactKey } from "../values/key.ts";
import type { Job } from "./job.ts";
import type { Task } from "./task.ts";
import { Uniqueness } from "./uniqueness.ts";

const PROGRESS_INTERVAL_MS = 10_000;

type OnEdit = (task: Task, edit: Edit, draft: Draft, stored: StoredEntity | undefined) => void;

/** Leaves each task with `needs`, an `outcome` or a `failure`. Edits are not kept, but `onEdit` sees each. */
export function survey(job: Job, onEdit?: OnEdit): Promise<void> {
  return new Survey(job, onEdit).run();
}

class Survey {
  private readonly uniqueness: Uniqueness;
  private readonly byIri: Map<string, Task>;
  /** By the id that the wiki has, after any redirect. */
  private readonly byStoredId = new Map<string, Task>();
  /** The entities that added values refer to. */
  private readonly mentions = new Map<string, Task[]>();

  constructor(private readonly job: Job, private readonly onEdit?: OnEdit) {
    this.uniqueness = new Uniqueness(job);
    this.byIri = new Map(job.tasks.map((task) => [task.iri, task]));
  }

  async run(): Promise<void> {
    const { tasks, session, context, problems } = this.job;
    // With the new ones last, every request for the others is full.
    const ordered = [...tasks.filter(({ id }) => id), ...tasks.filter(({ id }) => !id)];
    let done = 0, shownAt = performance.now();
    console.error(`Comparing ${counted(tasks.length, "entity", "entities")} with the wiki`);
    for (const batch of batches(ordered, ENTITIES_AT_ONCE)) {
      const stored = await readEntities(session, batch.flatMap(({ id, type }) => id && isIdOf(type, id) ? id : []));
      for (const task of batch) this.examine(task, stored.get(task.id ?? ""));
      // Without a pause, a connection that the wiki closed meanwhile would be noticed only by the first edit.
      await setImmediate();
      done += batch.length;
      if (performance.now() - shownAt < PROGRESS_INTERVAL_MS) continue;
      shownAt = performance.now();
      console.error(`Compared ${formatCount(done)} of ${formatCount(tasks.length)}`);
    }
    reportStrays(context, problems.of());
    await this.uniqueness.finish(this.byStoredId);
    await this.checkMentions();
    await this.checkRedirects();
  }

  private examine(task: Task, stored: StoredEntity | undefined): void {
    const { context, problems, settings } = this.job,
      troubled = new Set<Node>(),
      findings = problems.of(task, troubled);
    task.start = Date.now();
    const draft = readDraft(context, task, findings), fault = this.identityFault(task, draft, stored);
    if (fault) problems.add(task, fault);
    // A statement that lacks a value because its value is invalid, or its entity is not found, has had its message.
    const isAdrift = !stored && !(task.isNew && !task.id);
    draft.statements = draft.statements
      .filter(({ node, mainsnak }) => mainsnak || !troubled.has(node) && !isAdrift)
      .map((statement) => isAdrift ? { ...statement, id: undefined } : statement);

    const edit = this.job.plan(task, draft, stored, findings);
    for (const rule of brokenRules(edit, context.site, settings.limitCheck)) problems.add(task, rule);
    this.uniqueness.add(task, edit);
    if (stored && isEmpty(edit)) task.outcome = "unchanged";
    else {
      const waitsFor = new Set(draft.statements.flatMap(({ waitsFor }) => waitsFor));
      task.needs = { values: [...waitsFor].map((iri) => this.byIri.get(iri)!), releases: [] };
      this.noteMentions(task, edit);
      if (!task.failure) this.onEdit?.(task, edit, draft, stored);
    }
    task.end = Date.now();
  }

  /** Why the task is not, or may not be, about the entity that was read for it. */
  private identityFault(task: Task, draft: Draft, stored: StoredEntity | undefined): string | undefined {
    const { id, iri, type } = task, { context: { vocabulary }, formerNames, settings } = this.job;
    if (!isIri(iri)) {
      return `${type === "item" ? "An item" : "A property"} needs an IRI. Give it one of your own, like <urn:x:1>.`;
    }
    if (!id) {
      if (task.isNew) return undefined;
      return vocabulary.foreignness(iri) ?? "It is no entity of this wiki. To create it, mark it loader:New. " +
          "If an earlier load created it, give that load's mapping as a further input file.";
    }
    if (!isIdOf(type, id)) return `${id} is not ${withArticle(type)}.`;
    const names = formerNames.get(iri);
    if (!stored) {
      return names
        ? `This job created it as ${id}, which has since been deleted. Remove it from the input, or give it a new IRI.`
        : `The wiki has no ${id}. To create an entity, give it an IRI of your own and mark it loader:New.`;
    }
    const twin = this.byStoredId.get(stored.id);
    this.byStoredId.set(stored.id, task);
    if (twin) {
      return `It is ${stored.id} on the wiki, and so is ${vocabulary.show(twin.iri)}. Describe it under one IRI.`;
    }
    if (draft.datatype && draft.datatype !== stored.datatype) {
      return `Its datatype on the wiki is ${stored.datatype}, and cannot be changed to ${draft.datatype}.`;
    }
    if (names && task.isNew && !settings.allowRename && !isRecognisable(draft, names, stored)) {
      return `This job created it as ${id}, ${quote(names[0])}, and now it has none of the labels that it had. ` +
        "If it is the same thing, add --allow-rename. If this is another job, name a new file with --journal.";
    }
  }

  private noteMentions(task: Task, edit: Edit): void {
    const badges = edit.sitelinks.flatMap(({ after }) => after?.badges ?? []);
    for (const id of new Set([...addedSnaks(edit).map(mentionedId), ...badges])) {
      // Placeholders, and entity schemas, are not known to wbgetentities.
      if (!/^[QPL]\d/.test(id)) continue;
      if (this.mentions.has(id)) this.mentions.get(id)!.push(task);
      else this.mentions.set(id, [task]);
    }
  }

  private async checkMentions(): Promise<void> {
    const ids = [...this.mentions.keys()].filter((id) =>
      !this.byStoredId.has(id) && !this.job.context.datatypes.has(id)
    );
    const found = await readEntities(this.job.session, ids, "info");
    for (const id of ids.filter((id) => !found.has(id))) {
      for (const task of this.mentions.get(id)!) {
        this.job.problems.add(task, `It refers to ${id}, which the wiki does not have.`);
      }
    }
  }

  /** An export of a redirect is true of the wiki it came from. Any other `owl:sameAs` would be dropped. */
  private async checkRedirects(): Promise<void> {
    const { session, inventory, problems, context: { graph, vocabulary } } = this.job;
    const idOf = (node: Node): string => vocabulary.entityId(graph.text(node))?.match(/^[QP]\d+$/)?.[0] ?? "";
    const found = await readEntities(session, inventory.redirects.flat().map(idOf).filter(Boolean), "info");
    for (const [from, to] of inventory.redirects) {
      if (found.has(idOf(from)) && found.get(idOf(from))!.id === found.get(idOf(to))?.id) continue;
      problems.of(this.byIri.get(graph.text(from))).unknown(
        from,
        `owl:sameAs ${vocabulary.show(graph.text(to))} is no redirect of this wiki, and wikimill makes none.`,
      );
    }
  }
}

/** An IRI such as `<urn:1>` may be reused for something else when a file is written anew under the same name. */
function isRecognisable(draft: Draft, formerNames: string[], stored: StoredEntity): boolean {
  const known = new Set([...formerNames, ...stored.labels.values()]);
  return formerNames.length === 0 || draft.labels.values().some((label) => known.has(label)) ||
    draft.statements.some(({ mainsnak }) => mainsnak && known.has(exactKey(mainsnak)));
}

function mentionedId({ datavalue }: Snak): string {
  if (datavalue?.type === "wikibase-entityid") return datavalue.value.id;
  return datavalue?.type === "quantity" && /^[^<].*\/(Q\d+)$/.exec(datavalue.value.unit)?.[1] || "";
}
