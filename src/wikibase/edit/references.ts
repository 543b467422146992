import { Invalid, type Reference } from "../model.ts";
import type { ReferenceDraft } from "../draft/draft.ts";
import { missingFrom, type SnakKey, snaksKey } from "../values/key.ts";
import { KeyIndex } from "./key_index.ts";

/** Each is weighed against every stored reference. */
const MAX_MERGED = 100;

/**
 * The references of a statement once the instructions are carried out. Carrying them out again changes nothing, which
 * is why Delete takes only a reference that has every snak given: the next most similar one would go on a rerun.
 */
export function mergeReferences(stored: Reference[], drafts: ReferenceDraft[], key: SnakKey): Reference[] {
  if (drafts.length === 0) return stored;
  // The wiki does not store a reference without snaks.
  const given = (instruction: ReferenceDraft["instruction"]): Reference[] =>
    drafts.filter((draft) => draft.instruction === instruction && draft.snaks.length > 0).map(({ snaks }) => snaks);
  const exact = given("Exact"), merged = given("Merge"), exactKeys = new Set(exact.map((snaks) => snaksKey(snaks)));
  if (merged.length > MAX_MERGED) {
    throw new Invalid(`It has over ${MAX_MERGED} references marked loader:Merge. Load them in several parts.`);
  }
  const united = unite(stored, merged, key);
  const all = united.concat(missingFrom(united, exact, (snaks) => snaksKey(snaks)));
  const isKept = (reference: Reference): boolean =>
    exactKeys.has(snaksKey(reference)) || merged.some((snaks) => contains(reference, snaks, key));
  return withoutDeleted(all, given("Delete"), isKept, key);
}

function contains(reference: Reference, snaks: Reference, key: SnakKey): boolean {
  return missingFrom(reference, snaks, key).length === 0;
}

/** Unites each of `drafts` with a stored reference of its own, taking the most similar pairs first. */
function unite(stored: Reference[], drafts: Reference[], key: SnakKey): Reference[] {
  const waiting = new Set(drafts.filter((snaks) => !stored.some((reference) => contains(reference, snaks, key))));
  if (waiting.size === 0) return stored;
  const pairs = [...waiting].flatMap((snaks) =>
    stored.map((reference, index) => {
      const shared = snaks.length - missingFrom(reference, snaks, key).length;
      return { snaks, index, similarity: shared / Math.max(snaks.length, reference.length) };
    })
  ).sort((one, other) => other.similarity - one.similarity);

  const result = [...stored], isFree = (index: number): boolean => result[index] === stored[index];
  for (const { snaks, index, similarity } of pairs) {
    if (!waiting.has(snaks) || !isFree(index)) continue;
    if (
      pairs.some((pair) =>
        pair.snaks === snaks && pair.index !== index && isFree(pair.index) && pair.similarity === similarity
      )
    ) {
      throw new Invalid(
        "A reference marked loader:Merge is equally like several on the wiki. Add a snak of the one meant.",
      );
    }
    waiting.delete(snaks);
    result[index] = stored[index].concat(missingFrom(stored[index], snaks, key));
  }
  if (waiting.size === 0) return missingFrom([], result, (snaks) => snaksKey(snaks));
  throw new Invalid("A reference is marked loader:Merge, but the wiki has none to merge it with. Remove the mark.");
}

function withoutDeleted(
  references: Reference[],
  drafts: Reference[],
  isKept: (reference: Reference) => boolean,
  key: SnakKey,
): Reference[] {
  if (drafts.length === 0) return references;
  const index = new KeyIndex(references.filter((one) => !isKept(one)), (snaks) => snaks.map(key));
  const deleted = new Set<Reference>();
  // The most specific go first, so that a general one is left with fewer to choose from.
  for (const snaks of drafts.toSorted((one, other) => other.length - one.length)) {
    const matches = index.withAll(snaks.map(key)).filter((reference) => !deleted.has(reference)).toArray();
    if (matches.length > 1) {
      throw new Invalid(
        `A reference marked loader:Delete matches ${matches.length} on the wiki. ` +
          "Give more of its snaks, or list the others as references to keep.",
      );
    }
    deleted.add(matches[0]);
  }
  return references.filter((reference) => !deleted.has(reference));
}
