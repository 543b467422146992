import { UserError } from "../../work/errors.ts";
import type { EntityType, StoredEntity } from "../model.ts";
import { type EntityJson, fromJson } from "./json.ts";
import { Refusal } from "./refusal.ts";
import type { Session } from "./session.ts";

/** More whole entities than this would often pass the wiki's limit on the size of an answer. */
export const ENTITIES_AT_ONCE = 50;

type Entities = { entities?: Record<string, EntityJson | undefined> };

export function* batches<Member>(members: Member[], size: number): Generator<Member[]> {
  for (let start = 0; start < members.length; start += size) yield members.slice(start, start + size);
}

/** The entities that exist, by the id asked for. `props` narrows them to some of their parts. */
export async function readEntities(
  session: Session,
  ids: Iterable<string>,
  props?: string,
): Promise<Map<string, StoredEntity>> {
  const found = new Map<string, StoredEntity>();
  async function read(batch: string[]): Promise<void> {
    const { entities = {}, warnings } = await session.read<Entities>({
      action: "wbgetentities",
      ids: batch.join("|"),
      props,
    });
    // An answer that is too large is cut short, even in the middle of an entity, with no more than a warning.
    if (warnings?.result || batch.some((id) => !entities[id])) {
      if (batch.length === 1) {
        throw new UserError(`The wiki does not send ${batch[0]} whole. Leave it out of the input.`);
      }
      for (const half of batches(batch, Math.ceil(batch.length / 2))) await read(half);
      return;
    }
    for (const id of batch) if (!("missing" in entities[id]!)) found.set(id, fromJson(entities[id]!));
  }
  for (const batch of batches([...new Set(ids)], props ? session.batchLimit : ENTITIES_AT_ONCE)) await read(batch);
  return found;
}

/** The ids of entities that may have this label. A wiki whose search is out of order has none to offer. */
export async function searchLabel(
  session: Session,
  type: EntityType,
  language: string,
  label: string,
): Promise<string[]> {
  try {
    const { search = [] } = await session.read<{ search?: { id: string; match?: { text: string } }[] }>(
      { action: "wbsearchentities", search: label, language, strictlanguage: 1, type, limit: "max" },
    );
    return search.filter(({ match }) => match?.text.toLowerCase() === label.toLowerCase()).map(({ id }) => id);
  } catch (error) {
    if (!(error instanceof Refusal) || error.remedy !== "skip") throw error;
    console.error(`warning: cannot search for a duplicate label. ${error.message}`);
    return [];
  }
}

/** The items that link to these pages of a site, by title. */
export async function readLinkHolders(session: Session, site: string, titles: string[]): Promise<Map<string, string>> {
  const holders = new Map<string, string>();
  for (const batch of batches(titles, session.batchLimit)) {
    const { entities = {} } = await session.read<Entities>(
      { action: "wbgetentities", sites: site, titles: batch.join("|"), props: "sitelinks", sitefilter: site },
    );
    for (const entity of Object.values(entities)) {
      const link = entity?.sitelinks?.[site];
      if (link) holders.set(link.title, entity.id);
    }
  }
  return holders;
}
