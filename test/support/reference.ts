/**
 * What a build must hold, worked out the slow and plain way from parsed JSON. It shares nothing with `src/`, not even
 * the list of scholarly classes, so that a mistake there cannot hide here.
 */
import { Buffer } from "node:buffer";

export const ENTITY_URI = "http://www.wikidata.org/entity/";

export const SCHOLARLY_CLASSES = `
  Q187685 Q193842 Q580922 Q591041 Q637866 Q798134 Q815382 Q871232 Q1266946 Q1348305 Q1385450 Q1402850 Q1907875
  Q2782326 Q3099732 Q5246046 Q7316896 Q10885494 Q13442814 Q15706459 Q15781350 Q18918145 Q21481766 Q23927052
  Q30749496 Q45182324 Q51282711 Q51282918 Q51283092 Q54670950 Q56478376 Q58632367 Q58897583 Q58898636 Q58900768
  Q58901591 Q59387148 Q92998777 Q111475835 Q111475860 Q114613919 Q130709863 Q132115645
`.trim().split(/\s+/);

const ID_PREFIXES = { item: "Q", property: "P", lexeme: "L" };

/**
 * Maps each folder of a build, such as `wikidata-labels/en`, to its rows. Fields are in their stored order.
 * An entity that is not inside gives no rows of its own, but still names the values of others.
 */
export function referenceTables(entities, isInside = (_entity, _set) => true) {
  const tables = new Map();
  const add = (folder, row) => {
    if (!tables.has(folder)) tables.set(folder, []);
    tables.get(folder).push(row);
  };

  const kept = latestRevisions(entities);
  const mentions = { "wikidata": new Map(), "wikidata-scholar": new Map() };
  for (const entity of [...kept.values()].sort((a, b) => compareBytes(a.id, b.id))) {
    const claims = claimRows(entity);
    const set = claims.some(isScholarlyClaim) ? "wikidata-scholar" : "wikidata";
    if (!isInside(entity, set)) continue;
    add(`${set}-entities/all`, entityRow(entity));
    for (const row of claims) add(`${set}-claims/all`, row);
    for (const row of termRows(entity, "labels")) add(`${set}-labels/${row.language}`, row);
    for (const row of termRows(entity, "descriptions")) add(`${set}-descriptions/${row.language}`, row);
    for (const row of aliasRows(entity)) add(`${set}-aliases/${row.language}`, row);
    for (const row of linkRows(entity)) add(`${set}-links/${row.site}`, row);
    for (const mention of claims.flatMap(snaksOf).flatMap(mentionsOf)) {
      mentions[set].set(`${mention.field} ${mention.ref}`, mention);
    }
  }

  for (const [set, distinct] of Object.entries(mentions)) {
    const sorted = [...distinct.values()].sort((a, b) => compareBytes(a.ref, b.ref) || compareBytes(a.field, b.field));
    for (const { field, ref, id } of sorted.filter(({ id }) => kept.has(id))) {
      for (const { language, value } of termRows(kept.get(id), "labels")) {
        add(`${set}-claims_labels/${language}`, { field, ref, language, label: value });
      }
    }
  }
  return new Map([...tables].sort(([a], [b]) => compareBytes(a, b)));
}

/**
 * The entities in a file's text, lexemes included. Every framing is a series of outermost objects with brackets,
 * commas or white space around them, so counting braces finds them all.
 */
export function entitiesOf(text) {
  const outermost = [];
  let depth = 0, start = 0;
  for (const { 0: token, index } of text.matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"|[{}]/g)) {
    if (token === "{" && depth++ === 0) start = index;
    if (token === "}" && --depth === 0) outermost.push(JSON.parse(text.slice(start, index + 1)));
  }
  return outermost
    .flatMap((object) => object.entities ? Object.values(object.entities) : [object])
    .filter((entity) => !("missing" in entity));
}

/** One entity to an id: the highest revision, and the later of equals. No `lastrevid` ranks below every revision. */
export function latestRevisions(entities) {
  const revision = (entity) => entity.lastrevid ?? -Infinity;
  const kept = new Map();
  for (const entity of entities) {
    const earlier = kept.get(entity.id);
    if (!earlier || revision(entity) >= revision(earlier)) kept.set(entity.id, entity);
  }
  return kept;
}

function isScholarlyClaim(row) {
  return row.property === "P31" && row.snaktype === "value" && SCHOLARLY_CLASSES.includes(row.datavalue?.id);
}

function entityRow(entity) {
  return {
    id: entity.id,
    type: string(entity.type),
    datatype: string(entity.datatype),
    ns: entity.ns ?? null,
    title: string(entity.title),
    pageid: entity.pageid ?? null,
    lastrevid: entity.lastrevid ?? null,
    modified: string(entity.modified),
  };
}

