/** Keys are equal exactly where RDF cannot tell two things apart, so that loading an export changes nothing. */
import type { DataValue, Snak, Statement } from "../model.ts";
import { exportedDouble, withoutTrailingZeros } from "./number.ts";
import { capitalised, COMMONS_PAGES, exportedUrl, storedTitle } from "./text.ts";
import { exportedTime } from "./time.ts";

/** What an export gives as the precision of an old coordinate that has none. */
const ARC_SECOND = 1 / 3600;

export type SnakKey = (snak: Snak) => string;

export function exactKey({ property, snaktype, datatype, datavalue }: Snak): string {
  return datavalue ? `${property}=${valueKey(datavalue, datatype ?? "")}` : `${property} ${snaktype}`;
}

/** Like `exactKey`, but 4.5 is 4.50. */
export function numericKey(snak: Snak): string {
  if (snak.datavalue?.type !== "quantity") return exactKey(snak);
  const { amount, lowerBound = "", upperBound = "", unit } = snak.datavalue.value;
  return `${snak.property}=${[amount, lowerBound, upperBound].map(withoutTrailingZeros).join(" ")} ${unit}`;
}

/** Neither order nor repetition counts. */
export function setKey(keys: string[]): string {
  // The length keeps a key from being mistaken for two.
  return (keys.length > 1 ? [...new Set(keys)].sort() : keys).map((key) => `${key.length}:${key}`).join("");
}

export function snaksKey(snaks: Snak[], key: SnakKey = exactKey): string {
  return setKey(snaks.map(key));
}

/** All of a statement but its id. */
export function statementKey({ rank, mainsnak, qualifiers, references }: Statement): string {
  const sources = references.map((reference) => snaksKey(reference));
  return `${rank}\n${exactKey(mainsnak)}\n${snaksKey(qualifiers)}\n${setKey(sources)}`;
}

/** The members of `added` that `held` lacks, each once. */
export function missingFrom<Member>(held: Member[], added: Member[], key: (member: Member) => string): Member[] {
  if (added.length === 0) return added;
  const keys = new Set(held.map(key));
  return added.filter((member) => keys.size < keys.add(key(member)).size);
}

function valueKey({ type, value }: DataValue, datatype: string): string {
  switch (type) {
    case "string":
      if (datatype === "url") return exportedUrl(value);
      return COMMONS_PAGES[datatype] ? capitalised(storedTitle(value)) : value;
    case "monolingualtext":
      return `${value.language} ${value.text}`;
    case "wikibase-entityid":
      return value.id;
    case "time":
      return `${exportedTime(value)} ${value.precision} ${value.timezone} ${value.calendarmodel}`;
    case "quantity":
      return `${value.amount} ${value.lowerBound} ${value.upperBound} ${value.unit}`;
    case "globecoordinate":
      return `${[value.latitude, value.longitude, value.precision ?? ARC_SECOND].map(exportedDouble)} ${value.globe}`;
    default:
      // The wiki may hold a value of a type from an extension, or one that it calls "bad".
      return JSON.stringify(value);
  }
}
