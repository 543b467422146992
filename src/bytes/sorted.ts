/** The index of the first of the ascending `values` that is not below `value`. */
export function lowerBound<Value>(values: ArrayLike<Value>, value: Value): number {
  let low = 0, high = values.length;
  while (low < high) {
    const middle = low + high >>> 1;
    if (values[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}
