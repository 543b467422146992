/** An entity's quarantined members, as a tree shaped like its JSON. */
import { mapOf, type Step, tableOf } from "./dump_shape.ts";

export interface Member {
  steps: Step[];
  reason: string;
  /** JSON, on one line. */
  raw: string;
}

/** What was taken from one value: all of it, or some of what is inside. */
export class Patch {
  raw: string | undefined;
  inside: Map<Step, Patch> | undefined;
  /** The tables have the string too, with U+FFFD in it. */
  hasStandIn = false;
  /** The member in which a row repeats its key, for when the tables have nothing of the row. */
  echo: [name: string, key: Step] | undefined;

  at(step: Step): Patch {
    this.raw = undefined;
    return (this.inside ??= new Map()).getOrInsertComputed(step, () => new Patch());
  }
}

/** The members are in the order in which they end, so a repeat wins, and so does a map that was kept whole. */
export function patchOf(id: string, members: Member[]): Patch {
  const root = new Patch();
  for (const { steps, reason, raw } of members) {
    const table = tableOf(steps[0]), rowDepth = table?.holdsLists ? 3 : 2;
    let patch = root.at(table ? mapOf(id[0], table).name : steps[0]);
    for (let depth = 1; depth < steps.length; depth++) {
      if (depth === rowDepth && table?.keyedBy) patch.echo = [table.keyedBy, steps[1]];
      patch = patch.at(steps[depth]);
    }
    patch.raw = raw;
    patch.inside = undefined;
    patch.hasStandIn = reason.startsWith("lone surrogate");
  }
  return root;
}
