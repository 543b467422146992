import { CATEGORY, FILE, MAIN } from "../site.ts";

/** The page whose text is being scanned. */
export interface Host {
  namespace: number;
  title(): string;
}

/** The title that `/sub` or `../sibling` means on `host`, or undefined where it is a title like any other. */
export function relativeTitle(written: string, host: Host): string | undefined {
  const match = /^\s*(?:\/|((?:\.\.\/)+))([^#]*)/.exec(written);
  if (!match || [MAIN, FILE, CATEGORY].includes(host.namespace)) return undefined;
  const levels = host.title().split("/"), kept = levels.length - (match[1] ?? "").length / "../".length;
  if (kept < 1) return undefined;
  const name = match[2].trim().replace(/(?<!\/)\/+$/, "").trim();
  return [...levels.slice(0, kept), ...name ? [name] : []].join("/");
}

export function mayBeRelative(firstByte: number): boolean {
  return firstByte === 46 || firstByte === 47;
}
