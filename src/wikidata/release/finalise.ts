import { inlineFile, reach } from "../../hub/commit.ts";
import type { Snapshot } from "../../hub/repo.ts";
import type { Manifest } from "../manifest.ts";
import { renderCard } from "./card.ts";
import { readSample } from "./card_sample.ts";
import { CARD_PATH, type Dataset } from "./dataset.ts";
import { eachRepo, type Target } from "./target.ts";

/** Adds its card to each branch, which has been verified. A card that is there already is not sent again. */
export async function addCards(target: Target, manifest: Manifest, branches: Map<Dataset, Snapshot>): Promise<void> {
  await eachRepo([...branches], async ([dataset, snapshot]) => {
    const repo = target.repo(dataset.name), sample = await readSample(repo, snapshot.commit, dataset);
    const text = renderCard({ dataset, manifest, sample, owner: target.owner, release: target.release });
    const card = inlineFile(CARD_PATH, new TextEncoder().encode(text));
    await reach(repo, target.branch, { summary: `Add the card of ${target.release}`, files: [card] }, snapshot);
  });
}
