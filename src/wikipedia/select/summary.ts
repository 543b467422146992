import { counted, formatBytes, formatCount, formatSeconds } from "../../work/units.ts";
import type { SelectSummary } from "./select.ts";

export function summarise(summary: SelectSummary, out: string, seconds: number): string {
  const { articles, reasons, links, linksInside, missing, unknowable, unusedFavorites } = summary;
  const share = links === 0 ? "none" : `${(100 * linksInside / links).toFixed(1)}%`;
  const lines = [
    `Selected ${formatCount(articles)} of ${counted(summary.allArticles, "article")} into ${out} ` +
    `in ${formatSeconds(seconds)}: ${formatBytes(summary.bytes)} of text`,
    `  ${counted(reasons.favorite, "favorite")}, ${formatCount(reasons.linked)} linked, ` +
    `${formatCount(reasons.ranked)} by rank`,
    `  ${share} of their ${counted(links, "link")} to articles stay inside the selection`,
    `  pages.xml (${formatBytes(summary.xmlBytes)}) adds ${counted(summary.redirects, "redirect")} and ` +
    counted(summary.included, "template, module or style page", "templates, modules and style pages"),
  ];
  if (unusedFavorites > 0) lines.push(`Could not use ${counted(unusedFavorites, "line")} of the favorites: see above`);
  if (missing > 0) {
    lines.push(`Used but not in the dump: ${counted(missing, "template or module", "templates or modules")}`);
  }
  if (unknowable > 0) {
    lines.push(
      `A name that is wholly computed, in ${counted(unknowable, "page")}, may mean a template that is left out`,
    );
  }
  return lines.join("\n");
}
