/**
 * Starts `work` on up to `window` items at once and yields the results in the order of the items. An error, from the
 * source or from the work, is thrown in its turn, after the results that precede it.
 */
export async function* inOrder<Item, Result>(
  source: AsyncIterable<Item> | Iterable<Item>,
  window: number,
  work: (item: Item) => Promise<Result>,
): AsyncGenerator<Result> {
  // A generator queues the calls that overlap. Deno's iterator over a stream would lose and reorder items.
  const items = async function* (): AsyncGenerator<Item> {
    yield* source;
  }();
  const started: Promise<{ result: Result } | undefined>[] = [];
  let isWanted = true;
  try {
    while (true) {
      while (started.length < window) {
        const next = items.next().then(async (item) =>
          item.done || !isWanted ? undefined : { result: await work(item.value) }
        );
        next.catch(() => {});
        started.push(next);
      }
      const finished = await started.shift();
      if (!finished) return;
      yield finished.result;
    }
  } finally {
    isWanted = false;
    // Not awaited: the source may be waiting for a pipe that stays open.
    items.return(undefined).catch(() => {});
  }
}
