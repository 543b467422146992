/** Publishes a finished local build, by the steps of a release. Nothing local is changed. */
import { LostFileError } from "../../hub/lfs.ts";
import { UserError } from "../../work/errors.ts";
import { formatBytes } from "../../work/units.ts";
import { readJob } from "../job.ts";
import { type Manifest, manifestPath } from "../manifest.ts";
import { isPartial } from "./card_note.ts";
import { datasetsIn, fingerprint } from "./dataset.ts";
import { addCards } from "./finalise.ts";
import { checkTag, parseDumpName } from "./names.ts";
import { approve, describePlan, promote } from "./promote.ts";
import { checkPrevious, planPromotion, type PromotionOptions, refusal } from "./promotion_plan.ts";
import { describeDatasets } from "./summary.ts";
import { Target, type TargetOptions } from "./target.ts";
import { Uploader } from "./upload.ts";

export interface PublishOptions extends TargetOptions, PromotionOptions {
  release?: string;
  public?: boolean;
}

export async function publish(folder: string, options: PublishOptions): Promise<string> {
  const manifest = readJob<Manifest>(manifestPath(folder));
  if (!manifest) throw new UserError(`${folder} has no manifest.json. Give the --out folder of a finished build.`);
  const target = await Target.connect(checkTag(options.release ?? tagFor(manifest)), options);
  const datasets = datasetsIn(manifest, folder), { release } = target;
  checkPrevious(release, options);

  const plan = await planPromotion(target, datasets, manifest, options);
  const pending = plan.repos.filter(({ isTagged }) => !isTagged).map(({ dataset }) => dataset);
  const names = pending.map(({ name }) => name);
  if (!options.public) await target.refusePublic(names, "Add --public to publish there");
  if (options.dryRun) console.log(describePlan(target, plan));
  if (plan.objections.length > 0) throw refusal(release, plan.objections);
  if (options.dryRun) return `Would publish ${describeDatasets(datasets)}. Nothing was changed`;

  await target.prepare(names, options.public ?? false);
  const uploader = new Uploader(target);
  const branches = await uploader.complete(pending).catch((error) => {
    throw error instanceof LostFileError ? new UserError(`${error.message} Build the tables again.`) : error;
  });
  await addCards(target, manifest, branches);
  // The upload may have taken hours, in which main may have changed.
  const latest = await planPromotion(target, datasets, manifest, options);
  await promote(target, await approve(target, latest, "Run the same command again"));
  return `Published ${folder} as ${release} at ${target.url}: ${describeDatasets(datasets)}; ` +
    `${formatBytes(uploader.bytesSent)} uploaded`;
}

/** A full build of a dated dump is that release. Any other is named by its content, so that a rerun finds it. */
function tagFor({ inputs, options, files }: Manifest): string {
  const date = inputs.length === 1 && !isPartial(options) ? parseDumpName(inputs[0].name)?.release : undefined;
  return date ?? `local-${fingerprint(files).slice(0, 8)}`;
}
