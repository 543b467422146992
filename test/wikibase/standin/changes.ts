/** How the stand-in applies the `data` of an edit, and patches an edit of an old revision into the newest. */
import { checkSnak, invalid, type Json, lookUpPage, refuse, type Surroundings, TERM_LANGUAGES } from "./values.ts";

const BADGES = ["Q3"];
const MAPS = ["labels", "descriptions", "aliases", "sitelinks"];

export function blank(type: string, id: string, datatype?: string): Json {
  const parts = { labels: {}, descriptions: {}, aliases: {}, claims: {} };
  return type === "item" ? { type, id, ...parts, sitelinks: {} } : { type, datatype, id, ...parts };
}

export function applyData(entity: Json, data: Json, wiki: Surroundings) {
  for (const part of ["labels", "descriptions"]) {
    for (const [language, term] of Object.entries<Json>(data[part] ?? {})) {
      const value = checkTerm(language, term, part.slice(0, -1));
      if ("remove" in term || value === "") delete entity[part][language];
      else entity[part][language] = { language, value };
    }
  }
  for (const [language, terms] of Object.entries<Json[]>(data.aliases ?? {})) {
    const isList = terms.every((term) => !("add" in term || "remove" in term));
    const values = new Set<string>(isList ? [] : entity.aliases[language]?.map(({ value }: Json) => value));
    for (const term of terms) values["remove" in term ? "delete" : "add"](checkTerm(language, term, "alias"));
    if (values.size === 0) delete entity.aliases[language];
    else entity.aliases[language] = [...values].map((value) => ({ language, value }));
  }
  for (const link of Object.values(data.sitelinks ?? {})) applySitelink(entity, link);
  const statements = statementsOf(entity);
  for (const statement of Object.values(data.claims ?? []).flat()) {
    applyStatement(entity.id, statements, statement, wiki);
  }
  setStatements(entity, statements);
  for (const [language, { value }] of Object.entries<Json>(entity.labels)) {
    if (entity.descriptions[language]?.value === value) throw invalid("label-equals-description");
  }
}

/**
 * Changes `newest` as `edited` changed `base`, and counts the changes that conflict and are left out. A statement that
 * both changed is no conflict: it is overwritten, as on a real wiki.
 */
export function patch(base: Json, edited: Json, newest: Json) {
  let conflicts = 0;
  for (const part of MAPS) {
    for (const key of Object.keys({ ...base[part], ...edited[part] })) {
      if (isSame(base[part][key], edited[part][key])) continue;
      if (isSame(base[part][key], newest[part][key])) newest[part][key] = edited[part][key];
      else conflicts++;
    }
  }
  const [old, ours, theirs] = [base, edited, newest].map(statementsOf);
  for (const id of new Set([...old.keys(), ...ours.keys()])) {
    if (isSame(old.get(id), ours.get(id))) continue;
    if (old.has(id) !== theirs.has(id)) conflicts++;
    else if (ours.has(id)) theirs.set(id, ours.get(id));
    else theirs.delete(id);
  }
  setStatements(newest, theirs);
  return conflicts;
}

/** Reordering the qualifiers of one property is no change. */
export function isSame(one: Json, other: Json) {
  const unordered = (key: string, value: Json) =>
    key === "qualifiers"
      ? Object.values<Json[]>(value).map((snaks) => snaks.map((snak) => JSON.stringify(snak)).sort())
      : value;
  return JSON.stringify(one, unordered) === JSON.stringify(other, unordered);
}

function statementsOf(entity: Json) {
  return new Map<string, Json>(
    Object.values<Json[]>(entity.claims).flat().map((statement) => [statement.id, statement]),
  );
}

function setStatements(entity: Json, statements: Map<string, Json>) {
  entity.claims = { ...Object.groupBy(statements.values(), ({ mainsnak }) => mainsnak.property) };
}

function checkTerm(language: string, term: Json, what: string) {
  if (term.language !== language) throw refuse("inconsistent-language");
  if (!TERM_LANGUAGES.includes(language)) throw refuse("not-recognized-language");
  const value = (term.value ?? "").replace(/\p{Cc}+/gu, " ").trim().normalize("NFC");
  if ([...value].length > 250) throw invalid(`${what}-too-long`);
  return value;
}

function applySitelink(entity: Json, link: Json) {
  const { site, badges = entity.sitelinks[site]?.badges ?? [] } = link;
  if (site !== "enwiki") throw refuse("not-recognized-site");
  if ("remove" in link) return void delete entity.sitelinks[site];
  if (badges.some((badge: string) => !BADGES.includes(badge))) throw refuse("not-badge");
  const title = lookUpPage(link.title);
  if (!title) throw refuse("no-external-page");
  entity.sitelinks[site] = { site, title, badges };
}

function applyStatement(owner: string, statements: Map<string, Json>, given: Json, wiki: Surroundings) {
  const { id = `${owner}$${crypto.randomUUID().toUpperCase()}`, rank = "normal" } = given, stored = statements.get(id);
  if ("remove" in given) {
    if (!statements.delete(id)) throw refuse("modification-failed");
    return;
  }
  if (!given.type || !given.mainsnak) throw refuse("invalid-claim");
  const isValidId = new RegExp(`^${owner}\\$[\\da-f]{8}(-[\\da-f]{4}){3}-[\\da-f]{12}$`, "i").test(id);
  if (!isValidId || stored && stored.mainsnak.property !== given.mainsnak.property) throw refuse("modification-failed");

  const group = (snaks: Json = {}) => {
    const checked = Object.values(snaks).flat().map((snak) => checkSnak(snak, wiki));
    const distinct = new Map(checked.map((snak) => [JSON.stringify(snak), snak]));
    return { ...Object.groupBy(distinct.values(), ({ property }) => property) };
  };
  const statement: Json = { mainsnak: checkSnak(given.mainsnak, wiki), type: "statement" },
    qualifiers = group(given.qualifiers);
  if (Object.keys(qualifiers).length > 0) {
    Object.assign(statement, { qualifiers, "qualifiers-order": Object.keys(qualifiers) });
  }
  Object.assign(statement, { id, rank });
  const references = (given.references ?? []).map(({ snaks }: Json) => group(snaks))
    .map((snaks: Json) => ({ snaks, "snaks-order": Object.keys(snaks) }))
    .filter((reference: Json) => reference["snaks-order"].length > 0);
  if (references.length > 0) statement.references = references;
  statements.set(id, statement);
}
