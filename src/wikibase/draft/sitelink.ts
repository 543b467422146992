import { Invalid, type Sitelink } from "../model.ts";
import { SCHEMA, WIKIBASE } from "../rdf/vocabulary.ts";
import { storedTitle } from "../values/text.ts";
import { rewriteKey } from "./context.ts";
import type { Description } from "./description.ts";
import { resolveEntity } from "./entity_value.ts";

const FAMILIES = /^([a-z-]+)\.(wikipedia|wiktionary|wiki(?:books|news|quote|source|versity|voyage|media))\.[a-z]+$/;
const ODD_ONES = new Map([
  ["be-tarask.wikipedia.org", "be_x_oldwiki"],
  ["wikisource.org", "sourceswiki"],
  ["www.wikidata.org", "wikidatawiki"],
  ["www.mediawiki.org", "mediawikiwiki"],
  ["www.wikifunctions.org", "wikifunctionswiki"],
]);

/** Roots are compared without their scheme and final slash. */
export function siteKey(root: string): string {
  return root.trim().replace(/^https?:\/\/|\/$/gi, "").toLowerCase();
}

/** The id that Wikimedia gives the site at `root`. RDF does not carry it, and the API does not give a site's root. */
export function customarySiteId(root: string): string | undefined {
  const host = siteKey(root), [, name, family] = FAMILIES.exec(host) ?? [];
  const ending = family === "wikipedia" || family === "wikimedia" ? "wiki" : family;
  return ODD_ONES.get(host) ?? (name && name.replaceAll("-", "_") + ending);
}

export function readSitelink(article: Description): [site: string, Sitelink] {
  const { context } = article;
  article.term(`${SCHEMA}about`);
  article.take(`${SCHEMA}inLanguage`);
  article.takeClasses((type) => type === `${SCHEMA}Article`);
  const root = article.iri(`${SCHEMA}isPartOf`), title = storedTitle(article.literal(`${SCHEMA}name`)?.text ?? "");
  if (!root || !title) throw new Invalid("A sitelink needs its site in schema:isPartOf and its title in schema:name.");
  const site = context.siteIds.get(root);
  if (!site) {
    throw new Invalid(`The wiki is not known to link to ${article.show(root)}. If it does, add --site ROOT=ID.`);
  }
  const waitsFor: string[] = [];
  const badges = article.take(`${WIKIBASE}badge`)
    .map((badge) => resolveEntity(context, context.graph.text(badge), "item", waitsFor));
  if (waitsFor.length > 0) throw new Invalid("A badge must be an existing item that the wiki allows as a badge.");
  article.finish("a sitelink", []);
  return [site, { title: context.rewrites.get(rewriteKey(site, title)) ?? title, badges }];
}
