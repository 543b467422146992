/** A growing list of 32-bit integers that keeps its memory when `length` is set back. */
export class IntList {
  items: Int32Array = new Int32Array(32);
  length = 0;

  push(item: number): void {
    if (this.length === this.items.length) this.#grow();
    this.items[this.length++] = item;
  }

  #grow(): void {
    const old = this.items;
    this.items = new Int32Array(2 * old.length);
    this.items.set(old);
  }
}
