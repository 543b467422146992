/** The stand-in's pages and revisions. */
import { ApiError, invalid, type Json } from "./values.ts";

export interface Revision {
  revid: number;
  parentid: number;
  id: string;
  title: string;
  user: string;
  comment: string;
  timestamp: string;
  /** JSON text, so that an old revision cannot be changed by accident. */
  text: string;
}

export class Store {
  readonly revisions = new Map<number, Revision>();
  readonly newest = new Map<string, Revision>();
  readonly redirects = new Map<string, string>();
  readonly datatypes = new Map<string, string>();
  /** The entity that has each unique label, pair or sitelink. */
  readonly holders = new Map<string, string>();
  /** The entities that have, or once had, each label. */
  readonly labelled = new Map<string, Set<string>>();
  /** The recorded wiki had nine revisions of ordinary pages. */
  private lastRevision = 9;
  private lastIds = { item: 0, property: 0 };

  nextId(type: "item" | "property") {
    return (type === "item" ? "Q" : "P") + ++this.lastIds[type];
  }

  entity(id: string): Json {
    return JSON.parse(this.newest.get(id)?.text ?? "null") ?? undefined;
  }

  hasOtherEditor(since: Revision, user: string) {
    return this.revisions.values().some((later) =>
      later.id === since.id && later.revid > since.revid && later.user !== user
    );
  }

  checkUnique(entity: Json) {
    const key = uniqueKeys(entity).find((key) => (this.holders.get(key) ?? entity.id) !== entity.id);
    if (!key) return;
    if (key.startsWith("pair")) throw invalid("label-with-description-conflict");
    throw new ApiError("failed-save", ["wikibase-api-failed-save", `wikibase-validator-${key.split("|")[0]}-conflict`]);
  }

  save(entity: Json, user: string, comment: string) {
    const { id, type } = entity, parentid = this.newest.get(id)?.revid ?? 0;
    this.release(id);
    for (const key of uniqueKeys(entity)) this.holders.set(key, id);
    for (const { language, value } of Object.values<Json>(entity.labels)) {
      const key = `${type}|${language}|${value}`;
      this.labelled.set(key, (this.labelled.get(key) ?? new Set<string>()).add(id));
    }
    if (entity.datatype) this.datatypes.set(id, entity.datatype);
    const title = `${type === "item" ? "Item" : "Property"}:${id}`,
      timestamp = new Date().toISOString().replace(/\.\d+/, "");
    const revision = {
      revid: ++this.lastRevision,
      parentid,
      id,
      title,
      user,
      comment,
      timestamp,
      text: JSON.stringify(entity),
    };
    this.revisions.set(revision.revid, revision);
    this.newest.set(id, revision);
    return revision.revid;
  }

  redirect(from: string, to: string, user: string) {
    this.save(this.entity(from), user, "");
    this.release(from);
    this.redirects.set(from, to);
  }

  delete(id: string) {
    this.release(id);
    this.newest.delete(id);
    for (const [revid, revision] of this.revisions) if (revision.id === id) this.revisions.delete(revid);
  }

  private release(id: string) {
    if (this.newest.has(id)) { for (const key of uniqueKeys(this.entity(id))) this.holders.delete(key); }
  }
}

function uniqueKeys({ type, labels, descriptions, sitelinks = {} }: Json) {
  const terms = Object.values<Json>(labels).flatMap(({ language, value }) => {
    if (type === "property") return `label|${language}|${value}`;
    return descriptions[language] ? `pair|${language}|${value}|${descriptions[language].value}` : [];
  });
  return [...terms, ...Object.values<Json>(sitelinks).map(({ site, title }) => `sitelink|${site}|${title}`)];
}
