import { InvalidArgumentError } from "@commander-js/extra-typings";
import { formatBytes, parseBytes } from "../work/units.ts";

/** Parses a whole number of at least 1. */
export function count(text: string): number {
  const number = /^\d+$/.test(text.trim()) ? Number(text) : 0;
  if (number < 1 || !Number.isSafeInteger(number)) throw new InvalidArgumentError("Give a whole number, 1 or more.");
  return number;
}

export function countFromZero(text: string): number {
  if (/^\d{1,9}$/.test(text.trim())) return Number(text);
  throw new InvalidArgumentError("Give a whole number, 0 or more.");
}

/** Parses values parted by commas or spaces, and adds them to those of an earlier use of the flag. */
export function list(text: string, earlier: string[] = []): string[] {
  const values = text.split(/[\s,]+/).filter((value) => value !== "");
  if (values.length === 0) throw new InvalidArgumentError("Give one or more values, with commas between them.");
  return [...earlier, ...values];
}

/** Makes a parser of sizes from `least` to `most` bytes. */
export function size(least: number, most = Infinity): (text: string) => number {
  return (text) => {
    const bytes = parseBytes(text);
    if (bytes === undefined) throw new InvalidArgumentError("Give a size such as 500MiB or 2GB.");
    if (bytes < least) throw new InvalidArgumentError(`Give at least ${formatBytes(least)}.`);
    if (bytes > most) throw new InvalidArgumentError(`Give at most ${formatBytes(most)}.`);
    return bytes;
  };
}
