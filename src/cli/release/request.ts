/** What a recipe is asked to work on, from its arguments, or else its flags, or else the environment. */
import type { EngineOptions } from "../../wikidata/release/engine.ts";
import type { ReleaseFolder } from "../../wikidata/release/folder.ts";
import { isDate } from "../../wikidata/release/names.ts";
import type { PromotionOptions } from "../../wikidata/release/promotion_plan.ts";
import type { RunOptions } from "../../wikidata/release/run.ts";
import type { TargetOptions } from "../../wikidata/release/target.ts";
import { type EntitySet, MAIN, SCHOLAR, SET_NAMES } from "../../wikidata/sets.ts";
import { UserError } from "../../work/errors.ts";

/** A command has only those that it declares. */
export interface Flags extends RunOptions, PromotionOptions, TargetOptions {
  release?: string;
  releasesDir: string;
  set?: string;
  json?: boolean;
  tag: string;
  dir: string;
}

const SWITCHES: Record<string, boolean> = { "": false, 0: false, false: false, 1: true, true: true };

/** Arguments win over flags. A set's name is known by its spelling, so the arguments before it may be left out. */
export function withArguments(flags: Flags, names: string[], values: string[]): Flags {
  const words = values.map((value) => value.trim()), merged = { ...flags, strict: flags.strict || isStrict() };
  if (names.includes("set") && SET_NAMES.includes(words.at(-1)?.toLowerCase() ?? "")) merged.set = words.pop();
  for (const [index, word] of words.entries()) if (word) merged[names[index] as "release" | "previous" | "set"] = word;
  return merged;
}

function isStrict(): boolean {
  return Deno.env.get("WIKIDATA_SCHEMA_EVOLUTION")?.trim().toLowerCase() === "strict";
}

export function chosenSet({ set }: Flags): EntitySet {
  if (set !== undefined) {
    const index = SET_NAMES.indexOf(set.toLowerCase());
    if (index < 0) throw new UserError(`There is no set "${set}". Give ${SET_NAMES.join(" or ")}.`);
    return index as EntitySet;
  }
  const text = Deno.env.get("WIKIDATA_SCHOLAR") ?? "", isScholar = SWITCHES[text.trim().toLowerCase()];
  if (typeof isScholar !== "boolean") throw new UserError(`WIKIDATA_SCHOLAR is "${text}". Set it to 1 or 0.`);
  return isScholar ? SCHOLAR : MAIN;
}

/** To a command that reads no dump, `latest` is the newest release that has a folder. */
export async function chosenFolder(flags: Flags): Promise<ReleaseFolder> {
  const { newestIn, ReleaseFolder } = await import("../../wikidata/release/folder.ts");
  const asked = flags.release?.trim() ?? "", isLatest = asked.toLowerCase() === "latest";
  const release = !isLatest ? asked : flags.dumpsUrl === undefined ? newestIn(flags.releasesDir) : await latest(flags);
  if (isLatest) console.error(`The latest release is ${release}`);
  if (isDate(release)) return new ReleaseFolder(flags.releasesDir, release);
  const problem = asked ? `"${asked}" is no release` : "No release is named";
  throw new UserError(`${problem}. Give the date of a dump, such as 20260928, as an argument or in WIKIDATA_RELEASE.`);
}

export async function latest(flags: EngineOptions): Promise<string> {
  return await (await import("../../wikidata/release/dump_host.ts")).latestRelease(flags);
}
