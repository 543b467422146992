import { syncFiles } from "../../work/files.ts";
import { inOrder } from "../../work/in_order.ts";
import { Ledger } from "../../work/ledger.ts";
import type { WorkFolder } from "../work_folder.ts";
import type { WorkerPool } from "../worker.ts";
import type { Block } from "./block.ts";
import type { BlockTable } from "./block_table.ts";
import { blockBytesFor, findCrowding } from "./ranges.ts";
import type { Section } from "./section.ts";

/**
 * Merges wide blocks, pass after pass, until every range fits in memory. This is all the sorting that a section needs
 * before it is milled. The passes follow from the table alone, so a rerun repeats them from the ledger without work.
 */
export async function narrowBlocks(
  table: BlockTable,
  section: Section,
  rangeBytes: number,
  folder: WorkFolder,
  pool: WorkerPool,
): Promise<void> {
  const ledger = new Ledger<Block[]>(folder.mergeLedger(section));
  using recorded = ledger.entries();
  let merges = 0;
  for (let excessBefore = Infinity;;) {
    const { groups, excess } = findCrowding(table, rangeBytes);
    if (groups.length === 0 || excess >= excessBefore) return;
    excessBefore = excess;

    const release = table.trackRuns();
    table.retire(groups);
    const results = inOrder(groups, pool.size + 1, async (group) => {
      const path = folder.mergedRun(section, merges++), known: Block[] | undefined = recorded.next().value;
      const job = { blocks: table.list(group), blockBytes: blockBytesFor(rangeBytes), path };
      return { group, path, blocks: known ?? await pool.run("regroup", job), isNew: !known };
    });
    for await (const { group, path, blocks, isNew } of results) {
      if (isNew) {
        await syncFiles([path]);
        await ledger.append(blocks);
      }
      table.addRun(path, blocks);
      folder.discard(release(group));
    }
  }
}
