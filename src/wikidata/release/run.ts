/** From wherever the build is to verified branches: splits, mills, uploads meanwhile, and frees the disk. */
import { dirname } from "node:path";
import { LostFileError } from "../../hub/lfs.ts";
import type { Snapshot } from "../../hub/repo.ts";
import { mapAtOnce } from "../../work/at_once.ts";
import { UserError } from "../../work/errors.ts";
import { exists, remove } from "../../work/files.ts";
import { putInPlace } from "../build/finish.ts";
import { datasetsOf, FLAVOURS } from "../flavour.ts";
import type { Manifest } from "../manifest.ts";
import { type EntitySet, SET_NAMES } from "../sets.ts";
import type { Activity } from "./activity.ts";
import { readCard } from "./card_note.ts";
import { type Dataset, datasetsIn, type TableFile, tableFile } from "./dataset.ts";
import { type EngineOptions, finishedBuild, openBuild, settle, split } from "./engine.ts";
import { describeDatasets } from "./summary.ts";
import { eachRepo, type Target } from "./target.ts";
import { Uploader } from "./upload.ts";

const DELETIONS_AT_ONCE = 8;

export interface RunOptions extends EngineOptions {
  private?: boolean;
  keepFiles?: boolean;
  commitSize?: number;
}

export interface Uploaded {
  manifest: Manifest;
  datasets: Dataset[];
  /** Of those datasets that do not have the release's tag yet. */
  branches: Map<Dataset, Snapshot>;
  bytesSent: number;
}

/**
 * Gives undefined if there is nothing to build, since the release was made elsewhere. `check` is called before a
 * build, with the repos that it is for.
 */
export async function run(
  activity: Activity,
  target: Target,
  sets: EntitySet[],
  options: RunOptions,
  check?: (names: string[]) => Promise<void>,
): Promise<Uploaded | undefined> {
  const { folder } = activity, names = datasetsOf({ ...FLAVOURS.release, sets });
  const tagged = await target.tagged(names), pending = names.filter((name) => !tagged.has(name));
  if (options.private) await target.refusePublic(pending, "Leave --private out");
  const prepare = (): Promise<void> => target.prepare(pending, !options.private);
  const begin = (): void => activity.begin("run", sets.map((set) => SET_NAMES[set]));
  // Files that outlasted a finished run were kept on purpose.
  const mayDelete = datasetsOf({ ...FLAVOURS.release, sets: sets.filter((set) => !folder.isDone("run", set)) });
  const uploader = new Uploader(target, {
    commitSize: options.commitSize,
    onVerified: (files) =>
      deleteFiles(files.filter(({ dataset }) => !options.keepFiles && mayDelete.includes(dataset))),
    onProgress: (done, total) => activity.progress("uploading", done, total),
  });

  async function buildAndUpload(): Promise<Manifest> {
    using build = await openBuild(activity, options);
    await prepare();
    await split(build, folder);
    begin();
    return await build.mill((files) => {
      for (const built of files) {
        // An earlier run may have taken it, and even deleted it.
        if (exists(built.local)) putInPlace(built, folder.path);
        const file = tableFile(built, folder.path);
        if (pending.includes(file.dataset)) uploader.add(file);
      }
    });
  }

  try {
    let manifest = finishedBuild(folder);
    if (manifest) {
      settle(folder, manifest, options);
      begin();
      await prepare();
    } else {
      if (!options.limit) await refuseTrialTags(target, [...tagged]);
      if (pending.length === 0) return undefined;
      await check?.(pending);
      manifest = await buildAndUpload();
    }
    remove(folder.work);
    const datasets = datasetsIn(manifest, folder.path, sets);
    const branches = await uploader.complete(datasets.filter(({ name }) => !tagged.has(name)));
    for (const set of sets) folder.mark("run", set, `${describeDatasets(datasets.filter((one) => one.set === set))}\n`);
    return { manifest, datasets, branches, bytesSent: uploader.bytesSent };
  } catch (error) {
    if (!(error instanceof LostFileError)) throw error;
    throw new UserError(
      `${error.message} If it was uploaded for another --hub-user, name that one. ` +
        `Otherwise delete ${folder.path}, and run the release again.`,
    );
  }
}

/** Otherwise a trial would pass for the release. */
async function refuseTrialTags(target: Target, names: string[]): Promise<void> {
  await eachRepo(names.map((name) => target.repo(name)), async (repo) => {
    if (!(await readCard(repo, await repo.snapshot(target.release)))?.note?.isPartial) return;
    throw new UserError(
      `The tag ${target.release} of ${repo.id} is on a trial or a subset. ` +
        "Delete that tag from each repo on the Hub, or use another --hub-user.",
    );
  });
}

/** Their folders go too, once they are empty. Thousands of them take a while, so the thread is not held up. */
async function deleteFiles(files: TableFile[]): Promise<void> {
  const paths = files.map(({ local }) => local), keys = new Set(paths.map(dirname));
  for (const level of [paths, keys, new Set(keys.values().map(dirname))]) {
    await mapAtOnce(level, DELETIONS_AT_ONCE, (path) =>
      Deno.remove(path).catch((error) => {
        if (error.code !== "ENOENT" && error.code !== "ENOTEMPTY") throw error;
      }));
  }
}
