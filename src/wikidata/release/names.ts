/** How releases, and what belongs to them, are named. */
import { UserError } from "../../work/errors.ts";

export const WIKIMEDIA_URL = "https://dumps.wikimedia.org/wikidatawiki/entities";

export const DUMP_FORMATS = ["bz2", "gz"] as const;
export type DumpFormat = typeof DUMP_FORMATS[number];

export function isDate(release: string): boolean {
  return /^\d{8}$/.test(release);
}

/** A tag also goes into a branch name, a card and its examples, so it is kept plain. */
export function checkTag(tag: string): string {
  if (/^[a-z0-9]+([._-][a-z0-9]+)*$/i.test(tag) && tag.length <= 64 && !/^(main$|build-)|\.lock$/.test(tag)) return tag;
  throw new UserError(
    `"${tag}" cannot be a tag. Use up to 64 letters and digits, with . _ or - between them, but not main or build-….`,
  );
}

export function dumpName(release: string, format: DumpFormat): string {
  return `wikidata-${release}-all.json.${format}`;
}

export function parseDumpName(name: string): { release: string; format: DumpFormat } | undefined {
  const match = /^wikidata-(\d{8})-all\.json\.(bz2|gz)$/.exec(name);
  return match ? { release: match[1], format: match[2] as DumpFormat } : undefined;
}

export function branchOf(release: string): string {
  return `build-${release}`;
}
