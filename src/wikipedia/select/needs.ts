/** Finds all that must travel with the chosen articles. */
import { UserError } from "../../work/errors.ts";
import { printable } from "../../work/terminal_text.ts";
import type { Store } from "../store.ts";

export interface Needs {
  redirects: number;
  /** Templates, modules, style sheets and other included pages, with the redirects on the way to them. */
  included: number;
  /** Titles that are included but not in the dump. */
  missing: number;
  /** Shipped pages that include something of whose name nothing is written out. */
  unknowable: number;
}

/** Twice what MediaWiki expands. Each level is a pass over the tables. */
const MAX_DEPTH = 200;

/** A prefix that is only the name of a namespace says nothing of which pages are meant. */
const IS_BARE_PREFIX = "regexp_matches(target, '^[^:]*:$')";

/** Leaves the ids of all pages to export in the table `shipped`. No page in `banned` is among them. */
export async function gatherNeeds(articles: Iterable<number>, banned: number[], store: Store): Promise<Needs> {
  await store.load("shipped", "BIGINT", articles);
  await store.load("banned", "BIGINT", banned);
  const redirects = await store.run(`
    INSERT INTO shipped SELECT page_id FROM redirects
    WHERE final_id IN (FROM shipped) AND page_id IN (SELECT id FROM pages WHERE kind = 'redirect')`);
  await store.run(`
    CREATE TABLE included (id BIGINT);
    CREATE TABLE loose_ends (page_id BIGINT, target VARCHAR, form VARCHAR);
    CREATE TABLE frontier AS SELECT value AS id FROM shipped`);

  // The articles are shown, and all else is included: so a template's documentation stays behind.
  for (let depth = 0; await advance(depth === 0 ? "viewed" : "included", store) > 0; depth++) {
    if (depth < MAX_DEPTH) continue;
    const [[title]] = await store.all<[string]>("SELECT min(title) FROM pages WHERE id IN (FROM frontier)");
    throw new UserError(
      `Pages include one another more than ${MAX_DEPTH} deep, down to "${printable(title)}". Name it in --blacklist.`,
    );
  }

  const included = await store.run("INSERT INTO shipped FROM included WHERE id NOT IN (FROM shipped)");
  const [[missing, unknowable]] = await store.all<number[]>(`
    SELECT count(DISTINCT target) FILTER (form = 'name')::INTEGER, count(DISTINCT page_id) FILTER (form = 'prefix')::INTEGER
    FROM loose_ends`);
  return { redirects, included, missing, unknowable };
}

/** Replaces the frontier by the pages that it uses and that are new. Returns their number. */
async function advance(context: string, store: Store): Promise<number> {
  await store.run(`
    CREATE OR REPLACE TABLE uses AS
      SELECT DISTINCT target_id, form, if(target_id IS NULL, target, NULL) AS target,
        if(form = 'prefix' AND ${IS_BARE_PREFIX}, page_id, NULL) AS page_id
      FROM templates WHERE context IN ('both', '${context}') AND templates.page_id IN (FROM frontier);
    INSERT INTO loose_ends
      SELECT page_id, target, form FROM uses WHERE page_id IS NOT NULL OR form = 'name' AND target_id IS NULL;
    CREATE OR REPLACE TABLE frontier AS
      SELECT DISTINCT id FROM (
        SELECT target_id AS id FROM uses
        UNION ALL SELECT target_id FROM redirects WHERE page_id IN (FROM frontier) AND '${context}' = 'included'
        UNION ALL SELECT id FROM pages JOIN uses ON title >= target AND title < target || chr(1114111)
          WHERE namespace <> 0 AND form = 'prefix' AND page_id IS NULL
      )
      WHERE id IS NOT NULL AND id NOT IN (FROM included) AND id NOT IN (FROM banned)`);
  return store.run("INSERT INTO included FROM frontier");
}
