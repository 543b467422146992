/** Amounts are decimal text, and never pass through a floating-point number. Coordinates are doubles. */
import { Invalid } from "../model.ts";
import { quote } from "../rdf/term.ts";

const NUMBER = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([+-]?\d{1,3}))?$/i;
const MAX_DECIMAL_LENGTH = 127;

function parts(text: string): string[] {
  const match = NUMBER.exec(text.trim());
  if (!match) throw new Invalid(`${quote(text)} is not a number. Write it like 1234.5.`);
  return match;
}

/** Any RDF number in the one spelling that Wikibase takes. Trailing zeros stay, as they do there. */
export function storedDecimal(text: string): string {
  const [, sign, whole, fraction = "", exponent = "0"] = parts(text);
  const point = whole.length + Number(exponent);
  const digits = "0".repeat(Math.max(0, -point)) + (whole + fraction).padEnd(point, "0"), split = Math.max(0, point);
  const decimal = (sign === "-" && /[1-9]/.test(digits) ? "-" : "+") +
    (digits.slice(0, split).replace(/^0+/, "") || "0") + (split < digits.length ? `.${digits.slice(split)}` : "");
  if (decimal.length > MAX_DECIMAL_LENGTH) {
    throw new Invalid(`${quote(text)} is longer than the ${MAX_DECIMAL_LENGTH} characters that Wikibase stores.`);
  }
  return decimal;
}

export function withoutTrailingZeros(decimal: string): string {
  return decimal.includes(".") ? decimal.replace(/\.?0*$/, "") : decimal;
}

export function isAtMost(low: string, high: string): boolean {
  const scaled = (decimal: string): bigint => {
    const [whole, fraction = ""] = decimal.split(".");
    return BigInt(whole + fraction.padEnd(MAX_DECIMAL_LENGTH, "0"));
  };
  return scaled(low) <= scaled(high);
}

export function parseDouble(text: string): number {
  return Number(parts(text)[0]);
}

/** A double as an export has it: 14 significant digits, with a tie going to the even one. */
export function exportedDouble(number: number): number {
  const rounded = Number(number.toPrecision(14));
  if (rounded === number) return number;
  // `toPrecision` rounds a tie away from zero. Coordinates from map tiles are binary fractions, and do tie.
  const [, kept, exponent] = /^(-?\d\.\d{12}[02468])50*(e.*)$/.exec(number.toExponential(60)) ?? [];
  return kept ? Number(kept + exponent) : rounded;
}