function termRows(entity, member) {
  return entries(entity[member]).map(([language, term]) => ({ id: entity.id, language, value: string(term.value) }));
}

function aliasRows(entity) {
  return entries(entity.aliases).flatMap(([language, terms]) =>
    orOneBlank(terms).map((term) => ({ id: entity.id, language, value: string(term.value) }))
  );
}

function linkRows(entity) {
  return entries(entity.sitelinks).map(([, link]) => ({
    id: entity.id,
    site: link.site,
    title: string(link.title),
    badges: list(link.badges, string),
  }));
}

function claimRows(entity) {
  const statements = entries(entity.claims ?? entity.statements).flatMap(([, group]) => orOneBlank(group));
  return statements.map((statement) => ({
    id: entity.id,
    ...snakFields(statement.mainsnak ?? {}),
    statement_type: string(statement.type),
    statement_id: string(statement.id),
    rank: string(statement.rank),
    references: list(statement.references, (reference) => ({
      hash: string(reference.hash),
      snaks: snakGroups(reference.snaks),
      "snaks-order": list(reference["snaks-order"], string),
    })),
    qualifiers: snakGroups(statement.qualifiers),
    "qualifiers-order": list(statement["qualifiers-order"], string),
  }));
}

function snakGroups(map) {
  return list(entries(map), ([key, snaks]) => ({ key, value: list(snaks, snakFields) }));
}

function snakFields(snak) {
  return {
    snaktype: string(snak.snaktype),
    property: string(snak.property),
    hash: string(snak.hash),
    datavalue: snak.datavalue ? dataValueFields(snak.datavalue) : null,
    datavalue_type: string(snak.datavalue?.type),
    datatype: string(snak.datatype),
  };
}

export function dataValueFields({ type, value }) {
  const members = type === "string" ? {} : value;
  return {
    id: string(members.id) ?? derivedId(members),
    datavalue__string: type === "string" ? string(value) : null,
    precision: ifPresent(members.precision, (precision) => ({
      precision__integer: type === "time" ? precision : null,
      precision__number: type === "time" ? null : precision,
    })),
    text: string(members.text),
    language: string(members.language),
    amount: string(members.amount),
    unit: string(members.unit),
    upperBound: string(members.upperBound),
    lowerBound: string(members.lowerBound),
    time: string(members.time),
    timezone: members.timezone ?? null,
    before: members.before ?? null,
    after: members.after ?? null,
    calendarmodel: string(members.calendarmodel),
    latitude: ifPresent(members.latitude, (degrees) => ({ latitude__number: degrees, latitude__integer: null })),
    longitude: ifPresent(members.longitude, (degrees) => ({ longitude__number: degrees, longitude__integer: null })),
    altitude: null,
    globe: string(members.globe),
    "entity-type": string(members["entity-type"]),
    "numeric-id": members["numeric-id"] ?? null,
  };
}

/** Old dumps name an entity by its type and number alone. */
function derivedId(value) {
  const prefix = ID_PREFIXES[value["entity-type"]];
  return prefix ? ifPresent(value["numeric-id"], (number) => prefix + number) : null;
}

/** The main snak, qualifiers and reference snaks of a row of `claims`. */
function snaksOf(row) {
  const groups = [row.qualifiers, ...(row.references ?? []).map((reference) => reference.snaks)];
  return [row, ...groups.flatMap((group) => group ?? []).flatMap(({ value }) => value ?? [])];
}

/** What a snak asks of `claims_labels`; `id` is the entity whose labels answer. */
function mentionsOf({ property, datavalue }) {
  const { id, unit } = datavalue ?? {};
  const mentions = [];
  if (property) mentions.push({ field: "property-labels", ref: property, id: property });
  if (id) mentions.push({ field: "labels", ref: id, id });
  if (unit?.startsWith(ENTITY_URI)) {
    mentions.push({ field: "unit-labels", ref: unit, id: unit.slice(ENTITY_URI.length) });
  }
  return mentions;
}

function ifPresent(value, convert) {
  return value === undefined || value === null ? null : convert(value);
}

function string(value) {
  return ifPresent(value, (text) => text.toWellFormed());
}

/** An empty list is stored as null. */
function list(items, convert) {
  return items?.length ? items.map((item) => convert(item)) : null;
}

/** Also right for `[]`, which is how Wikibase writes an empty map. */
function entries(map) {
  return Object.entries(map ?? {});
}

/** An empty list of aliases or statements still gives one row, of nulls. */
function orOneBlank(items) {
  return items?.length ? items : [{}];
}

export function compareBytes(a, b) {
  return Buffer.compare(Buffer.from(a), Buffer.from(b));
}
