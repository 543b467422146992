/** Input for tests: awkward entities, realistic entities, and the many ways to write either as JSON. */
import * as fc from "fast-check";
import { ENTITY_URI, SCHOLARLY_CLASSES } from "./reference.ts";

const MAX_ID = 2147483647;
const RANKS = ["normal", "preferred", "deprecated"];
const BADGES = ["Q17437796", "Q17437798"];
const GREGORIAN = `${ENTITY_URI}Q1985727`;
const EARTH = `${ENTITY_URI}Q2`;
const LANGUAGES = `en mul de fr es nl it ru ja zh pt pl sv ar uk ca cs fi he hi ko el tr en-gb pt-br zh-hans sr-el
  be-tarask es-419 zh-min-nan`.split(/\s+/);
const SITES = LANGUAGES.map((code) => `${code === "mul" ? "commons" : code.replaceAll("-", "_")}wiki`);

// ---- Arbitraries: well-formed, but as awkward as the format allows ----

/** Picks among `[weight, arbitrary]` pairs. */
const weighted = (...choices) => fc.oneof(...choices.map(([weight, arbitrary]) => ({ weight, arbitrary })));
const listOf = (item, maxLength) => fc.array(item, { maxLength });
const OMITTED = Symbol("omitted");
const optional = (member) => weighted([3, fc.constant(OMITTED)], [1, fc.constant(null)], [12, member]);
const seldom = (member) => weighted([7, fc.constant(OMITTED)], [1, member]);

/** An object with its members in the order given, less those that came out as omitted. */
function object(members) {
  const names = Object.keys(members);
  return fc.tuple(...Object.values(members)).map((values) =>
    Object.fromEntries(names.map((name, i) => [name, values[i]]).filter(([, value]) => value !== OMITTED))
  );
}

/** A map, written now and then as `[]`. `align(value, key)` makes the value repeat its key, as real ones do. */
function mapOf(keys, values, maxLength, align) {
  // The tables take some columns from the key and some from the value; only a disagreement tells which was used.
  const agrees = weighted([9, fc.constant(true)], [1, fc.constant(false)]);
  const entries = fc.uniqueArray(fc.tuple(keys, values, agrees), { maxLength, selector: ([key]) => key });
  const map = entries.map((all) =>
    Object.fromEntries(all.map(([key, value, agrees]) => [key, agrees ? align(value, key) : value]))
  );
  return weighted([11, map], [1, fc.constant([])]);
}

const plainCharacter = fc.constantFrom(..."abcXYZ 019-");
const character = weighted(
  [8, plainCharacter],
  [3, fc.constantFrom(...`"\\/\b\f\n\r\t{}[],:u'`)],
  [1, fc.integer({ min: 0, max: 0x1f }).map((code) => String.fromCharCode(code))],
  // Both ends of each UTF-8 length, and characters that decoders treat specially.
  [2, fc.constantFrom(..."\x7f\x80\u07ff\u0800\u2028\ud7ff\ue000\ufeff\ufffd\uffff\u{10000}\u{10ffff}é語😀")],
  [1, fc.integer({ min: 0x80, max: 0x10ffff }).map((code) => String.fromCodePoint(code))],
  [1, fc.constantFrom("\ud800", "\udbff", "\udc00", "\udfff")],
);
const shortText = listOf(character, 12).map((characters) => characters.join(""));

/** Repeats a short piece, which is far cheaper to generate and shrink than a long string. */
function textOfLength(min, max) {
  const piece = fc.oneof(plainCharacter, shortText);
  return fc.tuple(piece, fc.integer({ min, max })).map(([piece, length]) => "".padEnd(length, piece || "x"));
}

/** Strings with escapes, control and astral characters and lone surrogates, from empty to over 64 kB. */
export const textArbitrary = weighted(
  [160, shortText],
  [20, textOfLength(13, 199)],
  [16, textOfLength(200, 260)],
  [3, textOfLength(261, 5_000)],
  [1, textOfLength(65_000, 70_000)],
);

const idNumber = weighted(
  // Half come from a handful, so that the entities of one list mention and repeat each other.
  [10, fc.constantFrom(1, 2, 10, 31, 100)],
  ...Array.from({ length: 10 }, (_, zeros) => [
    1,
    fc.integer({ min: 10 ** zeros, max: Math.min(10 ** (zeros + 1) - 1, MAX_ID) }),
  ]),
);
const idWith = (prefix) => idNumber.map((number) => prefix + number);

/** Item, property and MediaInfo ids of every length. */
export const idArbitrary = fc.oneof(idWith("Q"), idWith("P"), idWith("M"));

