/** Reports the pages that a page needs, for wikitext and Lua alike. */
import { MAIN, TEMPLATE } from "../site.ts";
import { IN_CALL, type TitleParser } from "../title.ts";
import { CERTAIN, type ReferenceSink, USE, USE_BY_PREFIX } from "./reference.ts";

export class Uses {
  /** `VIEWED`, `INCLUDED` or both. */
  context = 0;

  constructor(readonly titles: TitleParser, private readonly sink: ReferenceSink) {}

  /** Reports the title that was parsed last. */
  parsed(isCertain: boolean): void {
    const { titles, context } = this;
    if (titles.namespace >= 0) this.sink.add(USE, titles, isCertain && !titles.isForeign ? context | CERTAIN : context);
  }

  named(name: string, isCertain: boolean, namespace = TEMPLATE, place = IN_CALL): void {
    if (this.titles.parseText(name.trim(), namespace, place)) this.parsed(isCertain);
  }

  /** A name that starts with `start` and goes on in a way that is computed, perhaps with nothing. */
  prefixed(start: string, namespace = TEMPLATE, place = IN_CALL): void {
    const titles = this.titles;
    this.named(start, false, namespace, place);
    // With a letter in place of the rest, a space at the end survives and an empty start is valid.
    if (start.includes("#") || !titles.parseText(`${start.trimStart()}X`, namespace, place)) return;
    titles.title.length--;
    if (titles.namespace > MAIN) this.sink.add(USE_BY_PREFIX, titles, this.context | CERTAIN);
  }
}
