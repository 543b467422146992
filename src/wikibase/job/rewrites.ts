import { rewriteKey } from "../draft/context.ts";
import type { Edit } from "../edit/edit.ts";
import { addedSnaks } from "../edit/rules.ts";
import { type Entity, type Snak, snaksOf } from "../model.ts";
import { exactKey, missingFrom } from "../values/key.ts";

/**
 * The wiki follows redirects in sitelinks and, in later versions, in the names of files. Unless that is remembered,
 * every run finds the title that it sent missing. Gives the titles that `saved` has in place of those of `edit`.
 */
export function findRewrites(edit: Edit, saved: Entity): { key: string; title: string }[] {
  const rewrites = edit.sitelinks.flatMap(({ key: site, after }) => {
    const title = saved.sitelinks.get(site)?.title;
    return after && title && title !== after.title ? [{ key: rewriteKey(site, after.title), title }] : [];
  });
  const isFile = ({ datatype, datavalue }: Snak): boolean => datatype === "commonsMedia" && datavalue !== undefined;
  if (!addedSnaks(edit).some(isFile)) return rewrites;

  const [sent, kept] = [edit.after, saved].map(({ statements }) => statements.flatMap(snaksOf).filter(isFile));
  const appeared = Map.groupBy(missingFrom(sent, kept, exactKey), ({ property }) => property);
  for (const [property, lost] of Map.groupBy(missingFrom(kept, sent, exactKey), ({ property }) => property)) {
    const found = appeared.get(property) ?? [];
    if (found.length !== lost.length) continue;
    for (const [index, snak] of lost.entries()) {
      const [from, title] = [snak, found[index]].map(({ datavalue }) => String(datavalue!.value));
      rewrites.push({ key: rewriteKey("commonsMedia", from), title });
    }
  }
  return rewrites;
}
