import assert from "node:assert/strict";
import { BlockTable } from "../../src/wikidata/sort/block_table.ts";
import { findCrowding, rangesOf } from "../../src/wikidata/sort/ranges.ts";

// The plan is made from bounds alone, so it can be tried at scale on runs that are only lists of ids.
const RECORDS_PER_BLOCK = 4, RANGE = 96 * RECORDS_PER_BLOCK, CHUNKS = 3000, CHUNK = 80;

function plan(idOf) {
  const table = new BlockTable(), idsOfBlock = [];
  const addRun = (ids) => {
    ids.sort((one, other) => one - other);
    const blocks = [];
    for (let i = 0; i < ids.length; i += RECORDS_PER_BLOCK) {
      const own = ids.slice(i, i + RECORDS_PER_BLOCK);
      blocks.push(["all", own[0], "all", own.at(-1), idsOfBlock.push(own) - 1, 0, own.length]);
    }
    table.addRun(`run${idsOfBlock.length}`, blocks);
  };
  for (let chunk = 0; chunk < CHUNKS; chunk++) addRun(Array.from({ length: CHUNK }, (_, i) => idOf(chunk * CHUNK + i)));

  let merged = 0;
  for (let passes = 0, groups; (groups = findCrowding(table, RANGE).groups).length > 0; passes++) {
    assert.ok(passes < 6, "the passes do not converge");
    const gone = new Set(groups.flat());
    table.live = table.live.filter((block) => !gone.has(block));
    for (const group of groups) addRun(group.flatMap((block) => idsOfBlock[block]));
    merged += gone.size * RECORDS_PER_BLOCK;
  }

  let found = 0, largest = 0;
  for (const { from, to, blocks } of rangesOf(table, RANGE)) {
    const ids = [...blocks.values()].flat().flatMap(([block]) => idsOfBlock[block]);
    found += ids.filter((id) => id >= from[1] && (to[0] !== "all" || id < to[1])).length;
    largest = Math.max(largest, ids.length);
  }
  assert.equal(found, CHUNKS * CHUNK, "every record is in exactly one range");
  assert.ok(largest <= 3.1 * RANGE, `a range loads ${largest / RANGE} times its size`);
  return merged / found;
}

const TOTAL = CHUNKS * CHUNK;
const scattered = (n) => n * 104729 % TOTAL;
const sharded = (n) => n % (TOTAL / 8) * 8 + Math.floor(n / (TOTAL / 8));

Deno.test("shards in order are milled with no merging first", () => assert.equal(plan(sharded), 0));

Deno.test("stray ids cost a merge of little more than their own blocks", () => {
  assert.ok(plan((n) => n % CHUNK === 0 ? scattered(n) + 0.5 : sharded(n)) < 0.5);
});

Deno.test("shuffled ids take a few passes, after which every range fits", () => assert.ok(plan(scattered) < 3.5));
