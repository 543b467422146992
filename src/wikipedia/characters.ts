/** What each character means in a title. Worked out when it is first met, since most never are. */
import { DOTTED_I_LANGUAGES } from "./languages.ts";

export const PLAIN = 1;
export const BLANK = 2;
export const INVISIBLE = 3;
export const ILLEGAL = 4;
/** May start an escape, or change under NFC. */
export const ENCODED = 5;
/** Legal by itself, but part of a sequence that is not. */
export const DOUBTFUL = 6;
export const SEPARATOR = 7;
export const FRAGMENT = 8;

const PATTERNS: [role: number, pattern: RegExp][] = [
  [BLANK, /[ _\u00a0\u1680\u180e\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]/],
  [INVISIBLE, /[\u200e\u200f\u202a-\u202e]/],
  // deno-lint-ignore no-control-regex
  [ILLEGAL, /[\0-\x1f\x7f<>[\]{}|\ufffd]/],
  [ENCODED, /[%&\p{M}\u1160-\u11ff]/u],
  [DOUBTFUL, /[~/]/],
  [SEPARATOR, /:/],
  [FRAGMENT, /#/],
];

const roles = new Uint8Array(0x110000);

export function roleOf(codePoint: number): number {
  return roles[codePoint] || learnRole(codePoint);
}

function learnRole(codePoint: number): number {
  const character = String.fromCodePoint(codePoint);
  const role = PATTERNS.find(([, pattern]) => pattern.test(character))?.[0];
  return roles[codePoint] = role ?? (character.normalize() === character ? PLAIN : ENCODED);
}

/** By byte. */
export const IS_PLAIN_ASCII = new Uint8Array(256).map((_, byte) => byte < 0x80 && roleOf(byte) === PLAIN ? 1 : 0);

/** Georgian letters, small Roman numerals and circled letters. */
const NEVER_CAPITALISED = /[\u10d0-\u10ff\u2170-\u217f\u24d0-\u24e9]/;
const IOTA_SUBSCRIPT = "\u0345";

/** Wikimedia's capital of a title's first character, which is always one character. */
export function capitalOf(character: string, language: string): string {
  if (character === "i" && DOTTED_I_LANGUAGES.includes(language)) return "İ";
  if (NEVER_CAPITALISED.test(character)) return character;
  const parts = character.normalize("NFD");
  const capital = parts.length > 1 && parts.endsWith(IOTA_SUBSCRIPT)
    ? (parts[0].toUpperCase() + parts.slice(1)).normalize()
    : character.toUpperCase();
  return [...capital].length === 1 ? capital : character;
}
