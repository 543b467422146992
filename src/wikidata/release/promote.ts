/** Replaces main with a release's branch. No data moves: a commit names the objects that the repo has. */
import { type Changes, changesFor, inlineFile, reach, type WantedFile } from "../../hub/commit.ts";
import { counted } from "../../work/units.ts";
import { readCard } from "./card_note.ts";
import { CARD_PATH, holdsExactly, isTablePath } from "./dataset.ts";
import { type Plan, refusal, type RepoPlan } from "./promotion_plan.ts";
import { eachRepo, type Target } from "./target.ts";

/** A repo whose branch has been seen to hold the release, with that branch's card. */
export interface Promotion extends RepoPlan {
  card?: WantedFile;
}

/** Throws unless nothing speaks against the plan, and every branch has exactly its files and a card made for them. */
export async function approve(target: Target, { repos, objections }: Plan, remedy: string): Promise<Promotion[]> {
  const promotions = await eachRepo(repos, async (plan): Promise<Promotion> => {
    if (plan.isTagged || !plan.hasBranch) return plan;
    const branch = await plan.repo.snapshot(target.branch), card = await readCard(plan.repo, branch);
    const isFinal = card?.note?.release === target.release && holdsExactly(branch, plan.dataset.files);
    return isFinal ? { ...plan, card: inlineFile(CARD_PATH, card.content) } : plan;
  });
  const unready = promotions.filter(({ isTagged, card }) => !isTagged && !card).map(({ repo }) => repo.id).join(", ");
  const all = unready
    ? [`${target.branch} is missing or not finalised in ${unready}. ${remedy}.`, ...objections]
    : objections;
  if (all.length > 0) throw refusal(target.release, all);
  return promotions;
}

/** Each step leaves a state from which a new plan carries on. */
export async function promote({ release, branch }: Target, promotions: Promotion[]): Promise<void> {
  await eachRepo(promotions, async ({ repo, dataset, main, newTag, card, hasBranch }) => {
    if (newTag) await repo.tag(newTag, main.commit, `Release ${newTag}`);
    if (card) {
      const goal = { summary: `Release ${release}`, files: [...dataset.files, card], isStale: isTablePath };
      await repo.tag(release, (await reach(repo, "main", goal, main)).commit, goal.summary);
    }
    if (hasBranch) await repo.deleteBranch(branch);
  });
}

export function describeChanges({ written, deleted }: Changes): string {
  const files = written.filter(({ path }) => isTablePath(path));
  return `write ${counted(files.length, "file")}, delete ${deleted.length}`;
}

/** What `promote` would do. */
export function describePlan({ release, branch }: Target, { repos }: Plan): string {
  return repos.map(({ repo, dataset: { files }, main, newTag, isTagged, hasBranch }) => {
    const changes = describeChanges(changesFor({ files, isStale: isTablePath }, main));
    const steps = [
      newTag && `tag main as ${newTag}`,
      isTagged ? `has the tag ${release} already` : `on main, ${changes} and write the card; tag it ${release}`,
      hasBranch && `delete ${branch}`,
    ];
    return `${repo.id}: ${steps.filter(Boolean).join("; ")}`;
  }).join("\n");
}
