import type { Counts } from "../counts.ts";

/** The part of the input that a build keeps. An entity must pass every filter given, with any one of its values. */
export interface Subset {
  languages?: string[];
  sites?: string[];
  tables?: string[];
  sets?: string[];
  instanceOf?: string[];
  subclasses?: boolean;
  hasProperty?: string[];
  hasSitelink?: string[];
  /** Of the distinct ids listed. */
  ids?: { count: number; sha256: string };
}

export type ListFilter = Exclude<keyof Subset, "ids" | "subclasses">;

export function keepsLanguage(subset: Subset | undefined, language: string): boolean {
  return language === "mul" || (subset?.languages?.includes(language) ?? true);
}

/** The filters whose values are looked for in the input. */
const SOUGHT = ["languages", "sites", "instanceOf", "hasProperty", "hasSitelink"] as const;

/** A filter with one of its values, as it is typed: `--instance-of Q5`. Matches are counted under this. */
export function criterion(filter: keyof Subset, value?: string): string {
  const flag = `--${filter.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
  return value === undefined ? flag : `${flag} ${value}`;
}

/** The criteria that nothing in the input met. */
export function unmatched(subset: Subset, matches: Counts): string[] {
  const listed = SOUGHT.flatMap((filter) => subset[filter]?.map((value) => criterion(filter, value)) ?? []);
  return (subset.ids ? [...listed, criterion("ids")] : listed).filter((name) => !matches[name]);
}

export function describeSubset(subset: Subset): string {
  return (Object.entries(subset) as [keyof Subset, Required<Subset>[keyof Subset]][]).map(([filter, value]) => {
    if (typeof value === "boolean") return criterion(filter);
    return criterion(filter, Array.isArray(value) ? value.join(",") : `with ${value.count} ids`);
  }).join(" ");
}
