/** Named totals. */
export type Counts = Record<string, number>;

export function addCount(counts: Counts, name: string, amount: number): void {
  if (amount !== 0) counts[name] = (counts[name] ?? 0) + amount;
}

export function addCounts(counts: Counts, more: Counts): void {
  for (const name in more) addCount(counts, name, more[name]);
}

export function totalOf(counts: Counts): number {
  return Object.values(counts).reduce((total, count) => total + count, 0);
}
