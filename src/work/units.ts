export const KIB = 2 ** 10;
export const MIB = 2 ** 20;

const PREFIXES = ["", "k", "m", "g", "t"];

/** Reads `500MiB`, `1.5 GB`, `20k` or a bare number of bytes. `kB` is 1000 bytes and `KiB` 1024. */
export function parseBytes(text: string): number | undefined {
  const match = /^(\d+(?:\.\d+)?)\s*(?:([kmgt])(i?))?b?$/.exec(text.trim().toLowerCase());
  if (!match) return undefined;
  return Math.round(Number(match[1]) * (match[3] ? 1024 : 1000) ** PREFIXES.indexOf(match[2] ?? ""));
}

export function formatBytes(bytes: number): string {
  const power = Math.min(PREFIXES.length - 1, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  const scaled = bytes / 1000 ** power;
  return `${scaled.toFixed(power > 0 && scaled < 100 ? 1 : 0)} ${["B", "kB", "MB", "GB", "TB"][power]}`;
}

export function formatSeconds(seconds: number): string {
  if (seconds < 60) return `${seconds.toFixed(seconds < 10 ? 1 : 0)} s`;
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return `${minutes} min ${Math.floor(seconds % 60)} s`;
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** Groups the digits by hand, since loading `Intl` takes longer than a small build. */
export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** `counted(1, "entity", "entities")` is "1 entity". */
export function counted(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}
