/** Reads the pages of a batch, and turns what is wrong with it into a message. */
import { UserError } from "../../work/errors.ts";
import { printable } from "../../work/terminal_text.ts";
import { describeSite, isSameWiki, type Site } from "../site.ts";
import { ExportReader } from "../xml/document.ts";
import { Page, StubError } from "../xml/page.ts";
import { CutOffError, XmlError, XmlReader } from "../xml/reader.ts";
import type { Batch } from "./batches.ts";

export type BatchXml = Pick<Batch, "name" | "bytes" | "length" | "offset"> & { isLast: boolean };

const page = new Page();

/** What the first batch of a dump says of its wiki, or undefined if it ends before its first page. */
export function siteOf(batch: BatchXml): Site | undefined {
  const document = new ExportReader(new XmlReader(batch.bytes, batch.length), false);
  try {
    return document.nextPage() ? document.site : undefined;
  } catch (error) {
    if (!(error instanceof CutOffError)) throw explained(error, batch, "");
  }
}

/** Shows `visit` each whole page. Tells whether the batch ends with the end of the document. */
export function walkPages(batch: BatchXml, site: Site, visit: (page: Page) => void): boolean {
  const xml = new XmlReader(batch.bytes, batch.length), document = new ExportReader(xml, batch.offset > 0);
  let checked: Site | undefined;
  try {
    for (page.title.length = 0; document.nextPage(); page.title.length = 0) {
      if (document.site !== checked) checkSameWiki(batch.name, checked = document.site!, site);
      page.read(xml);
      visit(page);
    }
    return !document.isOpen;
  } catch (error) {
    if (error instanceof CutOffError && batch.isLast) return false;
    const cause = error instanceof CutOffError ? new XmlError(xml.position, "what starts here never ends") : error;
    throw explained(cause, batch, page.title.length > 0 ? `, page "${printable(page.titleText.slice(0, 255))}"` : "");
  }
}

function checkSameWiki(name: string, found: Site, expected: Site): void {
  if (isSameWiki(found, expected)) return;
  throw new UserError(
    `${name} has pages of ${describeSite(found)}, but those before them are of ${describeSite(expected)}. ` +
      "Parse each wiki into a folder of its own.",
  );
}

function explained(error: unknown, { name, offset }: BatchXml, where: string): unknown {
  if (error instanceof StubError) {
    return new UserError(`Cannot read ${name}: it is a stub dump, which has no text. Give pages-articles instead.`);
  }
  if (!(error instanceof XmlError)) return error;
  return new UserError(
    `${name}, byte ${offset + error.position} of the XML${where}: ${printable(error.message)}. ` +
      "Download the dump again, or mend it there.",
  );
}
