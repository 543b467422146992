/** Finds the pages that a Lua module may load, by reading its strings. */
import { MAIN, MODULE, TEMPLATE } from "../site.ts";
import { IN_CALL } from "../title.ts";
import type { Uses } from "./uses.ts";

/** As many as fit in a page that MediaWiki saves. Several times more in one string overflow the pattern's stack. */
const MAX_ESCAPES = 2 ** 20;

/** A comment, or a string in one of its three forms. What is left open runs to the end, so nothing is read twice. */
const TOKEN = new RegExp(
  [
    String.raw`--\[(=*)\[[^]*?(?:\]\1\]|$)`,
    "--.*",
    String.raw`"([^"\\\n]*(?:\\[^][^"\\\n]*){0,${MAX_ESCAPES}})"?`,
    String.raw`'([^'\\\n]*(?:\\[^][^'\\\n]*){0,${MAX_ESCAPES}})'?`,
    String.raw`\[(=*)\[([^]*?)(?:\]\4\]|$)`,
  ].join("|"),
  "g",
);

const LOOK_AROUND = 60;
const MAX_NAME_LENGTH = 300;
const LOADS = /\b(?:require|loadData|loadJsonData)\s*\(?\s*$/;
const EXPANDS = /\bexpandTemplate\s*\(?\s*\{\s*title\s*=\s*$/;
const EXPANDS_UNSEEN_NAME = /\bexpandTemplate\b(?!\s{0,40}\(?\s{0,40}\{\s{0,40}title\s{0,40}=\s{0,40}["'])/;
const CONTINUES = /^\s*\.\./;
const PLACEHOLDER = /%[sd]|\$\d/;
const INVOKES = /\bcallParserFunction\s*\(\s*["']#invoke["']\s*,\s*\{?\s*$/;

/** `scanWikitext` is given the strings that hold calls, which the module may hand to `frame:preprocess`. */
export function scanLua(source: string, uses: Uses, scanWikitext: (text: string) => void): void {
  // Such a module takes the name from a variable, and any of its strings may end up there.
  const mayExpandAny = EXPANDS_UNSEEN_NAME.test(source);
  for (const match of source.matchAll(TOKEN)) {
    const text = (match[2] ?? match[3])?.replace(/\\(["'\\])/g, "$1") ?? match[5];
    if (!text) continue;
    if (/\{\{|<templatestyles/i.test(text)) scanWikitext(withCallsClosed(text));
    if (text.length > MAX_NAME_LENGTH) continue;

    const end = match.index + match[0].length,
      before = source.slice(Math.max(0, match.index - LOOK_AROUND), match.index);
    const [start] = text.split(PLACEHOLDER),
      isComputed = start !== text || CONTINUES.test(source.slice(end, end + LOOK_AROUND));
    const namespace = namespaceOf(start, uses), isExpanded = EXPANDS.test(before), isLoaded = LOADS.test(before);
    if (INVOKES.test(before)) uses.named(text, false, MODULE);
    else if (!isComputed) {
      const isLikely = namespace !== undefined || isExpanded || mayExpandAny || text.endsWith(".css");
      if (isLikely) uses.named(text, isExpanded || isLoaded && namespace === MODULE);
    } else if (isExpanded || isLoaded && namespace === MODULE || namespace !== undefined && /:\s*\S/.test(start)) {
      uses.prefixed(start);
    }
  }
}

/** The namespace that the text names, if it is that of templates or modules. */
function namespaceOf(text: string, { titles }: Uses): number | undefined {
  if (!text.includes(":") || !titles.parseText(`${text}X`, MAIN, IN_CALL) || titles.hasColon) return undefined;
  return [TEMPLATE, MODULE].find((namespace) => namespace === titles.namespace);
}

/** A call may be put together from several strings, of which the first has the name or the start of it. */
function withCallsClosed(text: string): string {
  return text.replace(/%[sd]/g, "{{{1}}}") + (text.lastIndexOf("{{") > text.lastIndexOf("}}") ? "{{{1}}}}}" : "");
}
