import type { HubFlags } from "../../hub/settings.ts";
import { UserError } from "../../work/errors.ts";
import { writeOut } from "../../work/stdout.ts";
import { codeOf, NOT_AN_ID, tidyId } from "../entity_id.ts";
import { type EntitySet, SETS } from "../sets.ts";
import { openFolder, warnOfMissingParts } from "./folder.ts";
import { findEntities, findNames } from "./lookup.ts";
import { type Scope, scopeOf } from "./scope.ts";
import { type Entity, isShown, refsOf, showEntity } from "./show.ts";
import type { Source } from "./source.ts";

export interface GetOptions extends HubFlags {
  language?: string;
  json?: boolean;
}

/** Prints the entities in the order asked for. Those not found are an error, after the others. */
export async function get(name: string, typedIds: string[], options: GetOptions): Promise<void> {
  const ids = [...new Set(typedIds.map(checkedId))], { json = false } = options;
  const folder = name.startsWith("hf://") ? undefined : await openFolder(name);
  if (folder) warnOfMissingParts(folder);
  const language = options.language ?? (json ? undefined : usualLanguage(folder));
  if (!folder && !language) {
    throw new UserError("Give --language: an entity in all languages would take thousands of requests to the Hub.");
  }
  const keys = language ? keysFor(language) : undefined;
  const open = async (set: EntitySet): Promise<Source> =>
    folder ?? (await import("./hub_source.ts")).openHub(name, set, keys!, options);

  const texts = new Map<string, string>();
  let knowsLanguage = false;
  for (const set of SETS) {
    const sought = ids.filter((id) => !texts.has(id));
    if (sought.length === 0) break;
    const source = await open(set), scope = scopeOf(source);
    const lines = await findEntities(
      source,
      set,
      sought,
      { ...scope, keys: keys ?? scope.keys },
      json ? undefined : isShown,
    );
    const shown = json ? lines : await showAll(source, set, lines, keys!.language!);
    for (const [id, text] of shown) texts.set(id, text);
    knowsLanguage ||= source.series.some(({ key }) => key === language);
  }

  const missing = ids.filter((id) => !texts.has(id));
  if (texts.size > 0) writeOut(ids.flatMap((id) => texts.get(id) ?? []).join(json ? "\n" : "\n\n") + "\n");
  if (options.language && !knowsLanguage) console.error(`warning: ${name} has nothing in the language "${language}"`);
  if (missing.length === 0) return;
  throw new UserError(
    `${name} has no entity ${missing.join(", ")}. A redirect, a deleted entity or one outside a subset is not stored.`,
  );
}

function checkedId(typed: string): string {
  const id = tidyId(typed);
  if (codeOf(id) !== NOT_AN_ID) return id;
  throw new UserError(
    `${JSON.stringify(typed)} is not the id of an item or property. Write Q42, P31 or an entity's URL.`,
  );
}

function usualLanguage(source: Source | undefined): string {
  const kept = source?.manifest?.options.subset?.languages;
  return !kept || kept.includes("en") ? "en" : kept.find((language) => language !== "mul") ?? "mul";
}

/** The language and its fallbacks, in order, and its Wikipedia. */
function keysFor(language: string): Scope["keys"] {
  return { language: [...new Set([language, "mul", "en"])], site: [`${language.replaceAll("-", "_")}wiki`] };
}

async function showAll(
  source: Source,
  set: EntitySet,
  lines: Map<string, string>,
  languages: string[],
): Promise<Map<string, string>> {
  const entities = [...lines.values()].map((line): Entity => JSON.parse(line));
  const names = await findNames(source, set, entities.flatMap(refsOf), languages);
  return new Map(entities.map((entity) => [entity.id, showEntity(entity, languages, names)]));
}
