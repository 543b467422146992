/** A copy of `items` with room for as many more. */
export function grown(items: Int32Array): Int32Array {
  const larger = new Int32Array(2 * items.length);
  larger.set(items);
  return larger;
}
