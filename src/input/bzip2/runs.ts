// Undoes the first thing that bzip2 does: four equal bytes are followed by a count of further copies.

/** Writes the expanded `text` to `output` at `at`, and returns where it ends. */
export function expandRuns(text: Uint8Array, output: Uint8Array, at: number): number {
  const view = new DataView(text.buffer, text.byteOffset, text.length);
  for (let from = 0; from < text.length;) {
    const count = findCount(view, from, text.length);
    output.set(text.subarray(from, count), at);
    at += count - from;
    if (count < text.length) output.fill(text[count - 1], at, at += text[count]);
    from = count + 1;
  }
  return at;
}

/** The position after the next four equal bytes, or `end`. */
function findCount(view: DataView, from: number, end: number): number {
  for (let at = from; at + 4 <= end; at++) {
    while (at + 8 <= end && !mayStartRun(view, at)) at += 4;
    const word = view.getInt32(at, true);
    if (word === (word << 8 | word >>> 24)) return at + 4;
  }
  return end;
}

/** A run that starts at one of the four bytes from `at` has three equal bytes at `at + 1` or at `at + 3`. */
function mayStartRun(view: DataView, at: number): boolean {
  const differences = view.getInt32(at + 1, true) ^ view.getInt32(at + 2, true);
  return (differences & 0xffff) === 0 || differences >>> 16 === 0;
}
