/** The steps of a release as commands. Each resolves to its summary. */
import { UserError } from "../../work/errors.ts";
import { formatBytes, formatCount, formatSeconds } from "../../work/units.ts";
import type { Manifest } from "../manifest.ts";
import { type EntitySet, SET_NAMES, SETS } from "../sets.ts";
import { Activity } from "./activity.ts";
import { isPartial } from "./card_note.ts";
import { datasetsIn } from "./dataset.ts";
import type { DiskOptions } from "./disk.ts";
import { download } from "./download.ts";
import type { DumpOptions } from "./dump_host.ts";
import { type EngineOptions, finishedBuild, openBuild, settle, split } from "./engine.ts";
import { addCards } from "./finalise.ts";
import type { ReleaseFolder } from "./folder.ts";
import { approve, describePlan, promote } from "./promote.ts";
import { checkPrevious, checkPreviousIsNamed, planPromotion, type PromotionOptions } from "./promotion_plan.ts";
import { run, type RunOptions, type Uploaded } from "./run.ts";
import { describeDatasets } from "./summary.ts";
import { Target, type TargetOptions } from "./target.ts";

export async function downloadDump(folder: ReleaseFolder, options: DumpOptions & DiskOptions): Promise<string> {
  const path = await Activity.hold(folder, (activity) => download(activity, options));
  return `${path} is verified (${formatBytes(Deno.statSync(path).size)})`;
}

export async function splitDump(folder: ReleaseFolder, options: EngineOptions): Promise<string> {
  await ensureSplit(folder, { ...options, isLimitBinding: true });
  return `${folder.release} is split: ${grouped(folder.read("split"))}`;
}

export async function routeRelease(folder: ReleaseFolder, options: EngineOptions): Promise<string> {
  await ensureSplit(folder, options);
  return SETS.map((set) => `${SET_NAMES[set]}: ${grouped(folder.read("route", set))}`).join("\n");
}

export async function runRelease(
  folder: ReleaseFolder,
  set: EntitySet,
  options: RunOptions & TargetOptions,
): Promise<string> {
  const target = await Target.connect(folder.release, options);
  const uploaded = await Activity.hold(folder, (activity) => run(activity, target, [set], options));
  if (!uploaded?.branches.size) return releasedAlready(target, [set]);
  return `${nameOf(folder, [set], uploaded.manifest)} is on ${target.branch} at ${target.url}: ${describe(uploaded)}`;
}

export async function finaliseRelease(
  folder: ReleaseFolder,
  set: EntitySet,
  options: RunOptions & TargetOptions,
): Promise<string> {
  if (!finishedBuild(folder)) {
    throw new UserError(`${folder.path} has no tables yet. Run ${command("run-release", folder, [set])} first.`);
  }
  const target = await Target.connect(folder.release, options);
  return await Activity.hold(folder, async (activity) => {
    const uploaded = (await run(activity, target, [set], options))!;
    await finalise(activity, target, [set], uploaded);
    return `${nameOf(folder, [set], uploaded.manifest)} is finalised: ${describeDatasets(uploaded.datasets)}`;
  });
}

export async function promoteRelease(
  folder: ReleaseFolder,
  set: EntitySet,
  options: PromotionOptions & TargetOptions,
): Promise<string> {
  checkPrevious(folder.release, options);
  const manifest = finishedBuild(folder), remedy = `Run ${command("finalise-release", folder, [set])} first`;
  if (!manifest || !folder.isDone("finalise", set)) {
    throw new UserError(`${nameOf(folder, [set])} is not finalised in ${folder.path}. ${remedy}.`);
  }
  const target = await Target.connect(folder.release, options), datasets = datasetsIn(manifest, folder.path, [set]);
  if (options.dryRun) {
    const plan = await planPromotion(target, datasets, manifest, options);
    console.log(describePlan(target, plan));
    await approve(target, plan, remedy);
    return "Nothing was changed";
  }
  await Activity.hold(folder, (activity) => promoteSets(activity, target, [set], manifest, options, remedy));
  return `${nameOf(folder, [set], manifest)} is on main and tagged at ${target.url}: ${describeDatasets(datasets)}`;
}

export async function release(
  folder: ReleaseFolder,
  options: RunOptions & PromotionOptions & TargetOptions,
): Promise<string> {
  checkPrevious(folder.release, options);
  const target = await Target.connect(folder.release, options);
  return await Activity.hold(folder, async (activity) => {
    const check = (names: string[]): Promise<void> => checkPreviousIsNamed(target, names, options.previous);
    const uploaded = await run(activity, target, SETS, { ...options, isLimitBinding: true }, check);
    if (!uploaded) return releasedAlready(target, SETS);
    await finalise(activity, target, SETS, uploaded);
    await promoteSets(activity, target, SETS, uploaded.manifest, options, "Run the same command again");
    if (uploaded.branches.size === 0) return releasedAlready(target, SETS);
    return `${nameOf(folder, SETS, uploaded.manifest)} is on main and tagged at ${target.url}: ${describe(uploaded)}`;
  });
}

function ensureSplit(folder: ReleaseFolder, options: EngineOptions): Promise<void> {
  return Activity.hold(folder, async (activity) => {
    const manifest = finishedBuild(folder);
    if (manifest) return void settle(folder, manifest, options);
    using build = await openBuild(activity, options);
    await split(build, folder);
  });
}

async function finalise(activity: Activity, target: Target, sets: EntitySet[], uploaded: Uploaded): Promise<void> {
  activity.begin("finalise", sets.map((set) => SET_NAMES[set]));
  await addCards(target, uploaded.manifest, uploaded.branches);
  for (const set of sets) activity.folder.mark("finalise", set, `verified at ${target.url}\n`);
}

/** Every set is approved before any is touched. */
async function promoteSets(
  activity: Activity,
  target: Target,
  sets: EntitySet[],
  manifest: Manifest,
  options: PromotionOptions,
  remedy: string,
): Promise<void> {
  activity.begin("promote", sets.map((set) => SET_NAMES[set]));
  const plan = await planPromotion(target, datasetsIn(manifest, activity.folder.path, sets), manifest, options);
  const promotions = await approve(target, plan, remedy);
  for (const set of sets) {
    await promote(target, promotions.filter(({ dataset }) => dataset.set === set));
    activity.folder.mark("promote", set, `tagged at ${target.url}\n`);
  }
}

function nameOf({ release }: Pick<ReleaseFolder, "release">, sets: EntitySet[], manifest?: Manifest): string {
  const name = sets.length === 1 ? `The ${SET_NAMES[sets[0]]} set of ${release}` : `Release ${release}`;
  return manifest && isPartial(manifest.options) ? `${name} (a trial)` : name;
}

function command(name: string, { release }: ReleaseFolder, [set]: EntitySet[]): string {
  return `\`wikimill ${name} ${release} ${SET_NAMES[set]}\``;
}

function releasedAlready(target: Target, sets: EntitySet[]): string {
  return `${nameOf(target, sets)} is already tagged at ${target.url}`;
}

function describe({ datasets, bytesSent }: Uploaded): string {
  return `${describeDatasets(datasets)}; ${formatBytes(bytesSent)} uploaded; took ${
    formatSeconds(performance.now() / 1000)
  }`;
}

/** A marker's numbers are plain, for scripts. */
function grouped(marker = ""): string {
  return marker.replace(/\d+/g, (digits) => formatCount(Number(digits)));
}
