/**
 * Every record carries its source: which entity of the input it is from, and that entity's set, as one number. Among
 * entities with the same id, a later one has a greater source.
 */
import type { EntitySet } from "../sets.ts";

/** More than a chunk can hold. */
const RANKS = 2 ** 25;

/** `rank` is the entity's place in its sorted chunk. */
export function sourceOf(chunk: number, rank: number, set: EntitySet): number {
  return 2 * (chunk * RANKS + rank) + set;
}

export function setOf(source: number): EntitySet {
  return (source & 1) as EntitySet;
}

/** Numbers the input's entities without gaps, given how many come before each chunk. */
export function serialOf(source: number, entitiesBefore: Float64Array): number {
  return entitiesBefore[Math.floor(source / (2 * RANKS))] + (source >> 1 & RANKS - 1);
}
