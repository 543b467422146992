/** Which parts of an entity a source was meant to hold, or a user asked for. */
import { CLAIMS_LABELS, type Table } from "../schema.ts";
import { type Step, tableOf } from "./dump_shape.ts";
import type { Series, Source } from "./source.ts";

export interface Scope {
  tables: string[];
  /** By the name of the key column. Absent where all are kept. */
  keys: { language?: string[]; site?: string[] };
}

export function scopeOf({ tables, manifest }: Source): Scope {
  const { languages, sites } = manifest?.options.subset ?? {};
  return {
    tables: tables.map(({ name }) => name),
    keys: { language: languages && [...languages, "mul"], site: sites },
  };
}

/** Whether the member at a path from the entity is among them. */
export function keeps(scope: Scope, [member, key]: Step[]): boolean {
  const table = tableOf(member);
  return !table || scope.tables.includes(table.name) && (key === undefined || keepsKey(scope, table, String(key)));
}

/** `claims_labels` is no part of an entity. */
export function keepsSeries(scope: Scope, { table, key }: Series): boolean {
  return table !== CLAIMS_LABELS && keepsKey(scope, table, key);
}

function keepsKey({ keys }: Scope, { keyedBy }: Table, key: string): boolean {
  return keys[keyedBy as keyof Scope["keys"]]?.includes(key) ?? true;
}
