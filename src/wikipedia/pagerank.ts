import type { Graph } from "./graph.ts";

const DAMPING = 0.85;
/** It stops when a round moves less than this in all, which the damping ensures within 90 rounds. */
const TOLERANCE = 1e-6;

export interface Personalisation {
  /** Where the reader starts again, rather than at any article. */
  favorites: number[];
  /** Articles whose links are not followed. */
  isBarred: Uint8Array;
}

/**
 * The share of time that a reader who follows links at random spends on each article. The scores are rounded to single
 * precision, so that the order in which equal shares were added does not tell equal articles apart.
 */
export function pageRank(graph: Graph, personalisation?: Personalisation): Float32Array {
  const isBarred = personalisation?.isBarred ?? new Uint8Array(graph.size);
  const restart = (scores: Float64Array, amount: number): void => {
    const favorites = personalisation?.favorites;
    if (favorites) { for (const favorite of favorites) scores[favorite] += amount / favorites.length; }
    else for (let i = 0; i < scores.length; i++) scores[i] += amount / scores.length;
  };
  let scores = new Float64Array(graph.size), next = new Float64Array(graph.size);
  restart(scores, 1);
  do {
    restart(next, 1 - followLinks(graph, isBarred, scores, next.fill(0)));
    [scores, next] = [next, scores];
  } while (distance(scores, next) > TOLERANCE);
  return new Float32Array(scores);
}

/** Returns how much was passed on in all. */
function followLinks(graph: Graph, isBarred: Uint8Array, scores: Float64Array, next: Float64Array): number {
  const { size, starts, targets } = graph;
  let passed = 0;
  for (let article = 0; article < size; article++) {
    const start = starts[article], end = starts[article + 1], score = DAMPING * scores[article];
    if (start === end || score === 0 || isBarred[article] === 1) continue;
    const share = score / (end - start);
    for (let i = start; i < end; i++) next[targets[i]] += share;
    passed += score;
  }
  return passed;
}

function distance(one: Float64Array, other: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < one.length; i++) sum += Math.abs(one[i] - other[i]);
  return sum;
}
