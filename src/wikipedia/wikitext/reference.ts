/** What a page's text can refer to. */
import type { TitleParser } from "../title.ts";

export const LINK = 0;
export const CATEGORY_LINK = 1;
/** A template, module, style sheet or other page that is needed to show this one. */
export const USE = 2;
/** Such a page, of whose name only the start is written out. That start may be empty. */
export const USE_BY_PREFIX = 3;

/** The reference is made when the page itself is shown, or when it is included in another. */
export const VIEWED = 1, INCLUDED = 2;
/** Without this flag, the text may as well mean something else, and counts only if the page exists. */
export const CERTAIN = 4;

export interface ReferenceSink {
  /** Is called in the order of the text, except that the contents of tags such as `<ref>` come last. */
  add(type: number, titles: TitleParser, flags: number): void;
}
