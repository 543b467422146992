/** Times, quantities and coordinates, which need a node of their own. */
import { type Coordinate, type DataValue, Invalid, type Quantity, type Time } from "../model.ts";
import { type Literal, quote } from "../rdf/term.ts";
import { ontology, WIKIDATA } from "../rdf/vocabulary.ts";
import { exportedDouble, isAtMost, parseDouble, storedDecimal, withoutTrailingZeros } from "../values/number.ts";
import { DAY, GREGORIAN, JULIAN, storedTime } from "../values/time.ts";
import type { Description } from "./description.ts";
import { placeholder, resolveEntity } from "./entity_value.ts";

const NO_UNIT = `${WIKIDATA}Q199`, EARTH = `${WIKIDATA}Q2`;

interface FullType<Value> {
  /** The `wikibase:` classes of its node, the proper one first. */
  classes: string[];
  /** What its simple form does not say. */
  lacks: string;
  read(node: Description, waitsFor: string[]): Value;
  /** Whether a simple value is this one, repeated as exports repeat it. */
  isRepeatedBy(value: Value, simple: Literal): boolean;
}

const TIME: FullType<Time> = {
  classes: ["TimeValue"],
  lacks: "precision and calendar",
  read(node): Time {
    const precision = wholeNumber(required(node, "timePrecision"), 0, 14, "precision");
    const calendarmodel = node.iri(ontology("timeCalendarModel")) ?? GREGORIAN;
    if (calendarmodel !== GREGORIAN && calendarmodel !== JULIAN) {
      throw new Invalid(`${node.show(calendarmodel)} is no calendar. Use <${GREGORIAN}> or, for Julian, <${JULIAN}>.`);
    }
    const timezone = wholeNumber(node.literal(ontology("timeTimezone")) ?? { text: "0" }, -720, 840, "time zone");
    const time = storedTime(required(node, "timeValue"), precision, calendarmodel);
    return { time, timezone, before: 0, after: 0, precision, calendarmodel };
  },
  isRepeatedBy: ({ time, precision, calendarmodel }, simple) =>
    storedTime(simple, Math.min(precision, DAY), calendarmodel) === time,
};

const QUANTITY: FullType<Quantity> = {
  classes: ["QuantityValue"],
  lacks: "unit and bounds",
  read(node, waitsFor): Quantity {
    node.skip(node.take(ontology("quantityNormalized")));
    const amount = storedDecimal(required(node, "quantityAmount").text), unit = readUnit(node, waitsFor);
    const lower = node.literal(ontology("quantityLowerBound")), upper = node.literal(ontology("quantityUpperBound"));
    if (!lower && !upper) return { amount, unit };
    if (!lower || !upper) throw new Invalid("The quantity has one bound. Give both or neither.");
    const lowerBound = storedDecimal(lower.text), upperBound = storedDecimal(upper.text);
    if (isAtMost(lowerBound, amount) && isAtMost(amount, upperBound)) return { amount, unit, upperBound, lowerBound };
    throw new Invalid(`The amount ${amount} is outside its bounds, ${lowerBound} to ${upperBound}.`);
  },
  isRepeatedBy: ({ amount }, { text }) => withoutTrailingZeros(storedDecimal(text)) === withoutTrailingZeros(amount),
};

const COORDINATE: FullType<Coordinate> = {
  classes: ["GlobecoordinateValue", "GeoAutoPrecision"],
  lacks: "precision",
  read(node): Coordinate {
    const [latitude, longitude, precision] = ["geoLatitude", "geoLongitude", "geoPrecision"].map((name) => {
      const degrees = parseDouble(required(node, name).text);
      if (Math.abs(degrees) <= 360) return degrees;
      throw new Invalid(`wikibase:${name} is ${degrees}. It must be between -360 and 360.`);
    });
    const globe = node.iri(ontology("geoGlobe")) ?? EARTH;
    if (globe.startsWith(`${WIKIDATA}Q`)) return { latitude, longitude, precision, globe };
    throw new Invalid(`${node.show(globe)} is no globe. Use an item of Wikidata, such as <${EARTH}> for the Earth.`);
  },
  isRepeatedBy({ latitude, longitude, globe }, { text }): boolean {
    const [match, on = EARTH, east, north] = /^(?:<(.*)>\s*)?Point\s*\(\s*(\S+)\s+([^\s)]+)\s*\)$/i.exec(text) ?? [];
    const isAt = (given: string, degrees: number): boolean => exportedDouble(Number(given)) === exportedDouble(degrees);
    return match !== undefined && on === globe && isAt(east, longitude) && isAt(north, latitude);
  },
};

export const FULL_TYPES: Record<string, FullType<DataValue["value"]> | undefined> = {
  time: TIME,
  quantity: QUANTITY,
  globecoordinate: COORDINATE,
};

function required(node: Description, name: string): Literal {
  const literal = node.literal(ontology(name));
  if (!literal) throw new Invalid(`The value has no wikibase:${name}.`);
  return literal;
}

function wholeNumber({ text }: Literal, least: number, most: number, what: string): number {
  const number = parseDouble(text);
  if (Number.isInteger(number) && number >= least && number <= most) return number;
  throw new Invalid(`The ${what} is ${quote(text)}. It must be a whole number from ${least} to ${most}.`);
}

function readUnit(node: Description, waitsFor: string[]): string {
  const iri = node.iri(ontology("quantityUnit")) ?? NO_UNIT;
  if (iri === NO_UNIT) return "1";
  const id = resolveEntity(node.context, iri, "item", waitsFor);
  return id === placeholder(iri) ? id : node.context.site.conceptBase + id;
}
