/** Works out the one edit that makes an entity match its draft. Nothing here touches the network. */
import type { Draft } from "../draft/draft.ts";
import type { Entity, Sitelink, Statement } from "../model.ts";
import { setKey } from "../values/key.ts";
import { capitalised } from "../values/text.ts";
import { type MergeOptions, mergeStatements } from "./statements.ts";

/** Without `before` it is an addition, without `after` a removal. */
export interface Change<Value> {
  /** A language, a site id or a property id. */
  key: string;
  before?: Value;
  after?: Value;
}

export interface Edit {
  before: Entity;
  after: Entity;
  labels: Change<string>[];
  descriptions: Change<string>[];
  aliases: Change<string>[];
  sitelinks: Change<Sitelink>[];
  statements: Change<Statement>[];
}

export function planEdit(before: Entity, draft: Draft, options: Omit<MergeOptions, "isReplacing">): Edit {
  const { isReplacing } = draft;
  function merged<Value>(
    stored: Map<string, Value>,
    given: Map<string, Value>,
    unite: Unite<Value>,
  ): Map<string, Value> {
    const result = new Map(isReplacing ? [] : stored);
    for (const [key, value] of given) result.set(key, stored.has(key) ? unite(stored.get(key)!, value, key) : value);
    return result;
  }
  const union = (stored: string[], given: string[]): string[] =>
    isReplacing ? given : [...new Set([...stored, ...given])];
  const after: Entity = {
    labels: merged(before.labels, draft.labels, (_, given) => given),
    descriptions: merged(before.descriptions, draft.descriptions, (_, given) => given),
    aliases: merged(before.aliases, draft.aliases, union),
    sitelinks: merged(before.sitelinks, draft.sitelinks, (stored, { title, badges }, site) => ({
      // Every Wikimedia site but the Wiktionaries capitalises a title.
      title: !site.endsWith("wiktionary") && capitalised(title) === stored.title ? stored.title : title,
      badges: union(stored.badges, badges),
    })),
    statements: mergeStatements(before.statements, draft.statements, { ...options, isReplacing }),
  };
  return {
    before,
    after,
    labels: changes(before.labels, after.labels, (text) => text),
    descriptions: changes(before.descriptions, after.descriptions, (text) => text),
    aliases: changes(before.aliases, after.aliases, setKey).flatMap(aliasChanges),
    sitelinks: changes(before.sitelinks, after.sitelinks, ({ title, badges }) => `${title}\n${setKey(badges)}`),
    statements: statementChanges(before.statements, after.statements),
  };
}

export function isEmpty({ labels, descriptions, aliases, sitelinks, statements }: Edit): boolean {
  return [labels, descriptions, aliases, sitelinks, statements].every((list) => list.length === 0);
}

type Unite<Value> = (stored: Value, given: Value, key: string) => Value;

function changes<Value>(
  old: Map<string, Value>,
  now: Map<string, Value>,
  identity: (value: Value) => string,
): Change<Value>[] {
  return [...new Set([...now.keys(), ...old.keys()])]
    .map((key) => ({ key, before: old.get(key), after: now.get(key) }))
    .filter(({ before, after }) => before !== after && (!before || !after || identity(before) !== identity(after)));
}

function aliasChanges({ key, before, after }: Change<string[]>): Change<string>[] {
  const old = new Set(before), now = new Set(after);
  return [
    ...[...old.difference(now)].map((alias) => ({ key, before: alias })),
    ...[...now.difference(old)].map((alias) => ({ key, after: alias })),
  ];
}

function statementChanges(old: Statement[], now: Statement[]): Change<Statement>[] {
  const stored = new Map(old.map((statement) => [statement.id, statement])), kept = new Set(now.map(({ id }) => id));
  return [
    ...old.filter(({ id }) => !kept.has(id)).map((before) => ({ key: before.mainsnak.property, before })),
    ...now.map((after) => ({ key: after.mainsnak.property, before: stored.get(after.id), after }))
      .filter(({ before, after }) => before !== after),
  ];
}
