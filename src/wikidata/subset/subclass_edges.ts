import { ByteBuffer } from "../../bytes/byte_buffer.ts";
import { lineageAt } from "../entity_header.ts";
import { idCode, numberOf, parseId, spellId } from "../entity_id.ts";
import { chooseEntities, type EntityRecord } from "../mill/repeats.ts";
import { loaded, mergeBlocks } from "../sort/merge.ts";
import type { Range } from "../sort/ranges.ts";

/** A worker's job: the P279 statements of the items in one range of the `entities` section. */
export function subclassEdges({ blocks, from, to }: Range): BigUint64Array {
  const edges: bigint[] = [], id = new ByteBuffer();
  function addEdges(entity: EntityRecord): void {
    for (const superclass of lineageAt(loaded.view, entity.start).superclasses) {
      spellId(entity.id, id);
      const code = parseId(id.bytes, 0, id.length), subclass = numberOf(code);
      if (code === idCode("Q", subclass)) edges.push(BigInt(superclass) << 32n | BigInt(subclass));
    }
  }
  for (const merge of mergeBlocks(blocks, from, to)) chooseEntities(merge, addEdges, () => {});
  return new BigUint64Array(edges);
}
