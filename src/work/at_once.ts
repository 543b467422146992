/**
 * Maps `items` with up to `limit` calls running. After a failure no more are started, and it is thrown once the
 * others have ended, so that nothing goes on behind the caller's back.
 */
export async function mapAtOnce<Item, Result>(
  items: Iterable<Item>,
  limit: number,
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const all = [...items], queue = all.entries(), results: Result[] = [], failures: unknown[] = [];
  async function workOnRest(): Promise<void> {
    for (const [index, item] of queue) {
      if (failures.length > 0) return;
      results[index] = await work(item);
    }
  }
  const lanes = Array.from({ length: Math.min(limit, all.length) }, workOnRest);
  await Promise.all(lanes.map((lane) => lane.catch((error) => failures.push(error))));
  if (failures.length > 0) throw failures[0];
  return results;
}