/** The usual values of a member, and sometimes any string, since none of them is a closed list. */
const usually = (...values) => weighted([9, fc.constantFrom(...values)], [1, textArbitrary]);
const randomCode = fc.stringMatching(/^[a-z][a-z0-9]{0,7}(-[a-z0-9]{1,8}){0,2}$/);
const language = weighted([6, fc.constantFrom("en", "mul")], [5, fc.constantFrom(...LANGUAGES)], [1, randomCode]);
const site = weighted([6, fc.constant("enwiki")], [5, fc.constantFrom(...SITES)], [1, randomCode]);
const integer = weighted([4, fc.integer({ min: 0, max: 14 })], [1, fc.integer()], [1, fc.maxSafeInteger()]);
const count = fc.oneof(fc.nat(3), fc.nat(), fc.maxSafeNat());
const hex = (length) =>
  fc.uint8Array({ minLength: length / 2, maxLength: length / 2 }).map((bytes) =>
    Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("")
  );
const hash = weighted([8, hex(40)], [1, hex(40).map((digits) => digits.toUpperCase())], [1, textArbitrary]);
const amount = weighted([9, fc.integer().map((n) => `${n < 0 ? "" : "+"}${n / 100}`)], [1, textArbitrary]);
const degrees = fc.oneof(
  fc.integer({ min: -180, max: 180 }),
  fc.integer({ min: -180e6, max: 180e6 }).map((millionths) => millionths / 1e6),
  // Adding 0 turns -0, which JSON.stringify cannot write, into 0.
  fc.double({ min: -360, max: 360, noNaN: true }).map((number) => number + 0),
);

function entityValue(type, prefix, numbers) {
  return fc.tuple(numbers, fc.nat(4)).map(([number, shape]) => ({
    "entity-type": type,
    "numeric-id": number,
    // Old dumps have no `id`.
    ...(shape === 4 && type !== "mediainfo" ? {} : { id: prefix + number }),
  }));
}

const scholarlyClass = entityValue("item", "Q", fc.constantFrom(...SCHOLARLY_CLASSES.map((id) => +id.slice(1))));
const VALUES = {
  "string": textArbitrary,
  "wikibase-entityid": weighted(
    [8, entityValue("item", "Q", idNumber)],
    [2, scholarlyClass],
    [2, entityValue("property", "P", idNumber)],
    [1, entityValue("lexeme", "L", idNumber)],
    [1, entityValue("mediainfo", "M", idNumber)],
    [1, idWith("L").map((id) => ({ "entity-type": "form", id: `${id}-F1` }))],
    [1, idWith("L").map((id) => ({ "entity-type": "sense", id: `${id}-S2` }))],
    [1, idWith("E").map((id) => ({ id, "entity-type": "entity-schema" }))],
  ),
  "monolingualtext": object({ text: textArbitrary, language }),
  "quantity": object({
    amount,
    unit: fc.oneof(
      usually("1", "http://example.org/entity/Q1", ENTITY_URI, `${ENTITY_URI}Q01`, `${ENTITY_URI}Q1x`),
      idArbitrary.map((id) => ENTITY_URI + id),
    ),
    upperBound: optional(amount),
    lowerBound: optional(amount),
  }),
  "time": object({
    time: usually("+2001-05-11T00:00:00Z", "-13798000000-00-00T00:00:00Z", "+00000001952-03-11T00:00:00Z"),
    timezone: integer,
    before: integer,
    after: integer,
    precision: integer,
    calendarmodel: usually(GREGORIAN, `${ENTITY_URI}Q1985786`),
  }),
  "globecoordinate": object({
    latitude: degrees,
    longitude: degrees,
    altitude: optional(fc.constant(null)),
    precision: optional(degrees),
    globe: optional(usually(EARTH, `${ENTITY_URI}Q405`)),
  }),
};

const typed = (type, value) => object({ value, type: fc.constant(type) });
const dataValue = fc.oneof(...Object.entries(VALUES).map(([type, value]) => typed(type, value)));

function snakOf(snaktype, property, datavalue) {
  const datatype = optional(usually("wikibase-item", "external-id", "string", "time", "not-invented-yet"));
  return object({ snaktype, property, hash: optional(hash), datavalue, datatype });
}

