/** Puts main back to what a tag holds, by a new commit. Tags and history stay as they are. */
import { changesFor, countChanges, inlineFile, reach, type WantedFile } from "../../hub/commit.ts";
import { RemoteFile } from "../../hub/download.ts";
import type { Repo, Snapshot } from "../../hub/repo.ts";
import { mapAtOnce } from "../../work/at_once.ts";
import { UserError } from "../../work/errors.ts";
import { counted } from "../../work/units.ts";
import { datasetsOf, FLAVOURS } from "../flavour.ts";
import type { EntitySet } from "../sets.ts";
import { CARD_PATH, isTablePath, tableFilesOf } from "./dataset.ts";
import { checkTag } from "./names.ts";
import { describeChanges } from "./promote.ts";
import { eachRepo, Target, type TargetOptions } from "./target.ts";

export async function rollback(
  tag: string,
  sets: EntitySet[],
  options: TargetOptions & { dryRun?: boolean },
): Promise<string> {
  const target = await Target.connect(checkTag(tag), options), datasets = datasetsOf({ ...FLAVOURS.release, sets });
  const repos = await eachRepo(datasets.map((name) => target.repo(name)), async (repo) => ({
    repo,
    tags: (await repo.refs())?.tags,
  }));
  const tagged = repos.filter(({ tags }) => tags?.includes(tag)).map(({ repo }) => repo);
  if (tagged.length === 0) {
    const known = [...new Set(repos.flatMap(({ tags = [] }) => tags))].sort();
    const advice = known.length > 0 ? `Their tags are ${known.join(", ")}` : "Check --hub-user";
    throw new UserError(`No Wikidata repo of ${target.url} has the tag ${tag}. ${advice}.`);
  }

  // All is read before anything is written.
  const plans = await eachRepo(tagged, async (repo) => {
    const files = await filesToCopy(repo, await repo.snapshot(tag)), main = await repo.snapshot("main");
    const isStale = (path: string): boolean => isTablePath(path) || path === CARD_PATH;
    const goal = { summary: `Roll back to ${tag}`, files, isStale };
    return { repo, main, goal, changes: changesFor(goal, main) };
  });
  if (!options.dryRun) await eachRepo(plans, ({ repo, goal, main }) => reach(repo, "main", goal, main));

  const changed = plans.filter(({ changes }) => countChanges(changes) > 0);
  return [
    ...changed.map(({ repo, main, changes }) => `${repo.id}: ${describeChanges(changes)} (after ${main.commit})`),
    ...repos.filter(({ tags }) => tags && !tags.includes(tag)).map(({ repo }) =>
      `${repo.id}: no such tag, left as it is`
    ),
    options.dryRun
      ? `Would roll ${counted(changed.length, "repo")} back to ${tag}. Nothing was changed`
      : `Main holds ${tag} in ${counted(plans.length, "repo")} of ${target.url} (${changed.length} changed)`,
  ].join("\n");
}

/** The table and then its card. A file outside LFS cannot be named by a commit, and is sent again. */
function filesToCopy(repo: Repo, source: Snapshot): Promise<WantedFile[]> {
  const card = source.files.get(CARD_PATH);
  return mapAtOnce(
    [...tableFilesOf(source), ...card ? [card] : []],
    1,
    async (file) => file.sha256 ? file : inlineFile(file.path, await new RemoteFile(repo, source.commit, file).read()),
  );
}
