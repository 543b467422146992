/** Makes the dumps that the Wikipedia benchmark reads. */
import { Buffer } from "node:buffer";
import { TextWriter } from "../../src/wikipedia/text_writer.ts";

const HEAD = '<mediawiki version="0.11" xml:lang="en">\n';
const TAIL = "</mediawiki>\n";

function writeDump(path: string, head: string, pages: Iterable<string>): void {
  using file = new TextWriter(path);
  file.write(head);
  for (const page of pages) file.write(page);
  file.write(TAIL);
  file.flush();
}

export function page(id: number, title: string, text: string): string {
  const [namespace, model] = title.startsWith("Module:")
    ? [828, "Scribunto"]
    : [title.startsWith("Template:") ? 10 : 0, "wikitext"];
  return `<page><title>${title}</title><ns>${namespace}</ns><id>${id}</id><revision><id>${id}</id>` +
    `<timestamp>2026-01-01T00:00:00Z</timestamp><model>${model}</model><text>${text}</text></revision></page>\n`;
}

/** Repeats the pages of a real dump under new ids and titles. The text stays as it is. */
export function growDump(path: string, xml: string, bytes: number): void {
  const pages = xml.match(/<page>[^]*?<\/page>\n?/g) ?? [];
  const copies = Math.ceil(bytes / new TextEncoder().encode(pages.join("")).length);
  writeDump(
    path,
    xml.slice(0, xml.indexOf("<page>")),
    function* (): Generator<string> {
      for (let copy = 0, id = 1; copy < copies; copy++) {
        const titleEnd = copy > 0 ? ` (${copy})</title>` : "</title>";
        for (const original of pages) yield original.replace("</title>", titleEnd).replace(/<id>\d+/, `<id>${id++}`);
      }
    }(),
  );
}

const TOPIC_SIZE = 500;
const SHARE_IN_TOPIC = 0.7;

export function graphTitle(article: number): string {
  return `Subject ${(Math.imul(article, 0x9e3779b1) >>> 0).toString(36)} page`;
}

/**
 * Articles that hold nothing but links, each to a different article. Most stay within a topic, whose articles lie
 * scattered over the dump, so that PageRank settles slowly and the cache is of little help. The rest favour a few.
 */
export function writeGraphDump(path: string, articles: number, links: number): void {
  const topics = Math.ceil(articles / TOPIC_SIZE);
  let state = 1;
  const random = (): number => {
    state ^= state << 13;
    state ^= state >>> 17;
    return ((state ^= state << 5) >>> 0) / 2 ** 32;
  };
  writeDump(
    path,
    HEAD,
    function* (): Generator<string> {
      for (let article = 0, left = links; article < articles; article++) {
        const mean = left / (articles - article), targets = new Set<number>();
        const degree = Math.min(
          left,
          articles >> 1,
          article === articles - 1 ? left : Math.round(-mean * Math.log(random())),
        );
        while (targets.size < degree) {
          const target = random() < SHARE_IN_TOPIC
            ? article % topics + topics * Math.floor(TOPIC_SIZE * random())
            : Math.floor(articles * random() ** 3) * 7919 % articles;
          if (target !== article && target < articles) targets.add(target);
        }
        left -= degree;
        yield page(
          3 * article + 1,
          graphTitle(article),
          Array.from(targets, (to) => `[[${graphTitle(to)}]] `).join(""),
        );
      }
    }(),
  );
}

/** A page that is `unit` over and over. With `closing`, its second half is that. */
export function writeHostileDump(path: string, [unit, closing = ""]: string[], bytes: number): void {
  const times = Math.ceil(bytes / (unit.length + closing.length));
  const text = (unit.repeat(times) + closing.repeat(times)).replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  writeDump(path, HEAD, [page(1, "Hostile", text)]);
}

/** Writes the pages that `pagesAt` gives for 0, 1, 2 and on, until they take `bytes`. */
export function writeShapedDump(path: string, pagesAt: (index: number) => string, bytes: number): void {
  writeDump(
    path,
    HEAD,
    function* (): Generator<string> {
      for (let index = 0; bytes > 0; index++) {
        const pages = pagesAt(index);
        bytes -= Buffer.byteLength(pages);
        yield pages;
      }
    }(),
  );
}
