/** How often a seeded trial is repeated: `quick` times, unless WIKIMILL_ROUNDS asks for the long version. */
export function rounds(quick: number): number {
  return Math.max(quick, Number(Deno.env.get("WIKIMILL_ROUNDS") ?? 0));
}
