/**
 * What an entity says, apart from how it is spelled. The order of members is spelling, and so is the difference
 * between a member that is absent, null or empty. All this works on parsed JSON, and owes nothing to the scanner.
 */
import { ENTITIES, MAP_TABLES } from "../../schema.ts";
import type { Step } from "../dump_shape.ts";
import { keeps, type Scope } from "../scope.ts";

export type Json = null | boolean | number | string | Json[] | JsonObject;
export type JsonObject = { [name: string]: Json | undefined };

const LETTERS: Record<string, string> = { item: "Q", property: "P", lexeme: "L" };
const NOTHING = 0;

/** Parses an entity, less what lies outside the scope and what the API derives from other members. */
export function contentOf(text: string, scope: Scope): JsonObject {
  const entity: JsonObject = JSON.parse(text);
  for (const name of ENTITIES.ignores ?? []) entity[name] = undefined;
  for (const { members: [name, otherName], keyedBy, ignores = [] } of MAP_TABLES) {
    if (otherName && otherName in entity && !(name in entity)) {
      [entity[name], entity[otherName]] = [entity[otherName], undefined];
    }
    const map = entity[name];
    if (!keeps(scope, [name])) entity[name] = undefined;
    else if (keyedBy && isObject(map)) {
      for (const key in map) {
        const entry = map[key];
        if (!keeps(scope, [name, key])) map[key] = undefined;
        else if (isObject(entry)) { for (const derived of ignores) delete entry[derived]; }
      }
    }
  }
  return entity;
}

/** Equal for equal content. For other content the chance of that is one in 2^32. */
export function digest(value: Json | undefined): number {
  if (typeof value === "string") return digestText(value, 1);
  if (value === null || value === undefined) return NOTHING;
  if (typeof value !== "object") return digestText(String(value), 2);
  let hash = NOTHING;
  if (Array.isArray(value)) {
    for (let i = 0; i < value.length; i++) hash = mix(hash, digest(value[i]) + 3);
    return hash;
  }
  completeId(value);
  for (const name in value) {
    const member = digest(value[name]);
    if (member !== NOTHING) hash = hash + mix(digestText(name, 4), member) | 0;
  }
  return hash;
}

/** The innermost place at which two values with different digests differ. */
export function differenceOf(input: Json | undefined, output: Json | undefined, path: Step[] = []): Difference {
  if (isNested(input) && isNested(output) && Array.isArray(input) === Array.isArray(output)) {
    for (const name of new Set([...Object.keys(input), ...Object.keys(output)])) {
      const [one, other] = [(input as JsonObject)[name], (output as JsonObject)[name]];
      if (digest(one) !== digest(other)) {
        return differenceOf(one, other, [...path, Array.isArray(input) ? +name : name]);
      }
    }
  }
  return { path, input, output };
}

export interface Difference {
  path: Step[];
  input: Json | undefined;
  output: Json | undefined;
}

/** Dumps before 2016 give only the type and number of an entity that is a value. */
function completeId(value: JsonObject): void {
  if (typeof value["numeric-id"] !== "number" || (value.id ?? null) !== null) return;
  const letter = LETTERS[String(value["entity-type"])];
  if (letter) value.id = letter + value["numeric-id"];
}

function digestText(text: string, kind: number): number {
  let hash = kind;
  for (let i = 0; i < text.length; i += 2) {
    hash = mix(hash, text.charCodeAt(i) | text.charCodeAt(Math.min(i + 1, text.length - 1)) << 16);
  }
  return mix(hash, text.length);
}

function mix(hash: number, word: number): number {
  const first = Math.imul(hash ^ hash >>> 15, 0x85ebca6b) + word | 0,
    second = Math.imul(first ^ first >>> 13, 0xc2b2ae35);
  return second ^ second >>> 16;
}

function isNested(value: Json | undefined): value is Json[] | JsonObject {
  return typeof value === "object" && value !== null;
}

function isObject(value: Json | undefined): value is JsonObject {
  return isNested(value) && !Array.isArray(value);
}
