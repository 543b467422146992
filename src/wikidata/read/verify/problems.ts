import { printable } from "../../../work/terminal_text.ts";

const MAX_SHOWN = 50;

/** Tells each problem as it is found, since a full check takes long. */
export class Problems {
  count = 0;

  add(subject: string, problem: string): void {
    if (++this.count <= MAX_SHOWN) console.error(printable(`${subject}: ${problem}`));
    else if (this.count === MAX_SHOWN + 1) console.error("Further problems are only counted");
  }
}

/** Counts the cases of one problem, and keeps the first few. */
export class Cases {
  count = 0;
  private readonly examples: string[] = [];

  add(describe: () => string): void {
    if (this.count++ < 5) this.examples.push(describe());
  }

  toString(): string {
    return [...new Set(this.examples)].join(", ") + (this.count > this.examples.length ? ", ..." : "");
  }
}
