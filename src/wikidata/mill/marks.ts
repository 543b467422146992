import { type Bitmap, createBitmap, setBit } from "../../bytes/bitmap.ts";
import { Ledger } from "../../work/ledger.ts";

/** A bitmap that outlives the process. Setting a bit again changes nothing, so work may be repeated freely. */
export class Marks {
  readonly bitmap: Bitmap;
  isEmpty = true;
  private readonly ledger: Ledger<number[]>;

  constructor(path: string, size: number) {
    this.bitmap = createBitmap(size);
    this.ledger = new Ledger(path);
    for (const bits of this.ledger.entries()) this.set(bits);
  }

  async add(bits: Iterable<number>): Promise<void> {
    const fresh = this.set(bits);
    if (fresh.length > 0) await this.ledger.append(fresh);
  }

  private set(bits: Iterable<number>): number[] {
    const fresh = [];
    for (const bit of bits) if (setBit(this.bitmap, bit)) fresh.push(bit);
    this.isEmpty &&= fresh.length === 0;
    return fresh;
  }
}
