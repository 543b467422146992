/** The input, the wiki and the journals, opened together. `plan` and `load` both start here. */
import { UserError } from "../../work/errors.ts";
import { readEntities } from "../api/entities.ts";
import { Session } from "../api/session.ts";
import { readSite, readSiteIds } from "../api/site.ts";
import type { Context, Findings } from "../draft/context.ts";
import type { Draft } from "../draft/draft.ts";
import { type Inventory, takeInventory } from "../draft/inventory.ts";
import { customarySiteId, siteKey } from "../draft/sitelink.ts";
import { type Edit, planEdit } from "../edit/edit.ts";
import { emptyEntity, type StoredEntity } from "../model.ts";
import { readGraph } from "../rdf/parse.ts";
import { Vocabulary } from "../rdf/vocabulary.ts";
import type { Settings } from "../settings.ts";
import { exactKey, numericKey } from "../values/key.ts";
import { checkJournalFits } from "./creation.ts";
import { Journals } from "./journals.ts";
import { Problems } from "./problems.ts";
import type { Task } from "./task.ts";

export class Job implements Disposable {
  readonly tasks: Task[];
  readonly problems: Problems;
  /** For each entity that the journals supplied the id of, the names that it was created with. */
  readonly formerNames = new Map<string, string[]>();

  private constructor(
    readonly settings: Settings,
    readonly session: Session,
    readonly context: Context,
    readonly inventory: Inventory,
    readonly journals: Journals,
  ) {
    this.tasks = inventory.subjects;
    this.problems = new Problems(context, settings.ignoreUnknown ?? false);
  }

  /** Without `logsIn`, credentials are sent only if the wiki cannot be read otherwise. */
  static async open(inputs: string[], settings: Settings, logsIn: boolean): Promise<Job> {
    const graph = await readGraph([...new Set(inputs)]), session = new Session(settings);
    if (logsIn) await session.logIn();
    const site = await readSite(session), vocabulary = new Vocabulary(inputBase(site.conceptBase, settings.siteIri));
    const inventory = takeInventory(graph, vocabulary);
    const properties = await readEntities(session, inventory.properties, "datatype");
    const context: Context = {
      graph,
      vocabulary,
      site,
      datatypes: new Map([...properties].map(([id, { datatype }]) => [id, datatype!])),
      siteIds: await resolveSites(session, inventory.siteRoots, settings.site ?? []),
      ids: new Map(),
      newTypes: new Map(inventory.subjects.filter(({ isNew }) => isNew).map(({ iri, type }) => [iri, type])),
      rewrites: new Map(),
      isRead: new Uint8Array(graph.nodeCount),
    };
    const journals = new Journals(inputs, site.conceptBase, settings.journal);
    for (const journal of journals.all) await checkJournalFits(session, journal);
    return new Job(settings, session, context, inventory, journals);
  }

  /** Gives each task the id that its IRI, a mapping or a journal has for it. The journals must be settled. */
  assignIds(): void {
    const { graph, vocabulary, ids, rewrites } = this.context;
    for (const [node, target] of this.inventory.mappings) {
      const iri = graph.text(node), term = graph.text(target), id = vocabulary.entityId(term);
      const fail = (cause: string): UserError =>
        new UserError(`${graph.placeOf(node)}: ${vocabulary.show(iri)} ${cause}`);
      if (!id) {
        throw fail(`is mapped to ${vocabulary.show(term)}, which is no entity of this wiki. Give this wiki's mapping.`);
      }
      if ((ids.get(iri) ?? id) !== id) throw fail(`is mapped to both ${ids.get(iri)} and ${id}. Keep one.`);
      ids.set(iri, id);
    }
    for (const journal of this.journals.all) {
      for (const [key, title] of journal.rewrites) rewrites.set(key, title);
      for (const [iri, { id, names }] of journal.created) {
        if (this.formerNames.has(iri) && ids.get(iri) !== id) {
          throw new UserError(
            `${vocabulary.show(iri)} is ${id} in ${journal.path}, but ${ids.get(iri)} in the journal of another ` +
              "input. These are two jobs: load them apart.",
          );
        }
        if (ids.has(iri)) continue;
        ids.set(iri, id);
        this.formerNames.set(iri, names);
      }
    }
    for (const task of this.tasks) {
      task.id = (task.isNew ? undefined : vocabulary.entityId(task.iri)) ?? ids.get(task.iri);
    }
  }

  plan(task: Task, draft: Draft, stored: StoredEntity | undefined, findings: Findings): Edit {
    const redirectedFrom = stored?.id === task.id ? undefined : task.id;
    const key = this.settings.strictMatching ? exactKey : numericKey;
    if (redirectedFrom && draft.isReplacing) {
      findings.problem(
        task.node,
        `${task.id} redirects to ${stored?.id}, which loader:Replace would wipe. If you mean that, name it.`,
      );
    }
    return planEdit(stored ?? emptyEntity(), draft, { id: stored?.id, redirectedFrom, key, findings });
  }

  /** "Q41 <urn:x:mill>", "Q7", or "<urn:x:mill>" while it has no id. */
  nameOf({ iri, id }: Task): string {
    const { vocabulary } = this.context;
    return id && vocabulary.entityId(iri) === id ? id : `${id ?? ""} ${vocabulary.show(iri)}`.trimStart();
  }

  [Symbol.dispose](): void {
    this.journals[Symbol.dispose]();
  }
}

/** The base of the input's IRIs. A configuration made for one wiki must not put its ids to use on another. */
function inputBase(conceptBase: string, siteIri: string | undefined): string {
  const base = conceptBase.replace(/entity\/$/, "");
  if (siteIri === undefined) return base;
  if (siteKey(siteIri) === siteKey(base)) return siteIri.trim().replace(/\/?$/, "/");
  throw new UserError(
    `loader:siteIri is ${siteIri}, but the IRIs of the wiki at this endpoint start with ${base}. Check both settings.`,
  );
}

async function resolveSites(
  session: Session,
  roots: Set<string>,
  named: [string, string][],
): Promise<Map<string, string>> {
  if (roots.size === 0) return new Map();
  const known = await readSiteIds(session), given = new Map(named.map(([root, id]) => [siteKey(root), id]));
  const unknown = named.find(([, id]) => !known.has(id));
  if (unknown) {
    throw new UserError(`--site names ${unknown[1]}, but the wiki has no site of that id. Check its spelling.`);
  }
  const idOf = (root: string): string => given.get(siteKey(root)) ?? customarySiteId(root) ?? "";
  return new Map([...roots].filter((root) => known.has(idOf(root))).map((root) => [root, idOf(root)]));
}
