/** Puts quarantined members back into an entity. Few entities have any, so this works on parsed JSON. */
import { type ByteBuffer, textOf } from "../../bytes/byte_buffer.ts";
import { CLAIMS } from "../schema.ts";
import { FILED_BY, type Step, tableOf } from "./dump_shape.ts";

type Container = Record<Step, unknown>;

export interface Member {
  steps: Step[];
  reason: string;
  raw: string;
}

const { rawJSON, isRawJSON } = JSON as unknown as {
  rawJSON(text: string): unknown;
  isRawJSON(value: unknown): boolean;
};

/** The entity is what `out` holds from `start` on. */
export function restore(out: ByteBuffer, start: number, members: Member[]): void {
  const entity = parse(textOf(out.bytes, start, out.length)) as Container;
  const unfiled = new Set(members.filter(tookProperty).map(statementOf));
  for (const member of members) {
    const [first, ...rest] = member.steps, table = tableOf(first);
    const name = table?.members.find((name) => name in entity) ?? first;
    if (unfiled.delete(statementOf(member))) refile(entity[name] as Container, rest);
    putBack(entity, { ...member, steps: [name, ...rest] });
  }
  out.length = start;
  out.append(new TextEncoder().encode(JSON.stringify(entity)));
}

/** Objects have no prototype, as any name may be a member. Numbers that a double would change keep their spelling. */
function parse(json: string): unknown {
  return JSON.parse(json, (_, value, context?: { source: string }) => {
    if (typeof value === "number") return String(value) === context!.source ? value : rawJSON(context!.source);
    return isContainer(value) && !Array.isArray(value) ? Object.setPrototypeOf(value, null) : value;
  });
}

function putBack(entity: Container, { steps, reason, raw }: Member): void {
  const table = tableOf(steps[0]), value = parse(raw);
  let parent = entity;
  for (const [depth, step] of steps.slice(0, -1).entries()) {
    const blank = typeof steps[depth + 1] === "number" ? [] : Object.create(null);
    if (table?.keyedBy && depth === (table.holdsLists ? 2 : 1)) blank[table.keyedBy] = steps[1];
    if (!isContainer(parent[step])) parent[step] = blank;
    parent = parent[step] as Container;
  }
  const last = steps.at(-1)!;
  // The tables have such a string too, with U+FFFD in it. If it was a map's key, that stays as it is.
  if (reason.startsWith("lone surrogate")) {
    if (!isContainer(parent[last])) parent[last] = value;
  } else if (Array.isArray(parent)) parent.splice(last as number, 0, value);
  else parent[last] = value;
}

/** A statement whose property was set aside is filed under no name, until the path tells where it stood. */
function tookProperty({ steps: [map, , , ...inside], reason }: Member): boolean {
  const isProperty = tableOf(map) === CLAIMS && ["mainsnak", `mainsnak ${FILED_BY}`].includes(inside.join(" "));
  return isProperty && reason.startsWith("ill-typed");
}

function statementOf({ steps }: Member): string {
  return JSON.stringify(steps.slice(0, 3));
}

function refile(claims: Container, [key, index]: Step[]): void {
  const unfiled = claims[""] as unknown[] | undefined;
  ((claims[key] ??= []) as unknown[]).splice(index as number, 0, unfiled?.shift() ?? Object.create(null));
  if (unfiled?.length === 0) delete claims[""];
}

function isContainer(value: unknown): boolean {
  return typeof value === "object" && value !== null && !isRawJSON(value);
}
