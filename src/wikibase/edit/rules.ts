/** What the wiki would refuse. Only what an edit adds is checked: what is stored may date from other rules. */
import type { Site } from "../api/site.ts";
import { type Snak, snaksOf } from "../model.ts";
import { quote } from "../rdf/term.ts";
import { exactKey, missingFrom } from "../values/key.ts";
import { DAY } from "../values/time.ts";
import type { Edit } from "./edit.ts";

/** Wikibase's defaults. A wiki may change them, and its API does not say so. */
const LENGTHS = { term: 250, string: 400, url: 500 };
const SCHEMES = ["bzr", "cvs", "ftp", "git", "http", "https", "irc", "mailto", "ssh", "svn"];
const IF_ALLOWED = "If this wiki allows it, add --no-limit-check.";

export function addedSnaks({ statements }: Edit): Snak[] {
  return statements.flatMap(({ before, after }) => {
    if (!after) return [];
    return before ? missingFrom(snaksOf(before), snaksOf(after), exactKey) : snaksOf(after);
  });
}

/** A sentence for each rule that the edit breaks. */
export function brokenRules(edit: Edit, site: Site, checksLimits: boolean): string[] {
  const broken: string[] = [];
  const terms = { label: edit.labels, description: edit.descriptions, alias: edit.aliases };
  for (const [what, list] of Object.entries(terms)) {
    for (const { key: language, after: text } of list) {
      if (text === undefined) continue;
      const fault = site.termLanguages.has(language)
        ? characterFault(text) ?? lengthFault(text, checksLimits ? LENGTHS.term : Infinity)
        : `is in ${language}, a language that the wiki does not have for terms.`;
      if (fault) broken.push(`The ${what} ${quote(text)} ${fault}`);
    }
  }
  for (const language of new Set([...edit.labels, ...edit.descriptions].map(({ key }) => key))) {
    const label = edit.after.labels.get(language);
    if (label === undefined || label !== edit.after.descriptions.get(language)) continue;
    broken.push(`Its label and description in ${language} would both be ${quote(label)}. Change one.`);
  }
  for (const snak of addedSnaks(edit)) {
    const fault = snakFault(snak, site, checksLimits);
    if (fault) broken.push(`${snak.property}: ${fault}`);
  }
  return broken;
}

function snakFault({ datatype, datavalue }: Snak, site: Site, checksLimits: boolean): string | undefined {
  if (datavalue?.type === "time" && datavalue.value.precision > DAY) {
    return `The precision is ${datavalue.value.precision}, but Wikibase stores nothing finer than ${DAY}, a day.`;
  }
  if (datavalue?.type !== "string" && datavalue?.type !== "monolingualtext") return undefined;
  const { text, language } = datavalue.type === "string" ? { text: datavalue.value, language: "" } : datavalue.value;
  const fault =
    (language && !site.textLanguages.has(language)
      ? `is in ${language}, a language that the wiki does not have.`
      : undefined) ??
      (/^$|^\s|\s$/.test(text) ? "is empty, or starts or ends with white space." : undefined) ??
      characterFault(text) ?? formFault(text, datatype, checksLimits) ??
      lengthFault(text, checksLimits ? LENGTHS[datatype === "url" ? "url" : "string"] : Infinity);
  return fault && `${quote(text)} ${fault}`;
}

function characterFault(text: string): string | undefined {
  // deno-lint-ignore no-control-regex
  if (/[\0-\x1f\x85\u2028\u2029\ufffe\uffff]/.test(text)) return "holds a tab, a line break or a control character.";
}

function lengthFault(text: string, most: number): string | undefined {
  if (text.length > most && [...text].length > most) return `is longer than ${most} characters. ${IF_ALLOWED}`;
}

function formFault(text: string, datatype: string | undefined, checksLimits: boolean): string | undefined {
  switch (datatype) {
    case "url": {
      const scheme = /^([a-z][a-z\d+.-]*):[^\s<>"]+$/i.exec(text)?.[1].toLowerCase();
      if (!scheme) return "is no URL. It needs a scheme, such as https:, and can have no spaces.";
      return checksLimits && !SCHEMES.includes(scheme)
        ? `has a scheme that Wikibase refuses. ${IF_ALLOWED}`
        : undefined;
    }
    case "commonsMedia":
      return /^[^#/:[\\\]{|}]+\.\w{2,}$/.test(text) ? undefined : 'is no file name. Write it like "Old Mill.jpg".';
    case "geo-shape":
      return /^Data:.+\.map$/.test(text) ? undefined : 'is no map on Commons. Write it like "Data:Mills.map".';
    case "tabular-data":
      return /^Data:.+\.tab$/.test(text) ? undefined : 'is no table on Commons. Write it like "Data:Mills.tab".';
  }
}
