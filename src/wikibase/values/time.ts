/** The date in Wikibase's RDF is not the stored one: it is Gregorian, has a year 0, and fills in month and day. */
import { Invalid, type Time } from "../model.ts";
import { type Literal, quote } from "../rdf/term.ts";
import { WIKIDATA } from "../rdf/vocabulary.ts";
import { type Day, dayNumber, dayOf, daysInGregorianMonth } from "./calendar.ts";

export const GREGORIAN = `${WIKIDATA}Q1985727`;
export const JULIAN = `${WIKIDATA}Q1985786`;
export const YEAR = 9, MONTH = 10, DAY = 11;

/** Outside these bounds of PHP's calendar functions, Wikibase exports a Julian date unconverted. */
const FIRST_CONVERTED_DAY = 1, LAST_CONVERTED_YEAR = 1465072, FIRST_PHP_YEAR = -4712;

const STORED = /^([+-]\d+)-(\d\d)-(\d\d)T/;
const LITERAL = /^([+-]?\d{4,16})(?:-(\d\d)(?:-(\d\d)(?:T(\d\d:\d\d:\d\d(?:\.\d+)?))?)?)?(Z|[+-]\d\d:\d\d)?$/;

/** The stored form of a date given in RDF. */
export function storedTime(literal: Literal, precision: number, calendarmodel: string): string {
  // A stored year 0 has no counterpart in RDF, and is exported as a plain string.
  if (!literal.datatype && /^[+-]0000-\d\d-\d\dT00:00:00Z$/.test(literal.text)) return literal.text;
  let date = parseDate(literal.text, precision);
  if (calendarmodel === JULIAN && precision >= DAY) {
    const julian = isWithinReach(date) && dayOf(dayNumber(date, "gregorian"), "julian");
    if (julian && isConverted(julian)) date = julian;
  }
  const year = precision >= YEAR && date.year <= 0 ? date.year - 1 : date.year;
  return format({ year, month: precision >= MONTH ? date.month : 0, day: precision >= DAY ? date.day : 0 });
}

/** The date that Wikibase exports for a stored time. Two times that agree in it cannot be told apart in RDF. */
export function exportedTime({ time, precision, calendarmodel }: Time): string {
  const [, year, month, day] = (STORED.exec(time) ?? []).map(Number);
  if (!year) return `unconverted ${time}`;
  const date = {
    year: precision >= YEAR && year < 0 ? year + 1 : year,
    month: precision >= MONTH ? month || 1 : 1,
    day: precision >= DAY ? day || 1 : 1,
  };
  if (calendarmodel === JULIAN && precision >= DAY && isConverted(date)) {
    return format(dayOf(dayNumber(date, "julian"), "gregorian"));
  }
  return format({ ...date, day: Math.min(date.day, lastDay(date)) });
}

function parseDate(text: string, precision: number): Day {
  const [match, year, month, day, clock = "", zone = ""] = LITERAL.exec(text.trim()) ?? [];
  const date = { year: Number(year), month: Number(month ?? 1), day: Number(day ?? 1) };
  const isDate = date.month >= 1 && date.month <= 12 && date.day >= 1 && date.day <= lastDay(date);
  if (!match || !isDate || !Number.isSafeInteger(date.year)) {
    throw new Invalid(`${quote(text)} is not a date of the Gregorian calendar. Write it like "1990-02-28T00:00:00Z".`);
  }
  if (/[1-9]/.test(clock + zone)) {
    throw new Invalid(`${quote(text)} has a time of day or an offset, which Wikibase cannot store. Use T00:00:00Z.`);
  }
  if (precision >= DAY && !day || precision >= MONTH && !month) {
    throw new Invalid(`${quote(text)} says less than its precision of ${precision}. Use 9 for a year, 10 for a month.`);
  }
  return date;
}

function lastDay({ year, month }: Day): number {
  return daysInGregorianMonth(Math.max(year, FIRST_PHP_YEAR), month);
}

/** Far enough out, day numbers are no longer exact. */
function isWithinReach({ year }: Day): boolean {
  return Math.abs(year) < 2 * LAST_CONVERTED_YEAR;
}

function isConverted(julian: Day): boolean {
  return julian.year <= LAST_CONVERTED_YEAR && dayNumber(julian, "julian") >= FIRST_CONVERTED_DAY;
}

function format({ year, month, day }: Day): string {
  const digits = (number: number, length: number): string => String(Math.abs(number)).padStart(length, "0");
  return `${year < 0 ? "-" : "+"}${digits(year, 4)}-${digits(month, 2)}-${digits(day, 2)}T00:00:00Z`;
}
