/** What the process at work on a release is doing, kept where `status` can see it. */
import { join } from "node:path";
import { explain, UserError } from "../../work/errors.ts";
import { ifFound, remove } from "../../work/files.ts";
import { lockFolder } from "../../work/lock.ts";
import type { ReleaseFolder } from "./folder.ts";

const FORMAT = 1;
const SAVE_INTERVAL_MS = 1000;

export type Step = "download" | "split" | "run" | "finalise" | "promote";

export interface Report {
  format: number;
  step: Step;
  /** The names of the sets, for a step that is taken set by set. */
  sets?: string[];
  /** What `done` and `total` count the bytes of. */
  stage?: string;
  done?: number;
  total?: number;
  secondsLeft?: number;
  /** Why it stopped. */
  error?: string;
}

const reportPath = (folder: ReleaseFolder): string => join(folder.state, "activity.json");
const beaconPath = (folder: ReleaseFolder): string => join(folder.state, "running.lock");

export class Activity {
  private report: Report | undefined;
  private first = { done: 0, time: 0 };
  private savedAt = 0;

  private constructor(readonly folder: ReleaseFolder) {}

  /** Has the release to itself while `work` runs. */
  static async hold<Result>(folder: ReleaseFolder, work: (activity: Activity) => Promise<Result>): Promise<Result> {
    folder.claim();
    using _lock = lockFolder(folder.state);
    // `status` tests this second lock. Testing the first could turn away a process that is just starting.
    using beacon = Deno.openSync(beaconPath(folder), { create: true, write: true });
    beacon.lockSync(true);
    const activity = new Activity(folder);
    try {
      const result = await work(activity);
      remove(reportPath(folder));
      return result;
    } catch (thrown) {
      const error = explain(thrown);
      if (error instanceof UserError) activity.fail(error);
      throw error;
    }
  }

  begin(step: Step, sets?: string[]): void {
    this.report = { format: FORMAT, step, sets };
    this.save({});
  }

  progress(stage: string, done: number, total: number | undefined): void {
    const time = performance.now(), isNew = stage !== this.report?.stage;
    if (isNew) this.first = { done, time };
    else if (time - this.savedAt < SAVE_INTERVAL_MS) return;
    const rate = (done - this.first.done) / (time - this.first.time) * 1000;
    this.save({ stage, done, total, secondsLeft: total && rate > 0 ? Math.round((total - done) / rate) : undefined });
  }

  private fail({ message }: UserError): void {
    try {
      this.save({ error: message });
    } catch {
      // A full disk takes no report, and that must not hide why the work stopped.
    }
  }

  /** Not synced: nothing depends on it but `status`. */
  private save(news: Partial<Report>): void {
    if (!this.report) return;
    const path = reportPath(this.folder);
    Deno.writeTextFileSync(`${path}.tmp`, JSON.stringify(Object.assign(this.report, news)));
    Deno.renameSync(`${path}.tmp`, path);
    this.savedAt = performance.now();
  }
}

/** The report of a process that is running, or that did not finish. */
export function readActivity(folder: ReleaseFolder): Report & { isRunning: boolean } | undefined {
  using beacon = ifFound(() => Deno.openSync(beaconPath(folder)));
  const text = ifFound(() => Deno.readTextFileSync(reportPath(folder)));
  // A power cut can leave the file empty.
  const report: Report | undefined = text?.endsWith("}") ? JSON.parse(text) : undefined;
  return report?.format === FORMAT ? { ...report, isRunning: beacon?.tryLockSync(false) === false } : undefined;
}
