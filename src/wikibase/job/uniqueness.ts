/** What only one entity may have: a label with its description, a property's label, a sitelink. */
import { readLinkHolders } from "../api/entities.ts";
import type { Edit } from "../edit/edit.ts";
import type { Entity, EntityType } from "../model.ts";
import { quote } from "../rdf/term.ts";
import { TextTable } from "../rdf/text_table.ts";
import type { Job } from "./job.ts";
import type { Task } from "./task.ts";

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

  /** Asks the wiki who has the sitelinks that are to be added. For labels, its API has no such question in bulk. */
  async finish(): Promise<void> {
    const links: { site: string; title: string; key: string; task: Task }[] = [];
    for (const [code, task] of this.takers) {
      const releaser = this.releasers.get(code), key = this.keys.text(code), [kind, site, title] = key.split("\n");
      if (releaser) task.needs?.releases.push(releaser);
      else if (kind === "sitelink") links.push({ site, title, key, task });
    }
    for (const [site, wanted] of Map.groupBy(links, ({ site }) => site)) {
      const holders = await readLinkHolders(this.job.session, site, wanted.map(({ title }) => title));
      for (const { title, key, task } of wanted) if (holders.has(title)) this.conflict(task, key, holders.get(title)!);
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
