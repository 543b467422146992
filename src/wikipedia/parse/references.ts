/**
 * Records what each page refers to, once each. A page is its id and `flags`, then for each reference its `flags`,
 * namespace and title, and then `END_OF_PAGE`.
 */
import { grown } from "../../bytes/grown.ts";
import { allocateKeys, KeySet } from "../key_set.ts";
import type { TitleParser } from "../title.ts";
import { CATEGORY_LINK, INCLUDED, LINK, type ReferenceSink, USE, USE_BY_PREFIX } from "../wikitext/reference.ts";
import { RecordWriter } from "./records.ts";

export const END_OF_PAGE = -1;
/** A reference's type is stored above its flags. */
export const TYPE_SHIFT = 4;

class Seen {
  readonly titles = new KeySet(allocateKeys(1000, 30_000, ArrayBuffer));
  /** Where the flags of each are. */
  positions: Int32Array = new Int32Array(1000);
}

export class ReferenceWriter implements ReferenceSink {
  readonly records = new RecordWriter();
  private readonly seen = [LINK, CATEGORY_LINK, USE, USE_BY_PREFIX].map(() => new Seen());
  private pageFlags = 0;

  startPage(id: number): void {
    this.records.word(id);
    this.pageFlags = this.records.word(0);
  }

  add(type: number, { title, namespace }: TitleParser, flags: number): void {
    const seen = this.seen[type], count = seen.titles.size, number = seen.titles.intern(title.view, 0, title.length);
    if (number < count) {
      this.records.buffer.bytes[seen.positions[number]] |= flags;
      return;
    }
    if (number === seen.positions.length) seen.positions = grown(seen.positions);
    seen.positions[number] = this.records.word(type << TYPE_SHIFT | flags);
    this.records.word(namespace);
    this.records.string(title);
  }

  /** Unless the page was also scanned as included, all its references hold for that too. */
  endPage(wasScannedAsIncluded: boolean): void {
    if (!wasScannedAsIncluded) this.records.buffer.bytes[this.pageFlags] = INCLUDED;
    this.records.word(END_OF_PAGE);
    for (const { titles } of this.seen) titles.clear();
  }
}
