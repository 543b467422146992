import { type Bitmap, createBitmap, setBit } from "../../bytes/bitmap.ts";
import { Ledger } from "../../work/ledger.ts";

/** A bitmap that outlives the process. Setting a bit again changes nothing, so work may be repeated freely. */
export class Marks {
  readonly bitmap: Bitmap;
  private isEmpty = true;
  private readonly ledger: Ledger<number[]>;

  constructor(path: string, size: number) {
    this.bitmap = createBitmap(size);
    this.ledger = new Ledger(path);
    for (const steps of this.ledger.entries()) {
      let bit = 0;
      this.set(steps.map((step) => bit += step));
    }
  }

  /** Undefined while no bit is set, which spares a look-up for each record. */
  get ifAny(): Bitmap | undefined {
    return this.isEmpty ? undefined : this.bitmap;
  }

  async add(bits: Iterable<number>): Promise<void> {
    const fresh = this.set(bits);
    // The steps from one bit to the next take fewer digits than the bits.
    if (fresh.length > 0) await this.ledger.append(fresh.map((bit, i) => bit - (fresh[i - 1] ?? 0)));
  }

  private set(bits: Iterable<number>): number[] {
    const fresh = [];
    for (const bit of bits) if (setBit(this.bitmap, bit)) fresh.push(bit);
    this.isEmpty &&= fresh.length === 0;
    return fresh;
  }
}
