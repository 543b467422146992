/** What only one entity may have: a label with its description, a property's label, a sitelink. */
import { counted } from "../../work/units.ts";
import { readEntities, readLinkHolders, searchLabel } from "../api/entities.ts";
import type { Edit } from "../edit/edit.ts";
import type { Entity, EntityType } from "../model.ts";
import { quote } from "../rdf/term.ts";
import { TextTable } from "../rdf/text_table.ts";
import type { Job } from "./job.ts";
import type { Task } from "./task.ts";

/** A label in a language, or a title on a site, that a task is to add. */
interface Wish {
  scope: string;
  text: string;
  key: string;
  task: Task;
}

export class Uniqueness {
  private readonly keys = new TextTable();
  /** By the code of a key, the first entity that has it after the load. */
  private readonly holders: (Task | undefined)[] = [];
  private readonly takers = new Map<number, Task>();
  private readonly releasers = new Map<number, Task>();

  constructor(private readonly job: Job) {}

  add(task: Task, { before, after }: Edit): void {
    const old = new Set(uniqueKeys(before, task.type));
    for (const key of uniqueKeys(after, task.type)) {
      const code = this.keys.intern(key), holder = this.holders[code], isTaken = !old.delete(key);
      if (!holder) {
        this.holders[code] = task;
        if (isTaken) this.takers.set(code, task);
      } else if (isTaken) this.conflict(task, key, this.job.nameOf(holder));
      else if (this.takers.delete(code)) this.conflict(holder, key, this.job.nameOf(task));
    }
    for (const key of old) this.releasers.set(this.keys.intern(key), task);
  }

  /** Asks the wiki whether any entity beside those `examined` has what is to be added. */
  async finish(examined: Map<string, Task>): Promise<void> {
    const links: Wish[] = [], labels: Wish[] = [];
    for (const [code, task] of this.takers) {
      const releaser = this.releasers.get(code), key = this.keys.text(code), [kind, scope, text] = key.split("\n");
      if (releaser) task.needs?.releases.push(releaser);
      else (kind === "sitelink" ? links : labels).push({ scope, text, key, task });
    }
    await this.checkLinks(links);
    await this.checkLabels(labels, examined);
  }

  private async checkLinks(wishes: Wish[]): Promise<void> {
    for (const [site, wanted] of Map.groupBy(wishes, ({ scope }) => scope)) {
      const holders = await readLinkHolders(this.job.session, site, wanted.map(({ text }) => text));
      for (const { text, key, task } of wanted) if (holders.has(text)) this.conflict(task, key, holders.get(text)!);
    }
  }

  /** The API has no such question in bulk, hence the limit. The wiki refuses the other duplicates when it saves. */
  private async checkLabels(wishes: Wish[], examined: Map<string, Task>): Promise<void> {
    const { session, settings: { searchLimit } } = this.job,
      searched = wishes.slice(0, searchLimit),
      ids: string[] = [];
    if (searched.length < wishes.length) {
      console.error(
        `Searching for duplicates of ${searchLimit} of ${counted(wishes.length, "label")} (--search-limit)`,
      );
    }
    for (const { task, scope, text } of searched) ids.push(...await searchLabel(session, task.type, scope, text));
    const namesakes = await readEntities(session, ids.filter((id) => !examined.has(id)), "labels|descriptions");
    const byKey = new Map(searched.map((wish) => [wish.key, wish]));
    for (const [id, entity] of namesakes) {
      for (const key of uniqueKeys(entity, id.startsWith("P") ? "property" : "item")) {
        if (byKey.has(key)) this.conflict(byKey.get(key)!.task, key, id);
      }
    }
  }

  private conflict(task: Task, key: string, other: string): void {
    const [kind, scope, text, description] = key.split("\n");
    const what = kind === "sitelink"
      ? `The sitelink to ${scope} ${quote(text)} is`
      : kind === "property"
      ? `The label ${quote(text)} in ${scope} is`
      : `The label ${quote(text)} and the description ${quote(description)} in ${scope} are`;
    this.job.problems.add(task, `${what} also ${other}'s, and the wiki allows no duplicate. Change one of the two.`);
  }
}

function* uniqueKeys({ labels, descriptions, sitelinks }: Entity, type: EntityType): Generator<string> {
  for (const [language, label] of labels) {
    if (type === "property") yield `property\n${language}\n${label}`;
    else if (descriptions.has(language)) yield `item\n${language}\n${label}\n${descriptions.get(language)}`;
  }
  for (const [site, { title }] of sitelinks) yield `sitelink\n${site}\n${title}`;
}
