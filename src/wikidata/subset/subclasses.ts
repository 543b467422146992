/** Follows P279 through the dump. It takes a pass over the `entities` section, which is small, not over the input. */
import { type Bitmap, createBitmap, setBit } from "../../bytes/bitmap.ts";
import { lowerBound } from "../../bytes/sorted.ts";
import { inOrder } from "../../work/in_order.ts";
import { Ledger } from "../../work/ledger.ts";
import { codeOf, ID_NUMBERS, numberOf } from "../entity_id.ts";
import type { Range } from "../sort/ranges.ts";
import type { WorkFolder } from "../work_folder.ts";
import type { WorkerPool } from "../worker.ts";

/** The numbers of the items `roots` and of all their subclasses. It is recorded, since milling consumes the ranges. */
export async function findClasses(
  roots: string[],
  ranges: Iterable<Range>,
  folder: WorkFolder,
  pool: WorkerPool,
): Promise<Bitmap> {
  const ledger = new Ledger<number[]>(folder.marks("classes"));
  let [classes] = ledger.entries();
  if (!classes) {
    const edges = await Array.fromAsync(
      inOrder(ranges, 2 * pool.size, (range) => pool.run("subclassEdges", range)),
    );
    classes = descendants(roots.map((root) => numberOf(codeOf(root))), edges);
    await ledger.append(classes);
  }
  const bitmap = createBitmap(ID_NUMBERS);
  for (const number of classes) setBit(bitmap, number);
  return bitmap;
}

/** An edge has the superclass in its upper half and the subclass in its lower half. */
function descendants(roots: number[], parts: BigUint64Array[]): number[] {
  const edges = new BigUint64Array(parts.reduce((total, part) => total + part.length, 0));
  parts.reduce((offset, part) => (edges.set(part, offset), offset + part.length), 0);
  edges.sort();

  const seen = createBitmap(ID_NUMBERS), found = roots.filter((root) => setBit(seen, root));
  for (const superclass of found) {
    const first = BigInt(superclass) << 32n;
    for (const edge of edges.subarray(lowerBound(edges, first), lowerBound(edges, first + (1n << 32n)))) {
      const subclass = Number(edge - first);
      if (setBit(seen, subclass)) found.push(subclass);
    }
  }
  return found;
}
