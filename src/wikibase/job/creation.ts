/** A creation has no idempotency key. A mark in its summary lets the account's contributions say if it happened. */
import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { UserError } from "../../work/errors.ts";
import { formatSeconds } from "../../work/units.ts";
import type { Session } from "../api/session.ts";
import type { Entity } from "../model.ts";
import { exactKey } from "../values/key.ts";
import type { Entry, Intent, Journal, Saved } from "./journal.ts";

/** Allows for the wiki's servers disagreeing about the time. */
const CLOCK_MARGIN_MS = 120_000;
const LOOK_INTERVAL_MS = 5000;
const REVISIONS_CHECKED = 50, NAMES_KEPT = 8;

export function newMark(): string {
  return `[wikimill ${randomBytes(8).toString("hex")}]`;
}

/** What tells an entity from another that happens to get the same IRI: its labels or, without any, its values. */
export function namesOf({ labels, statements }: Entity): string[] {
  return (labels.size > 0 ? [...new Set(labels.values())] : statements.map(({ mainsnak }) => exactKey(mainsnak)))
    .slice(0, NAMES_KEPT);
}

export async function findCreation(session: Session, { user, mark, wikiTime }: Intent): Promise<Saved | undefined> {
  const pages = session.readPages<{ usercontribs: { title: string; revid: number; comment?: string }[] }>({
    list: "usercontribs",
    ucuser: user,
    ucshow: "new",
    ucprop: "ids|title|comment",
    uclimit: "max",
    ucend: new Date(wikiTime - CLOCK_MARGIN_MS).toISOString().replace(/\.\d+/, ""),
  });
  for await (const { usercontribs } of pages) {
    const found = usercontribs.find(({ comment }) => comment?.includes(mark));
    if (found) return { id: idOfTitle(found.title), revision: found.revid };
  }
}

/** The outcome of a request without an answer. The wiki may still be working on it, so it gets until `deadline`. */
export async function settle(session: Session, intent: Intent, deadline: number): Promise<Entry> {
  for (let isFirst = true;; isFirst = false) {
    const left = deadline - Date.now(), saved = await findCreation(session, intent);
    if (saved) return { kind: "created", iri: intent.iri, ...saved };
    if (left <= 0) return { kind: "not created", iri: intent.iri };
    if (isFirst) {
      console.error(`A creation went unanswered. Waiting ${formatSeconds(left / 1000)} to see if it is saved`);
    }
    await sleep(Math.min(left, LOOK_INTERVAL_MS));
  }
}

/** A wiki that was reset, or a copy with the same IRIs, gives the journal's ids to other things. */
export async function checkJournalFits(session: Session, journal: Journal): Promise<void> {
  const all = [...journal.created.values()], step = Math.ceil(all.length / REVISIONS_CHECKED);
  const sample = new Map(
    all.filter((_, index) => (all.length - 1 - index) % step === 0).map((one) => [one.revision, one]),
  );
  if (sample.size === 0) return;
  const { query } = await session.read<{
    query: { pages?: Record<string, { title: string; revisions?: { revid: number; comment?: string }[] }> };
  }>({ action: "query", prop: "revisions", revids: [...sample.keys()].join("|"), rvprop: "ids|comment" });
  const verdicts = Object.values(query.pages ?? {}).flatMap(({ title, revisions = [] }) =>
    revisions.map(({ revid, comment }) => {
      const { id, mark } = sample.get(revid)!;
      // An administrator may have hidden the summary.
      return idOfTitle(title) === id && (!comment || comment.includes(mark));
    })
  );
  if (verdicts.length > 0 && verdicts.every(Boolean)) return;
  throw new UserError(
    `${journal.path} records creations that this wiki does not have: they were deleted, the wiki was reset, or it is ` +
      "another with the same IRIs. To create them all anew, move that file away or name another with --journal.",
  );
}

function idOfTitle(title: string): string {
  return title.slice(title.lastIndexOf(":") + 1);
}