const snak = weighted(
  [16, snakOf(fc.constant("value"), idWith("P"), dataValue)],
  [3, snakOf(fc.constantFrom("somevalue", "novalue"), idWith("P"), fc.constant(OMITTED))],
);
const scholarlySnak = snakOf(fc.constant("value"), fc.constant("P31"), typed("wikibase-entityid", scholarlyClass));
const snakGroups = mapOf(
  idWith("P"),
  listOf(weighted([15, snak], [1, scholarlySnak]), 2),
  2,
  (snaks, property) => snaks.map((snak) => ({ ...snak, property })),
);
const propertyOrder = listOf(idWith("P"), 3);
const reference = object({ hash: optional(hash), snaks: optional(snakGroups), "snaks-order": optional(propertyOrder) });
const statementId = fc.tuple(idArbitrary, hex(32), fc.boolean(), fc.boolean()).map(([id, digits, lower, upper]) =>
  `${lower ? id.toLowerCase() : id}$${guidOf(upper ? digits.toUpperCase() : digits)}`
);

function statementOf(mainsnak) {
  return object({
    mainsnak,
    type: optional(usually("statement")),
    qualifiers: optional(snakGroups),
    "qualifiers-order": optional(propertyOrder),
    id: optional(weighted([9, statementId], [1, textArbitrary])),
    rank: optional(usually(...RANKS)),
    references: optional(listOf(reference, 2)),
  });
}

const ordinaryClaims = mapOf(
  idWith("P"),
  listOf(statementOf(snak), 3),
  3,
  (statements, property) => statements.map((each) => ({ ...each, mainsnak: { ...each.mainsnak, property } })),
);
const scholarlyClaims = fc.tuple(ordinaryClaims, statementOf(scholarlySnak), fc.constantFrom("P31", "P31", "P279"))
  .map(([claims, statement, key]) => ({ ...claims, [key]: [...claims[key] ?? [], statement] }));
const term = object({ language, value: textArbitrary });
const terms = mapOf(language, term, 4, (term, language) => ({ ...term, language }));
const aliases = mapOf(language, listOf(term, 3), 3, (terms, language) => terms.map((term) => ({ ...term, language })));
const sitelink = object({
  site,
  title: textArbitrary,
  badges: optional(listOf(usually(...BADGES), 3)),
  url: seldom(textArbitrary),
});
const sitelinks = mapOf(site, sitelink, 3, (link, site) => ({ ...link, site }))
  .filter((links) => new Set(Object.values(links).map(({ site }) => site)).size === Object.keys(links).length);

function entityOf(type, prefix, statementsMember) {
  return object({
    type: fc.constant(type),
    ...(type === "property" ? { datatype: optional(usually("wikibase-item", "external-id")) } : {}),
    id: idWith(prefix),
    labels: optional(terms),
    descriptions: optional(terms),
    aliases: optional(aliases),
    [statementsMember]: optional(weighted([3, ordinaryClaims], [1, scholarlyClaims])),
    sitelinks: optional(sitelinks),
    pageid: optional(count),
    ns: optional(fc.constantFrom(0, 6, 120)),
    title: optional(fc.oneof(idArbitrary, textArbitrary)),
    lastrevid: optional(count),
    modified: optional(usually("2026-09-28T12:00:00Z")),
    redirects: seldom(object({ from: idWith(prefix), to: idWith(prefix) })),
  });
}

/** An item, property or MediaInfo entity with no member that the tables cannot hold. A few are misfiled. */
export const entityArbitrary = weighted(
  [6, entityOf("item", "Q", "claims")],
  [2, entityOf("property", "P", "claims")],
  [1, entityOf("mediainfo", "M", "statements")],
);

/** The input of a small build. Ids may repeat. */
export const entitiesArbitrary = fc.array(entityArbitrary, { minLength: 1, maxLength: 20, size: "max" });

// ---- Realistic entities, in bulk ----

const WORDS = [
  ..."river north church station gene survey of the valley école Straße река 東京 نهر 𠮷".split(" "),
  'the "old"',
  "and/or",
];

/** Small entities shaped like the dump's, with unique ids in numeric order, that mention one another. */
export function generateEntities(count, seed = 1) {
  const random = seededRandom(seed);
  // Ids grow in step with their size, so that they differ in length and byte order is not numeric order.
  let last = 0;
  const ids = Array.from({ length: count }, (_, i) => {
    last += 1 + random.below(Math.min(last >> 3, 1e9 / count));
    return `${i % 10 === 1 ? "P" : "Q"}${last}`;
  });
  const items = ids.filter((id) => id[0] === "Q");
  const properties = ["P31", ...ids.filter((id) => id[0] === "P")];
  return ids.map((id) => realisticEntity(id, { random, items, properties }));
}

