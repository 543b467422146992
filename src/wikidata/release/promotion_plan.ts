/** Looks at what main holds, and decides whether a release may replace it. Nothing here writes to the Hub. */
import { isSameFile } from "../../hub/digest.ts";
import { RemoteFile } from "../../hub/download.ts";
import type { HubFile, Repo, Snapshot } from "../../hub/repo.ts";
import { ParquetFile } from "../../parquet/read/parquet_file.ts";
import { DamagedError } from "../../parquet/read/random_file.ts";
import { mapAtOnce } from "../../work/at_once.ts";
import { UserError } from "../../work/errors.ts";
import { counted, formatCount } from "../../work/units.ts";
import { totalOf } from "../counts.ts";
import type { Manifest } from "../manifest.ts";
import { type Card, type CardNote, isPartial, readCard } from "./card_note.ts";
import { type Dataset, hasFile, holdsExactly, sumOf, tableFilesOf } from "./dataset.ts";
import { checkTag, isDate } from "./names.ts";
import { eachRepo, type Target } from "./target.ts";

const MOST_ROWS_LOST = 0.1;
const FOOTERS_AT_ONCE = 4;

export interface PromotionOptions {
  /** The tag for what main holds now. */
  previous?: string;
  acceptQuarantine?: boolean;
  acceptPartial?: boolean;
  acceptFewerRows?: boolean;
  acceptOlder?: boolean;
  dryRun?: boolean;
}

export interface RepoPlan {
  dataset: Dataset;
  repo: Repo;
  hasBranch: boolean;
  /** Whether the release has its tag, after which main is left alone. */
  isTagged: boolean;
  main: Snapshot;
  /** A tag to put on main before it is replaced. */
  newTag?: string;
}

export interface Plan {
  repos: RepoPlan[];
  /** Each with its remedy. */
  objections: string[];
}

/** An objection, and the repo that it is about. */
type Objection = [advice: string, detail: string];

const NO_REPO: Snapshot = { commit: "", files: new Map() };

export async function planPromotion(
  target: Target,
  datasets: Dataset[],
  manifest: Manifest,
  options: PromotionOptions,
): Promise<Plan> {
  const objections: Objection[] = [];
  const repos = await eachRepo(datasets, async (dataset): Promise<RepoPlan> => {
    const repo = target.repo(dataset.name), refs = await repo.refs(), { release } = target;
    const isTagged = refs?.tags.includes(release) ?? false, main = refs ? await repo.snapshot("main") : NO_REPO;
    const plan = { dataset, repo, main, isTagged, hasBranch: refs?.branches.includes(target.branch) ?? false };
    if (isTagged && !holdsExactly(await repo.snapshot(release), dataset.files)) {
      objections.push([`The tag ${release} is on other files. Delete it on the Hub if it is wrong`, repo.id]);
    }
    const card = isTagged ? undefined : await readCard(repo, main);
    if (isTagged || !hasEarlierTable(main, card, dataset, release)) return plan;

    const { previous } = options, newTag = previous && !refs!.tags.includes(previous) ? previous : undefined;
    if (!newTag && !await isKept(repo, main, refs!.tags, dataset.files)) objections.push([untagged(previous), repo.id]);
    objections.push(...await weigh(plan, card?.note, release, manifest, options));
    return { ...plan, newTag };
  });
  const isPending = repos.some(({ isTagged }) => !isTagged);
  return { repos, objections: [...isPending ? quarantined(manifest, options) : [], ...merge(objections)] };
}

export function checkPrevious(release: string, { previous }: PromotionOptions): void {
  if (previous === undefined || checkTag(previous) !== release) return;
  throw new UserError(`${previous} cannot be its own previous release. Name the one that main holds now.`);
}

export function refusal(release: string, objections: string[]): UserError {
  return new UserError([`Release ${release} is not promoted, and main is as it was:`, ...objections].join("\n- "));
}

/** So that a long build does not end in a refusal that could be seen at its start. */
export async function checkPreviousIsNamed(target: Target, datasets: string[], previous?: string): Promise<void> {
  const objections = await eachRepo(datasets, async (name): Promise<Objection[]> => {
    const repo = target.repo(name), tags = (await repo.refs())?.tags;
    if (!tags || (previous && !tags.includes(previous))) return [];
    return await isKept(repo, await repo.snapshot("main"), tags, []) ? [] : [[untagged(previous), repo.id]];
  });
  if (objections.flat().length > 0) throw new UserError(merge(objections.flat()).join("\n"));
}

