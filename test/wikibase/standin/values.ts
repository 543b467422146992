/** What the stand-in accepts, refuses and rewrites in a snak. It shares no code with the loader. */
// deno-lint-ignore no-explicit-any
export type Json = any;

export class ApiError extends Error {
  constructor(readonly code: string, readonly names: string[] = [], readonly extra: Json = {}) {
    super(`The stand-in refuses with ${code}.`);
  }
}

export const refuse = (code: string) => new ApiError(code, [`wikibase-api-${code}`]);
export const invalid = (rule: string) => new ApiError("modification-failed", [`wikibase-validator-${rule}`]);

export const VALUE_TYPES: Record<string, string> = {
  "commonsMedia": "string",
  "geo-shape": "string",
  "tabular-data": "string",
  "entity-schema": "string",
  "url": "string",
  "external-id": "string",
  "wikibase-item": "wikibase-entityid",
  "wikibase-property": "wikibase-entityid",
  "globe-coordinate": "globecoordinate",
  "monolingualtext": "monolingualtext",
  "quantity": "quantity",
  "string": "string",
  "time": "time",
};

export const TERM_LANGUAGES = [
  ..."en en-gb cs de fr nl ja zh-hans sr-ec sr-el simple de-formal be-x-old be-tarask".split(" "),
  ..."nrm roa-tara crh zh-classical als no nb".split(" "),
];
export const TEXT_LANGUAGES = "en en-gb cs de fr nl ja und".split(" ");

export interface Surroundings {
  base: string;
  normalisesValues: boolean;
  datatypeOf(property: string): string | undefined;
  exists(id: string): boolean;
}

/** The title that a page of another site has after its redirect, or nothing if there is no such page. */
export function lookUpPage(title: string) {
  const tidy = title.replaceAll("_", " ").replace(/^./u, (first) => first.toUpperCase());
  return /No such page|Nothing/.test(tidy) ? undefined : tidy.replace("Brünn", "Brno");
}

export function checkSnak({ snaktype, property, datavalue }: Json, wiki: Surroundings): Json {
  const datatype = wiki.datatypeOf(property);
  if (!datatype) throw invalid("no-such-property");
  if (snaktype !== "value") return { snaktype, property, datatype };
  if (datavalue.type !== VALUE_TYPES[datatype]) throw invalid("bad-value-type");
  const value = CHECKS[datavalue.type](datavalue.value, datatype, wiki);
  return { snaktype, property, datavalue: { value, type: datavalue.type }, datatype };
}

function checkText(text: string, most = 400) {
  if (text === "") throw invalid("too-short");
  if ([...text].length > most) throw invalid("too-long");
  if (/^\s|[\t\n\v\f\r]|\s$/.test(text)) throw invalid("malformed-value");
  return text.normalize("NFC");
}

function checkDecimal(given: unknown) {
  const text = String(given).replace(/^\d/, "+$&");
  if (!/^[+-](0|[1-9]\d*)(\.\d+)?$/.test(text) || text.length > 127) throw invalid("bad-value");
  return text.replace(/^-(?=[0.]+$)/, "+");
}

const CHECKS: Record<string, (value: Json, datatype: string, wiki: Surroundings) => Json> = {
  "string"(value, datatype, wiki) {
    const text = checkText(value, datatype === "url" ? 500 : 400);
    if (datatype === "url") {
      if (!text.includes(":")) throw invalid("url-scheme-missing");
      if (!/^(https?|ftp|mailto):/i.test(text)) throw invalid("bad-url-scheme");
      if (text.includes(" ")) throw invalid("bad-url");
    }
    if (datatype !== "commonsMedia") return text;
    if (/[:/]/.test(text)) throw invalid("illegal-file-chars");
    if (!lookUpPage(text)) throw invalid("no-such-media");
    return wiki.normalisesValues ? lookUpPage(text) : text;
  },
  "monolingualtext"({ text, language }) {
    if (!TEXT_LANGUAGES.includes(language)) throw invalid("not-a-language");
    return { text: checkText(text), language };
  },
  "wikibase-entityid"(value, datatype, wiki) {
    const id = value.id ?? `Q${value["numeric-id"]}`, type = id[0] === "Q" ? "item" : "property";
    if (datatype !== `wikibase-${type}`) throw invalid("bad-entity-type");
    if (!wiki.exists(id)) throw invalid("no-such-entity");
    return { "entity-type": type, "numeric-id": Number(id.slice(1)), id };
  },
  "time"({ time, timezone, before, after, precision, calendarmodel }) {
    const [match, sign, year, month, day, clock] = /^([+-])0*(\d+)-(\d\d)-(\d\d)T([\d:]{8})Z$/.exec(time) ?? [];
    if (!match || Number(month) > 12 || [timezone, before, after].includes(undefined)) throw invalid("bad-value");
    if (precision > 11) throw invalid("too-high");
    if (clock !== "00:00:00" || precision === 11 && day === "00") throw invalid("malformed-value");
    if (!calendarmodel.startsWith("http://www.wikidata.org/entity/")) throw invalid("bad-prefix");
    const stored = `${sign}${year.padStart(4, "0")}-${month}-${day}T${clock}Z`;
    return { time: stored, timezone, before, after, precision, calendarmodel };
  },
  "quantity"({ amount, unit, upperBound, lowerBound }, _, wiki) {
    const value: Json = { amount: checkDecimal(amount), unit };
    if (upperBound !== undefined || lowerBound !== undefined) {
      Object.assign(value, { upperBound: checkDecimal(upperBound), lowerBound: checkDecimal(lowerBound) });
      if (Number(amount) > Number(upperBound) || Number(amount) < Number(lowerBound)) throw invalid("bad-value");
    }
    if (unit !== "1" && !unit.startsWith(`${wiki.base}entity/Q`)) throw invalid("not-allowed");
    return value;
  },
  "globecoordinate"({ latitude, longitude, precision, globe }) {
    globe ??= "http://www.wikidata.org/entity/Q2";
    if (Math.abs(latitude) > 360 || Math.abs(longitude) > 360) throw invalid("bad-value");
    if (precision === null) throw invalid("missing-field");
    if (!globe.startsWith("http://www.wikidata.org/entity/")) throw invalid("bad-prefix");
    return { latitude: Number(latitude), longitude: Number(longitude), altitude: null, precision, globe };
  },
};