function realisticEntity(id, world) {
  const { random } = world;
  const isItem = id[0] === "Q";
  const term = (language) => ({ language, value: phrase(random) });
  const link = (site) => ({ site, title: phrase(random), badges: random.chance(0.1) ? [random.pick(BADGES)] : [] });
  const statement = (snak) => realisticStatement(id, snak, world);
  const claims = random.map(world.properties, 4, (property) => {
    return random.several(2, () => statement(realisticSnak(property, world)));
  });
  if (isItem && random.chance(0.3)) {
    claims.P31 = [statement(valueSnak("P31", itemValue(random.pick(SCHOLARLY_CLASSES))))];
  }
  return {
    type: isItem ? "item" : "property",
    ...(isItem ? {} : { datatype: "wikibase-item" }),
    id,
    labels: { ...(random.chance(0.8) ? { en: term("en") } : {}), ...random.map(LANGUAGES, 4, term) },
    descriptions: random.map(LANGUAGES.filter((language) => language !== "mul"), 3, term),
    aliases: random.map(LANGUAGES, 2, (language) => random.several(3, () => term(language))),
    claims,
    ...(isItem ? { sitelinks: random.map(SITES, 3, link) } : {}),
    pageid: 1 + random.below(1e8),
    ns: isItem ? 0 : 120,
    title: isItem ? id : `Property:${id}`,
    lastrevid: 1 + random.below(2.5e9),
    modified: `${date(random)}T12:00:00Z`,
  };
}

function realisticStatement(subject, mainsnak, world) {
  const { random } = world;
  const groups = () => {
    const properties = random.several(2, () => random.pick(world.properties));
    return Object.fromEntries(properties.map((each) => [each, [realisticSnak(each, world, { hash: random.hex(40) })]]));
  };
  const qualifiers = random.chance(0.2) && groups();
  const snaks = random.chance(0.3) && groups();
  return {
    mainsnak,
    type: "statement",
    ...(qualifiers ? { qualifiers, "qualifiers-order": Object.keys(qualifiers) } : {}),
    id: `${subject}$${guidOf(random.hex(32).toUpperCase())}`,
    rank: random.chance(0.9) ? "normal" : random.pick(RANKS),
    ...(snaks ? { references: [{ hash: random.hex(40), snaks, "snaks-order": Object.keys(snaks) }] } : {}),
  };
}

function realisticSnak(property, world, extra = {}) {
  const { random } = world;
  if (random.chance(0.95)) return valueSnak(property, random.pick(REALISTIC_VALUES)(world), extra);
  return { snaktype: random.pick(["somevalue", "novalue"]), property, ...extra, datatype: "wikibase-item" };
}

function valueSnak(property, [datatype, type, value], extra = {}) {
  return { snaktype: "value", property, ...extra, datavalue: { value, type }, datatype };
}

function itemValue(id) {
  return ["wikibase-item", "wikibase-entityid", { "entity-type": "item", "numeric-id": Number(id.slice(1)), id }];
}

/** Each gives a datatype, a value type and a value. */
const REALISTIC_VALUES = [
  ({ random, items }) => itemValue(random.pick(items)),
  // Real values favour a few popular items.
  ({ random, items }) => itemValue(random.pick(items.slice(0, 10))),
  ({ random }) => ["external-id", "string", random.hex(8)],
  ({ random }) => ["monolingualtext", "monolingualtext", { text: phrase(random), language: random.pick(LANGUAGES) }],
  ({ random, items }) => ["quantity", "quantity", {
    amount: `+${random.below(1000)}`,
    unit: random.chance(0.3) ? "1" : ENTITY_URI + random.pick(items),
    ...(random.chance(0.3) ? { upperBound: "+1000", lowerBound: "+0" } : {}),
  }],
  ({ random }) => ["time", "time", {
    time: `+${date(random)}T00:00:00Z`,
    timezone: 0,
    before: 0,
    after: 0,
    precision: 9 + random.below(3),
    calendarmodel: GREGORIAN,
  }],
  ({ random }) => ["globe-coordinate", "globecoordinate", {
    latitude: (random.below(180e4) - 90e4) / 1e4,
    longitude: (random.below(360e4) - 180e4) / 1e4,
    altitude: null,
    precision: random.pick([1, 0.0001, 1 / 3600, null]),
    globe: EARTH,
  }],
];

function phrase(random) {
  return random.several(4, () => random.pick(WORDS)).join(" ");
}

function date(random) {
  return `${2013 + random.below(13)}-0${1 + random.below(9)}-${10 + random.below(19)}`;
}

