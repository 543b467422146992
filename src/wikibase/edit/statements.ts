import { createHash } from "node:crypto";
import type { Findings } from "../draft/context.ts";
import type { StatementDraft } from "../draft/draft.ts";
import { Invalid, type Snak, snaksOf, type Statement } from "../model.ts";
import { exactKey, missingFrom, type SnakKey, snaksKey, statementKey } from "../values/key.ts";
import { KeyIndex } from "./key_index.ts";
import { mergeReferences } from "./references.ts";

export interface MergeOptions {
  /** The entity's id on the wiki, if it has one yet. */
  id?: string;
  /** The id that the input uses, if that is a redirect to `id`. */
  redirectedFrom?: string;
  isReplacing: boolean;
  /** Decides which qualifiers, and which snaks of references, count as the same. */
  key: SnakKey;
  findings: Findings;
}

type Valued = StatementDraft & { mainsnak: Snak };

const UUID = /\$[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;

/** The statements that an entity should have. One that needs no change is the stored object itself. */
export function mergeStatements(stored: Statement[], drafts: StatementDraft[], options: MergeOptions): Statement[] {
  return new Merge(stored, options).run(drafts);
}

class Merge {
  private readonly byId: Map<string | undefined, Statement>;
  private readonly added: Statement[] = [];
  /** The ids of statements that some draft stands for. No other draft may change them. */
  private readonly claimed = new Set<string | undefined>();

  constructor(stored: Statement[], private readonly options: MergeOptions) {
    this.byId = new Map(stored.map((statement) => [statement.id, statement]));
  }

  run(drafts: StatementDraft[]): Statement[] {
    const valued: Valued[] = [];
    this.each(drafts, (draft) => {
      if (draft.id && !this.isFromBeforeRedirect(draft)) this.applyById(draft, draft.id);
      else valued.push(withValue(draft));
    });
    if (valued.length > 0) this.applyByValue(valued);
    const kept = [...this.byId.values()].filter(({ id }) => !this.options.isReplacing || this.claimed.has(id));
    return kept.concat(this.added);
  }

  private each<Draft extends StatementDraft>(drafts: Draft[], apply: (draft: Draft) => void): void {
    for (const draft of drafts) {
      try {
        apply(draft);
      } catch (error) {
        if (!(error instanceof Invalid)) throw error;
        this.options.findings.problem(draft.node, error.message);
      }
    }
  }

  /** Merging two items gives their statements new ids, so an old one can be found only by its value. */
  private isFromBeforeRedirect({ id, instruction }: StatementDraft): boolean {
    if (ownerOf(id!) !== this.options.redirectedFrom) return false;
    if (instruction === "Merge") return true;
    throw new Invalid(
      `${ownerOf(id!)} now redirects to ${this.options.id}, where this statement has another id. Use that.`,
    );
  }

  private applyById(draft: StatementDraft, id: string): void {
    const stored = this.byId.get(id);
    if (!stored && ownerOf(id) !== this.options.id) {
      throw new Invalid(`Its id belongs to ${ownerOf(id)}, not to ${this.options.id}. To copy it, mark it loader:New.`);
    }
    if (this.claimed.has(id) || stored && stored.mainsnak.property !== draft.property) {
      throw new Invalid(
        `Its id is that of a statement of another property than ${draft.property}. Mark it loader:New.`,
      );
    }
    this.claimed.add(id);
    if (draft.instruction === "Delete") return void this.byId.delete(id);
    if (!stored && !UUID.test(id)) throw new Invalid("Its IRI is no valid statement id. Mark it loader:New.");
    this.byId.set(id, stored ? this.revised(stored, draft) : { ...this.fresh(draft), id });
  }

  /** Recognises statements that are there already, completes those that are nearly so, and adds the rest. */
  private applyByValue(drafts: Valued[]): void {
    const { key } = this.options;
    const claims = new Map<Statement | Valued, string>();
    for (const one of [...this.byId.values(), ...drafts]) {
      claims.set(one, `${exactKey(one.mainsnak)}\n${snaksKey(one.qualifiers, key)}`);
    }
    const unmatched = this.claimPresent(drafts, claims), done = new Set<string>(), made = new Set<string>();
    const free = Map.groupBy(this.byId.values().filter(({ id }) => !this.claimed.has(id)), (one) => claims.get(one));
    this.each(unmatched, (draft) => {
      const { rank, qualifiers, references } = draft, claim = claims.get(draft)!;
      const sources = references.map(({ instruction, snaks }) => instruction + snaksKey(snaks)).sort();
      const content = [claim, rank, snaksKey(qualifiers), ...sources].join("\n");
      if (done.has(content)) return;
      done.add(content);
      const stored = free.get(claim)?.[0], result = stored ? this.revised(stored, draft) : this.fresh(draft);
      // Drafts that are spelled differently, as with and without the normal rank, can come to the same statement.
      if (made.size === made.add(statementKey(result)).size) return;
      if (!stored) return void this.added.push({ ...result, id: this.chooseId(content) });
      free.get(claim)!.shift();
      this.byId.set(stored.id, result);
      this.claimed.add(stored.id);
    });
  }

  /** Gives the drafts that no stored statement covers. A claim is the key of a value with its qualifiers. */
  private claimPresent(drafts: Valued[], claims: Map<Statement | Valued, string>): Valued[] {
    const { key, isReplacing } = this.options, wanted = new Set(drafts.map((draft) => claims.get(draft)));
    const index = new KeyIndex(this.byId.values(), (stored) => snaksOf(stored).map(key));
    return drafts.filter((draft) => {
      const references = draft.references.flatMap(({ instruction, snaks }) => instruction === "Delete" ? [] : [snaks]);
      const keys = snaksOf({ ...draft, references }).map(key);
      const isSame = (stored: Statement): boolean =>
        claims.get(stored) === claims.get(draft) && this.covers(stored, draft);
      // Since the last load, someone may have added a qualifier, often with a change of rank. It is still that statement.
      const isEnriched = (stored: Statement): boolean =>
        !isReplacing && !wanted.has(claims.get(stored)) &&
        this.covers(stored, draft.rank === "normal" ? { ...draft, rank: undefined } : draft);
      const match = index.withAll(keys).find(isSame) ?? index.withAll(keys).find(isEnriched);
      if (match) this.claimed.add(match.id);
      return !match;
    });
  }

  private covers(stored: Statement, draft: Valued): boolean {
    try {
      return this.revised(stored, draft) === stored;
    } catch (error) {
      if (error instanceof Invalid) return false;
      throw error;
    }
  }

  private fresh(draft: StatementDraft): Statement {
    const { mainsnak, rank = "normal", qualifiers, references } = withValue(draft);
    return { rank, mainsnak, qualifiers, references: mergeReferences([], references, this.options.key) };
  }

  private revised(stored: Statement, draft: StatementDraft): Statement {
    const { key, isReplacing } = this.options;
    const result = isReplacing || draft.instruction === "Replace" && draft.id ? this.fresh(draft) : {
      rank: draft.rank ?? stored.rank,
      mainsnak: draft.mainsnak ?? stored.mainsnak,
      qualifiers: stored.qualifiers.concat(missingFrom(stored.qualifiers, draft.qualifiers, key)),
      references: mergeReferences(stored.references, draft.references, key),
    };
    return statementKey(result) === statementKey(stored) ? stored : withStoredSnaks(result, stored);
  }

  /**
   * The same content gets the same id in every run. If a request that was given up for lost is saved after all, its
   * repetition is then a conflict and not a duplicate.
   */
  private chooseId(content: string): string | undefined {
    if (!this.options.id) return undefined;
    for (let salt = 0;; salt++) {
      const hex = createHash("sha256").update(`${salt} ${this.options.id} ${content}`).digest("hex").toUpperCase();
      const id = `${this.options.id}$${hex.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, "$1-$2-8$3-8$4-$5")}`;
      if (!this.byId.has(id) && !this.claimed.has(id)) return id;
    }
  }
}

function ownerOf(statementId: string): string {
  return statementId.slice(0, statementId.indexOf("$")).toUpperCase();
}

function withValue(draft: StatementDraft): Valued {
  if (draft.mainsnak) return draft as Valued;
  throw new Invalid(
    `It needs a value: ps:${draft.property}, psv:${draft.property} or the class wdno:${draft.property}.`,
  );
}

/** A stored snak may hold more than RDF can say, such as further digits. Where the two agree, it is the one to keep. */
function withStoredSnaks({ rank, mainsnak, qualifiers, references }: Statement, stored: Statement): Statement {
  const keeping = (held: Snak[]): (snak: Snak) => Snak => {
    const byKey = new Map(held.map((snak) => [exactKey(snak), snak])), own = new Set(held);
    return (snak) => own.has(snak) ? snak : byKey.get(exactKey(snak)) ?? snak;
  };
  const keepInReference = keeping(snaksOf(stored));
  return {
    id: stored.id,
    rank,
    mainsnak: keeping([stored.mainsnak])(mainsnak),
    qualifiers: qualifiers.map(keeping(stored.qualifiers)),
    references: references.map((snaks) => snaks.map(keepInReference)),
  };
}
