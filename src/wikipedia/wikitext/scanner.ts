/** Finds all that a page refers to. */
import { ByteBuffer, textOf } from "../../bytes/byte_buffer.ts";
import { setText } from "../scanning.ts";
import { MAIN } from "../site.ts";
import type { TitleParser } from "../title.ts";
import { LinkScanner } from "./links.ts";
import { scanLua } from "./lua.ts";
import { type PassageSink, Preprocessor } from "./preprocessor.ts";
import { INCLUDED, type ReferenceSink, VIEWED } from "./reference.ts";
import type { Host } from "./subpages.ts";
import { TemplateScanner } from "./templates.ts";
import { Uses } from "./uses.ts";

export const WIKITEXT = "wikitext", LUA = "Scribunto";

export class PageScanner implements Host, PassageSink {
  namespace = MAIN;
  private pageTitle = new ByteBuffer();
  private wantsLinks = true;
  private readonly preprocessor = new Preprocessor(this);
  private readonly uses: Uses;
  private readonly links: LinkScanner;
  private readonly templates: TemplateScanner;
  private readonly luaString = new ByteBuffer();

  constructor(titles: TitleParser, sink: ReferenceSink) {
    this.uses = new Uses(titles, sink);
    this.links = new LinkScanner(titles, sink, this);
    this.templates = new TemplateScanner(this.uses, this);
  }

  /**
   * Links and categories are those of the page as it is shown. Returns whether it was read a second time, as included.
   * If not, what it uses when shown it also uses when included.
   */
  scan(namespace: number, title: ByteBuffer, model: string, text: ByteBuffer): boolean {
    this.namespace = namespace;
    this.pageTitle = title;
    this.uses.context = VIEWED;
    this.wantsLinks = model === WIKITEXT;
    if (model === LUA) {
      const scanString = (string: string): void => this.preprocessor.run(setText(this.luaString, string), false);
      scanLua(textOf(text.bytes, 0, text.length), this.uses, scanString);
    }
    if (model !== WIKITEXT) return false;

    this.preprocessor.run(text, false);
    if (!this.preprocessor.hasIncludeTags) return false;
    this.uses.context = INCLUDED;
    this.wantsLinks = false;
    this.preprocessor.run(text, true);
    return true;
  }

  title(): string {
    return textOf(this.pageTitle.bytes, 0, this.pageTitle.length);
  }

  scanPassage(text: ByteBuffer, showsLinks: boolean): void {
    if (showsLinks && this.wantsLinks) this.links.scan(text);
    this.templates.scan(text);
  }

  useStyles(source: string): void {
    this.uses.named(source, true);
  }
}