function guidOf(digits) {
  return digits.replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

// ---- JSON text ----

/** The text of a dump: one entity a line between brackets, with `/` and everything beyond ASCII escaped. */
export function dumpText(entities) {
  const escape = (unit) => unit === "/" ? "\\/" : `\\u${hexOfUnit(unit)}`;
  const lines = entities.map((entity) => JSON.stringify(entity).replace(/[/\u0080-\uffff]/g, escape));
  return lines.length === 0 ? "[\n]\n" : `[\n${lines.join(",\n")}\n]\n`;
}

/** Members that hold a map, whose order reaches the tables. */
const MAPS = new Set("entities labels descriptions aliases sitelinks claims statements qualifiers snaks".split(" "));

/**
 * JSON text that parses to `value`, in a spelling chosen by `seed`: white space, escapes, numbers and the order of
 * fixed members all vary. With `newlines: false` it stays on one line.
 */
export function spell(value, seed, { newlines = true } = {}) {
  const random = seededRandom(seed);
  // Each liberty has its own rate, so some texts leave the dump's spelling in one way only, or only here and there.
  const [spacing, escaping, respelling, shuffling] = Array.from({ length: 4 }, () => random.pick([0, 0.02, 0.3, 1]));
  const blanks = newlines ? [" ", "\t", "\n", "\r\n", "\r"] : [" ", "\t"];
  const space = () => random.chance(spacing) ? random.several(3, () => random.pick(blanks)).join("") : "";
  const padded = (text) => space() + text + space();

  function string(text) {
    const spelled = Array.from(text, (character) => {
      if (!random.chance(escaping)) return JSON.stringify(character).slice(1, -1);
      if (character === "/" && random.chance(0.7)) return "\\/";
      const units = character.split("").map(hexOfUnit);
      return units.map((digits) => `\\u${random.chance(0.5) ? digits : digits.toUpperCase()}`).join("");
    });
    return `"${spelled.join("")}"`;
  }

  function write(value, isMap = false) {
    if (typeof value === "string") return string(value);
    if (typeof value === "number" && random.chance(respelling)) return random.pick(numberSpellings(value));
    if (typeof value !== "object" || value === null) return JSON.stringify(value);
    if (Array.isArray(value)) return `[${value.map((item) => padded(write(item))).join(",") || space()}]`;
    const keys = Object.keys(value).filter((key) => value[key] !== undefined);
    const members = (!isMap && random.chance(shuffling) ? random.shuffled(keys) : keys)
      .map((key) => `${padded(string(key))}:${padded(write(value[key], !isMap && MAPS.has(key)))}`);
    return `{${members.join(",") || space()}}`;
  }

  return padded(write(value));
}

/** Other ways to write exactly the same decimal. */
function numberSpellings(number) {
  const [mantissa, exponent] = number.toExponential().split("e");
  const [whole, fraction = ""] = mantissa.split(".");
  const spellings = [
    `${mantissa}e${Number(exponent)}`,
    `${mantissa}E${exponent}`,
    `${whole}.${fraction}0e${exponent[0]}0${exponent.slice(1)}`,
    `${whole}${fraction}e${Number(exponent) - fraction.length}`,
  ];
  const usual = String(number);
  return usual.includes("e") ? spellings : [...spellings, usual.includes(".") ? `${usual}000` : `${usual}.0`];
}

function hexOfUnit(unit) {
  return unit.charCodeAt(0).toString(16).padStart(4, "0");
}

// ---- Seeded choices ----

/** A counter passed through an integer hash: the same everywhere, and unrelated for neighbouring seeds. */
function seededRandom(seed) {
  const mix = (bits) => {
    bits = Math.imul(bits ^ bits >>> 16, 0x85ebca6b);
    bits = Math.imul(bits ^ bits >>> 13, 0xc2b2ae35);
    return (bits ^ bits >>> 16) >>> 0;
  };
  let counter = mix(seed);
  const fraction = () => mix(counter = counter + 0x9e3779b9 | 0) / 2 ** 32;
  const below = (limit) => Math.floor(fraction() * limit);
  const pick = (choices) => choices[below(choices.length)];
  return {
    below,
    pick,
    chance: (probability) => fraction() < probability,
    /** From one to `most` results of `make`. */
    several: (most, make) => Array.from({ length: 1 + below(most) }, () => make()),
    /** A map of none to `most` of the keys. */
    map: (keys, most, make) =>
      Object.fromEntries(Array.from({ length: below(most + 1) }, () => pick(keys)).map((key) => [key, make(key)])),
    /** The length is a multiple of 8. */
    hex: (length) => Array.from({ length: length / 8 }, () => below(2 ** 32).toString(16).padStart(8, "0")).join(""),
    shuffled: (items) => items.map((item) => [fraction(), item]).sort(([a], [b]) => a - b).map(([, item]) => item),
  };
}
