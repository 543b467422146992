/** What a dump's `<siteinfo>` says of its wiki. */
import { languageOf } from "./languages.ts";

export interface Namespace {
  key: number;
  name: string;
  case: string;
}

export interface Site {
  sitename?: string;
  dbname?: string;
  /** The address of the main page. */
  base?: string;
  language: string;
  case: string;
  namespaces: Namespace[];
}

export const FIRST_LETTER = "first-letter";

export const MAIN = 0, TALK = 1, USER = 2, PROJECT = 4, FILE = 6, MEDIAWIKI = 8, TEMPLATE = 10, CATEGORY = 14;
export const MODULE = 828;

const SUBJECTS = { 2: "User", 4: "Project", 6: "File", 8: "MediaWiki", 10: "Template", 12: "Help", 14: "Category" };

/** These work on every wiki. */
const ENGLISH_NAMES = new Map<number, string>([
  [-2, "Media"],
  [-1, "Special"],
  [MAIN, ""],
  [TALK, "Talk"],
  ...Object.entries({ ...SUBJECTS, [MODULE]: "Module" }).flatMap(([key, name]): [number, string][] => [
    [Number(key), name],
    [Number(key) + 1, `${name} talk`],
  ]),
]);

/** Older names, which go on working. */
const FORMER_NAMES: Record<number, string> = { 6: "Image", 7: "Image talk" };

/** For a dump that has no siteinfo. */
export function defaultNamespaces(): Namespace[] {
  return [...ENGLISH_NAMES].map(([key, name]) => ({
    key,
    name: name.replace("Project", "Wikipedia"),
    case: FIRST_LETTER,
  }));
}

/** The host of the wiki, or an empty string. */
export function hostOf({ base }: Site): string {
  return URL.parse(base ?? "")?.hostname ?? "";
}

/** The form in which the names of namespaces and other prefixes are compared. */
export function foldPrefix(prefix: string): string {
  return prefix.trim().normalize().toLowerCase();
}

/** Each namespace under all its names, folded. */
export function namespacesByName(site: Site): Map<string, number> {
  const { aliases } = languageOf(site.language), host = hostOf(site), names = new Map<string, number>();
  if (host === "" || host.endsWith("wikipedia.org")) names.set("wikipedia", PROJECT);
  for (const { key } of site.namespaces) {
    for (const name of [ENGLISH_NAMES.get(key), FORMER_NAMES[key], ...aliases[key] ?? []]) {
      if (name) names.set(foldPrefix(name), key);
    }
  }
  for (const { key, name } of site.namespaces) if (name) names.set(foldPrefix(name), key);
  return names;
}

/** The wiki's namespaces, and the standard ones that it does not declare. */
export function allNamespaces(site: Site): Namespace[] {
  const declared = new Set(site.namespaces.map(({ key }) => key));
  const others = defaultNamespaces().filter(({ key }) => !declared.has(key));
  return [...site.namespaces, ...others.map((namespace) => ({ ...namespace, case: site.case }))];
}

export function describeSite(site: Site): string {
  return site.dbname ?? (hostOf(site) || site.sitename || "an unnamed wiki");
}

/** Whether two documents may be of one wiki. What only one of them states proves nothing. */
export function isSameWiki(one: Site, other: Site): boolean {
  if (one.dbname && other.dbname) return one.dbname === other.dbname;
  return !hostOf(one) || !hostOf(other) || hostOf(one) === hostOf(other);
}
