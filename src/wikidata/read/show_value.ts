/** A snak's value, for reading. */
import { ENTITY_URI } from "../schema.ts";

/** Labels, by id or by a unit's URI. */
export type Names = Map<string, string>;

type Members = Partial<
  & Record<"id" | "text" | "language" | "amount" | "unit" | "lowerBound" | "upperBound", string>
  & Record<"time" | "calendarmodel" | "globe", string>
  & Record<"precision" | "latitude" | "longitude", number>
>;

export type Value = string | Members;

const JULIAN = `${ENTITY_URI}Q1985786`, EARTH = `${ENTITY_URI}Q2`;
const YEAR = 9, MONTH = 10, DAY = 11;
const ROUGH_PRECISIONS: Record<number, string> = { 6: "millennium", 7: "century", 8: "decade" };

export function named(ref: string, names: Names): string {
  const id = ref.replace(ENTITY_URI, "");
  return names.has(ref) ? `${names.get(ref)} (${id})` : id;
}

export function showValue(value: Value, names: Names): string {
  if (typeof value === "string") return value;
  if (value.id !== undefined) return named(value.id, names);
  if (value.text !== undefined) return `${value.text} (${value.language})`;
  if (value.amount !== undefined) return showQuantity(value, names);
  if (value.time !== undefined) return showTime(value);
  if (value.latitude === undefined) return JSON.stringify(value);
  const { latitude, longitude, globe = EARTH } = value;
  return `${latitude}, ${longitude}${globe === EARTH ? "" : ` on ${named(globe, names)}`}`;
}

function showQuantity({ amount, unit = "1", lowerBound = amount, upperBound = amount }: Members, names: Names): string {
  const [number, low, high] = [amount, lowerBound, upperBound].map((signed) => signed!.replace(/^\+/, ""));
  const range = low === number && high === number ? "" : ` (${low} to ${high})`;
  return number + range + (unit === "1" ? "" : ` ${named(unit, names)}`);
}

/** Only as much of the date as its precision vouches for. */
function showTime({ time, precision = DAY, calendarmodel }: Members): string {
  const [, sign, year, month, day, clock] = /^([+-])0*(\d+)-(\d\d)-(\d\d)T(.*)$/.exec(time!) ?? [];
  if (!sign) return time!;
  const date = [year, ...precision >= MONTH ? [month] : [], ...precision >= DAY ? [day] : []].join("-");
  const notes = [
    precision < YEAR && (precision in ROUGH_PRECISIONS ? `to the ${ROUGH_PRECISIONS[precision]}` : "roughly"),
    precision >= MONTH && calendarmodel === JULIAN && "Julian",
  ].filter(Boolean);
  return date + (precision > DAY ? ` ${clock}` : "") + (sign === "-" ? " BCE" : "") +
    (notes.length > 0 ? ` (${notes})` : "");
}
