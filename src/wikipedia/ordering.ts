/** Sorts millions of articles by numbers, without a call for each comparison. */

export function allArticles(count: number): Uint32Array {
  return new Uint32Array(count).map((_, article) => article);
}

/** By a whole number below 2^32, lowest first. Equal articles keep their order. */
export function sortedBy(articles: Uint32Array, keyOf: (article: number) => number): Uint32Array {
  const pairs = new Uint32Array(2 * articles.length);
  for (let i = 0; i < articles.length; i++) {
    pairs[2 * i] = i;
    pairs[2 * i + 1] = keyOf(articles[i]);
  }
  new BigUint64Array(pairs.buffer).sort();
  return articles.map((_, i) => articles[pairs[2 * i]]);
}

/** Highest first. The bits of floats that are not negative have the order of the floats. */
export function sortedByScore(articles: Uint32Array, scores: Float32Array): Uint32Array {
  const bits = new Uint32Array(scores.buffer);
  return sortedBy(articles, (article) => ~bits[article]);
}
