/**
 * Every record carries its source: which entity of the input it is from, and that entity's set, as one number. Among
 * entities with the same id, a later one has a greater source.
 */
import type { EntitySet } from "../sets.ts";

/** More than a chunk can hold. */
const INDEXES = 2 ** 25;

/** `index` is the entity's place in its chunk. */
export function sourceOf(chunk: number, index: number, set: EntitySet): number {
  return 2 * (chunk * INDEXES + index) + set;
}

export function setOf(source: number): EntitySet {
  return (source & 1) as EntitySet;
}

/** Numbers the input's entities without gaps, given how many come before each chunk. */
export function serialOf(source: number, entitiesBefore: Float64Array): number {
  return entitiesBefore[Math.floor(source / (2 * INDEXES))] + (source >> 1 & INDEXES - 1);
}
