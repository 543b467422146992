/** Decides what a page is. */
import { type ByteBuffer, sameBytes } from "../../bytes/byte_buffer.ts";
import { UserError } from "../../work/errors.ts";
import type { Job } from "../manifest.ts";
import { setText } from "../scanning.ts";
import {
  describeSite,
  foldPrefix,
  MAIN,
  MEDIAWIKI,
  MODULE,
  namespacesByName,
  PROJECT,
  type Site,
  TEMPLATE,
  USER,
} from "../site.ts";
import { type Kind, KINDS } from "../tables.ts";
import { AS_BARE_NAME, IN_CALL, IN_LINK, type TitleParser } from "../title.ts";
import { RedirectReader } from "../wikitext/redirect.ts";
import { LUA, WIKITEXT } from "../wikitext/scanner.ts";
import type { Page } from "../xml/page.ts";
import { FOREIGN_REDIRECT, Head, LOCAL_REDIRECT, NO_REDIRECT } from "./heads.ts";

export interface Rules {
  site: Site;
  blacklisted: number[];
  articles: number[];
}

/** Turns the namespaces that the user named into numbers. */
export function rulesFor(site: Site, options: Job["options"]): Rules {
  const known = namespacesByName(site);
  for (const [name, key] of [["main", MAIN], ["project", PROJECT], ["mediawiki", MEDIAWIKI]] as const) {
    if (!known.has(name)) known.set(name, key);
  }
  const keyOf = (name: string): number => {
    const key = /^\d+$/.test(name) ? Number(name) : known.get(foldPrefix(name.replaceAll("_", " ").replace(/:$/, "")));
    if (key !== undefined) return key;
    const names = site.namespaces.filter(({ key }) => key >= 0).map(({ name }) => name || "Main");
    throw new UserError(`${describeSite(site)} has no namespace "${name}". It has ${names.join(", ")}.`);
  };
  return { site, blacklisted: options.blacklistNamespaces.map(keyOf), articles: options.articleNamespaces.map(keyOf) };
}

/** The fields describe the page that was classified last. */
export class Classifier {
  readonly head = new Head();
  namespace = MAIN;
  model = WIKITEXT;
  private readonly redirects: RedirectReader;

  constructor(private readonly rules: Rules, private readonly titles: TitleParser) {
    this.redirects = new RedirectReader(rules.site.language);
  }

  classify(page: Page): void {
    const { head } = this, { revision } = page;
    head.id = page.id;
    head.revision = revision.id;
    head.timestamp = revision.timestamp;
    head.bytes = revision.hasText ? revision.text.length : -1;
    head.title = page.title;
    this.readTitle(page);
    this.model = revision.model || defaultModel(this.namespace, page.titleText);
    this.readRedirect(page);
    head.kind = KINDS.indexOf(this.kind());
  }

  private readTitle({ title, namespace }: Page): void {
    const { titles, head: { alias } } = this;
    const isValid = titles.parse(title.bytes, 0, title.length, MAIN, namespace === MAIN ? AS_BARE_NAME : IN_CALL);
    this.namespace = namespace ?? (isValid ? titles.namespace : MAIN);
    alias.length = 0;
    if (isValid && !isSameText(titles.title, title)) alias.appendFrom(titles.title.view, 0, titles.title.length);
  }

  private readRedirect({ redirect: marked, revision }: Page): void {
    const { titles, head } = this;
    head.redirect = NO_REDIRECT;
    if (marked === undefined && this.model !== WIKITEXT) return;
    const written = this.model === WIKITEXT ? this.redirects.targetOf(revision.text, marked !== undefined) : undefined;
    let isValid = written !== undefined && titles.parseText(written, MAIN, IN_LINK);
    if (!isValid && marked === undefined) return;
    setText(head.fragment, isValid ? titles.fragment : "");
    if (marked) isValid = titles.parseText(marked, MAIN, IN_CALL);

    const isForeign = isValid && titles.isForeign;
    head.redirect = isForeign ? FOREIGN_REDIRECT : LOCAL_REDIRECT;
    head.targetNamespace = isValid ? titles.namespace : MAIN;
    // Another wiki has its own rules for titles.
    setText(head.target, isValid && !isForeign ? titles.text : (marked || written || "").split("#")[0].trim());
  }

  private kind(): Kind {
    const { namespace, rules } = this;
    if (rules.blacklisted.includes(namespace)) return "blacklisted";
    if (this.head.redirect !== NO_REDIRECT) return "redirect";
    if (namespace === TEMPLATE) return "template";
    if (namespace === MODULE) return "module";
    return rules.articles.includes(namespace) && this.model === WIKITEXT ? "article" : "other";
  }
}

function isSameText(one: ByteBuffer, other: ByteBuffer): boolean {
  return one.length === other.length && sameBytes(one.view, 0, other.view, 0, one.length);
}

/** For dumps from before content models. */
function defaultModel(namespace: number, title: string): string {
  if (namespace === MODULE && !title.endsWith("/doc")) return LUA;
  if (namespace !== USER && namespace !== MEDIAWIKI) return WIKITEXT;
  return title.endsWith(".css") ? "css" : title.endsWith(".js") ? "javascript" : WIKITEXT;
}