/** False also where main holds only what an interrupted promotion of this release has put there. */
function hasEarlierTable(main: Snapshot, card: Card | undefined, { files }: Dataset, release: string): boolean {
  if (card?.note?.release === release && holdsExactly(main, files)) return false;
  return strangers(main, card ? [] : files).length > 0;
}

/** The table files of main that are not among `files`. */
function strangers(main: Snapshot, files: HubFile[]): HubFile[] {
  const known = new Map(files.map((file) => [file.path, file]));
  return tableFilesOf(main).filter((file) => !isSameFile(file, known.get(file.path)));
}

/** Whether some tag holds every file that replacing main with `files` would lose. */
async function isKept(repo: Repo, main: Snapshot, tags: string[], files: HubFile[]): Promise<boolean> {
  const lost = strangers(main, files);
  if (lost.length === 0) return true;
  for (const tag of tags.toSorted().reverse()) {
    const tagged = await repo.snapshot(tag);
    if (lost.every((file) => hasFile(tagged, file))) return true;
  }
  return false;
}

function untagged(previous: string | undefined): string {
  return previous
    ? `Main has files that no tag holds, and the tag ${previous} is taken. Give --previous a new name for them`
    : "Main has files that no tag holds. Name their release with --previous, and they are tagged first";
}

/** Compares the release with what main has. A table that wikimill has not described is taken to be a full one. */
async function weigh(
  plan: RepoPlan,
  note: CardNote | undefined,
  release: string,
  manifest: Manifest,
  options: PromotionOptions,
): Promise<Objection[]> {
  const objections: Objection[] = [], { id } = plan.repo;
  if (isPartial(manifest.options) && !note?.isPartial && !options.acceptPartial) {
    objections.push(["This is a trial or a subset, and main has a full build. Add --accept-partial to replace it", id]);
  }
  if (note && isDate(note.release) && isDate(release) && note.release > release && !options.acceptOlder) {
    objections.push([`Main has the newer release ${note.release}. Add --accept-older to replace it`, id]);
  }
  if (options.acceptFewerRows) return objections;
  const rows = sumOf(plan.dataset.files, "rows"), rowsBefore = note?.rows ?? await countRows(plan);
  if (rows >= rowsBefore * (1 - MOST_ROWS_LOST)) return objections;
  return [...objections, [
    `There are over ${MOST_ROWS_LOST * 100}% fewer rows than main has. Add --accept-fewer-rows if that is right`,
    `${id} (${formatCount(rows)} against ${formatCount(rowsBefore)})`,
  ]];
}

async function countRows({ repo, main }: RepoPlan): Promise<number> {
  try {
    const count = async (file: HubFile): Promise<{ rows: number }> => ({
      rows: (await ParquetFile.open(new RemoteFile(repo, main.commit, file).inPieces())).rows,
    });
    return sumOf(await mapAtOnce(tableFilesOf(main), FOOTERS_AT_ONCE, count), "rows");
  } catch (error) {
    if (!(error instanceof DamagedError)) throw error;
    throw new UserError(
      `Cannot count the rows on main of ${repo.id}: one of its files is no Parquet file (${error.problem}). ` +
        "Add --accept-fewer-rows to replace it without comparing.",
    );
  }
}

function quarantined({ counts }: Manifest, { acceptQuarantine }: PromotionOptions): string[] {
  const values = totalOf(counts.quarantined);
  if (values === 0 || acceptQuarantine) return [];
  return [
    `The build set ${counted(values, "value")} aside in its quarantine folder, which is not published. ` +
    "Look at counts.quarantined in manifest.json, and add --accept-quarantine to publish without them.",
  ];
}

/** One sentence for each kind, whatever the number of repos. */
function merge(objections: Objection[]): string[] {
  return [...Map.groupBy(objections, ([advice]) => advice)]
    .map(([advice, same]) => `${advice}: ${same.map(([, detail]) => detail).sort().join(", ")}.`).sort();
}
