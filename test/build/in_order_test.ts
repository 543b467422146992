import assert from "node:assert/strict";
import { inOrder } from "../../src/work/in_order.ts";

// Deno's own iterator over a stream drops and reorders items when it is asked for three at once.
Deno.test("inOrder gives every item of a stream in order, whatever the window", async () => {
  for (let length = 0; length < 8; length++) {
    for (let window = 1; window < 8; window++) {
      const items = Array.from({ length }, (_, i) => i);
      const results = inOrder(ReadableStream.from(items), window, (item) => Promise.resolve(item));
      assert.deepEqual(await Array.fromAsync(results), items, `with a window of ${window}`);
    }
  }
});
