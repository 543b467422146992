/** Where on the Hub a release goes. */
import { writableOwner } from "../../hub/account.ts";
import { Hub } from "../../hub/hub.ts";
import { Repo } from "../../hub/repo.ts";
import type { HubFlags } from "../../hub/settings.ts";
import { mapAtOnce } from "../../work/at_once.ts";
import { UserError } from "../../work/errors.ts";
import { datasetsOf, FLAVOURS } from "../flavour.ts";
import { branchOf } from "./names.ts";

const REPOS_AT_ONCE = 7;

export interface TargetOptions extends HubFlags {
  /** By default, the token's user. */
  hubUser?: string;
}

export function eachRepo<Item, Result>(items: Item[], work: (item: Item) => Promise<Result>): Promise<Result[]> {
  return mapAtOnce(items, REPOS_AT_ONCE, work);
}

export class Target {
  readonly branch: string;

  private constructor(readonly hub: Hub, readonly owner: string, readonly release: string) {
    this.branch = branchOf(release);
  }

  /** Checks the token. */
  static async connect(release: string, options: TargetOptions): Promise<Target> {
    const hub = Hub.connect(options);
    return new Target(hub, await writableOwner(hub, options.hubUser), release);
  }

  get url(): string {
    return `${this.hub.endpoint}/${this.owner}`;
  }

  repo(dataset: string): Repo {
    return new Repo(this.hub, this.owner, dataset);
  }

  /** Those of the datasets that have the release's tag, and so need no branch. */
  async tagged(datasets: string[]): Promise<Set<string>> {
    const refs = await eachRepo(datasets, (name) => this.repo(name).refs());
    return new Set(datasets.filter((_, index) => refs[index]?.tags.includes(this.release)));
  }

  /** `remedy` tells the user how to allow public repos. */
  async refusePublic(datasets: string[], remedy: string): Promise<void> {
    await eachRepo(datasets.map((name) => this.repo(name)), async (repo) => {
      if ((await repo.revision("main"))?.isPrivate !== false) return;
      throw new UserError(`${repo.url} exists and is public. ${remedy}, or use another --hub-user.`);
    });
  }

  /**
   * Makes the repos and their branches, which proves the right to write before any long work. A repo's visibility is
   * never changed.
   */
  async prepare(datasets: string[], isPublic: boolean): Promise<void> {
    const repos = datasets.map((name) => this.repo(name));
    const mains = await eachRepo(repos, (repo) => repo.revision("main"));
    // One step without the flag must not expose the rest of a private release.
    const staysPrivate = isPublic && mains.includes(undefined) && await this.hasPrivateRepo();
    if (staysPrivate || (isPublic && mains.some((main) => main?.isPrivate))) {
      console.error(`${this.url} has private Wikidata repos. They stay private, and new ones are private too`);
    }
    await eachRepo([...repos.entries()], async ([index, repo]) => {
      if (!mains[index]) await repo.create(isPublic && !staysPrivate ? "public" : "private");
      await repo.createBranch(this.branch);
    });
  }

  private async hasPrivateRepo(): Promise<boolean> {
    const mains = await eachRepo(datasetsOf(FLAVOURS.release), (name) => this.repo(name).revision("main"));
    return mains.some((main) => main?.isPrivate);
  }
}
