/** Text in the form in which the wiki stores it. */
export function storedTerm(text: string): string {
  // The look-behind keeps a long run of inner spaces from being scanned once for each of them.
  return text.replace(/\p{Cc}+/gu, " ").replace(/^\p{Z}+|(?<!\p{Z})\p{Z}+$/gu, "").normalize("NFC");
}

export function storedTitle(text: string): string {
  return storedTerm(text.replace(/[ _]+/g, " "));
}

export function capitalised(title: string): string {
  return title.replace(/^./u, (first) => first.toUpperCase());
}

/** A URL as an export writes it. */
export function exportedUrl(url: string): string {
  return url.replace(/[ "<>\\`^|{}]/g, encodeURIComponent);
}

/** The datatypes whose values are pages on Wikimedia Commons, with the start of their IRIs after the scheme. */
export const COMMONS_PAGES: Record<string, string | undefined> = {
  "commonsMedia": "://commons.wikimedia.org/wiki/Special:FilePath/",
  "geo-shape": "://commons.wikimedia.org/data/main/",
  "tabular-data": "://commons.wikimedia.org/data/main/",
};
