/** Wikis that are all of one odd kind, which nothing was tuned for. */
import { graphTitle as title, page } from "./wikipedia_inputs.ts";

const PROSE = "A sentence of plain words, as most of an article is. ";

function joined(count: number, make: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => make(index)).join("");
}

/** Links to earlier articles, which have the titles that `spell` gives. */
function links(from: number, count: number, spell = title): string {
  return joined(count, (i) => `${PROSE}[[${spell((from * 31 + i * 7919) % (from + 1))}]] `);
}

function usual(index: number, id = index + 1): string {
  return page(id, title(index), links(index, 30));
}

const bengali = (index: number): string => `বাংলা ভাষার নিবন্ধ ${index}`;

/** Each gives the pages that stand for an index. */
export const SHAPES: Record<string, (index: number) => string> = {
  "usual": usual,
  "shuffled-ids": (i) => usual(i, Math.imul(i + 1, 0x9e3779b1) >>> 0),
  "tiny": (i) => page(i + 1, title(i), `[[${title(i >> 1)}]]`),
  "huge": (i) => page(i + 1, title(i), joined(25_000, (j) => `${PROSE}[[${title(j)}]] `)),
  "bengali": (i) => page(i + 1, bengali(i), links(i, 30, bengali)),
  "escaped-links": (i) =>
    page(i + 1, title(i), links(i, 30, (to) => title(to).replace(" ", "%20").replace(" ", "&amp;nbsp;"))),
  "all-repeated": (i) => usual(i).repeat(2),
  "one-redirect-chain": (i) => page(i + 1, title(i), i === 0 ? PROSE : `#REDIRECT [[${title(i - 1)}]]`),
  "template-calls": (i) =>
    page(i + 1, title(i), joined(50, (j) => `{{Cite ${j}|a={{#if:x|b}}}}&lt;ref&gt;{{lang:x}}&lt;/ref&gt;`)),
  "computed-names": (i) =>
    page(2 * i + 1, title(i), `${links(i, 30)}{{Box ${i}/{{{1}}}}}`) + page(2 * i + 2, `Template:Box ${i}/a`, PROSE),
  "deep-templates": (i) =>
    page(2 * i + 1, title(i), `${links(i, 30)}{{Box ${i - i % 100}}}`) +
    page(2 * i + 2, `Template:Box ${i}`, `{{Box ${i + 1}}}`),
  "lua-data": (i) =>
    page(2 * i + 1, title(i), `{{#invoke:Data ${i}|f}}`) +
    page(2 * i + 2, `Module:Data ${i}`, joined(200, (j) => `["key ${j}"] = { 'value', "name: ${i}" },\n`)),
};
