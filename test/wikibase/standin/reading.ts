/** The stand-in's answers to requests that change nothing. */
import type { Revision, Store } from "./store.ts";
import { ApiError, type Json } from "./values.ts";

export type Params = Record<string, string | undefined>;

const PARTS = ["labels", "descriptions", "aliases", "claims", "sitelinks"];

export function withUrls({ sitelinks, ...entity }: Json) {
  for (const link of Object.values<Json>(sitelinks ?? {})) {
    const path = encodeURIComponent(link.title.replaceAll(" ", "_")).replaceAll("%2F", "/");
    link.url = `https://en.wikipedia.example/wiki/${path}`;
  }
  return sitelinks ? { ...entity, sitelinks } : entity;
}

export function getEntities(store: Store, params: Params, limit: number) {
  const { ids, sites, titles, props = ["info", "datatype", ...PARTS].join("|") } = params;
  const names = (ids?.toUpperCase() ?? titles!).split("|"), wanted = props.split("|"), entities: Json = {};
  if (names.length > limit) throw new ApiError("toomanyvalues");
  let unlinked = 0;
  for (const name of names) {
    const asked = ids ? name : store.holders.get(`sitelink|${sites}|${name}`);
    if (!asked) {
      entities[--unlinked] = { site: sites, title: name, missing: "" };
      continue;
    }
    if (!/^[QP][1-9]\d*$/.test(asked)) throw new ApiError("no-such-entity", ["wikibase-api-no-such-entity"]);
    const to = store.redirects.get(asked), revision = store.newest.get(to ?? asked);
    if (!revision || to && params.redirects === "no") {
      entities[asked] = { id: asked, missing: "" };
      continue;
    }
    const entity = wanted.includes("sitelinks/urls") ? withUrls(JSON.parse(revision.text)) : JSON.parse(revision.text);
    for (const part of [...PARTS, "datatype"]) if (!wanted.some((prop) => prop.startsWith(part))) delete entity[part];
    const info = wanted.includes("info") && { title: revision.title, lastrevid: revision.revid };
    entities[asked] = { ...info, ...to && { redirects: { from: asked, to } }, ...entity };
  }
  return { entities, success: 1 };
}

/** Finds whole labels only, where a real wiki finds their beginnings too. */
export function searchEntities(store: Store, { type, language, search: text }: Params) {
  const ids = [...store.labelled.get(`${type}|${language}|${text}`) ?? []]
    .filter((id) => store.entity(id)?.labels[language!]?.value === text);
  return { search: ids.slice(0, 50).map((id) => ({ id, match: { type: "label", language, text } })), success: 1 };
}

export function contributions(store: Store, { ucuser, ucshow, uclimit = "10", ucend = "", uccontinue }: Params) {
  const limit = uclimit === "max" ? 500 : Number(uclimit), start = Number(uccontinue?.split("|")[1] ?? Infinity);
  const found = [...store.revisions.values()].reverse().filter(({ user, parentid, revid, timestamp }) =>
    user === ucuser && (ucshow !== "new" || parentid === 0) && revid <= start && timestamp >= ucend
  );
  const usercontribs = found.slice(0, limit).map(({ id: _id, text: _text, ...shown }) => shown), next = found[limit];
  const more = next &&
    { continue: { uccontinue: `${next.timestamp.replace(/\D/g, "")}|${next.revid}`, continue: "-||" } };
  return { ...more, query: { usercontribs } };
}

export function revisions(store: Store, { revids, titles, rvlimit }: Params) {
  const found = revids
    ? revids.split("|").flatMap((revid) => store.revisions.get(Number(revid)) ?? [])
    : [...store.revisions.values()].filter(({ title }) => title === titles).slice(0, Number(rvlimit));
  const shown = ({ revid, parentid, user, comment }: Revision) => ({ revid, parentid, user, comment });
  const pages = [...Map.groupBy(found, ({ title }) => title)]
    .map(([title, list]) => [list[0].revid, { title, revisions: list.map(shown) }]);
  return { query: pages.length > 0 ? { pages: Object.fromEntries(pages) } : {} };
}
