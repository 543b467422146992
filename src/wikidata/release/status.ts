/** How far a release is, by what its folder holds. It asks no server. */
import { formatBytes, formatSeconds } from "../../work/units.ts";
import { MAIN, SET_NAMES, SETS } from "../sets.ts";
import { readActivity, type Report, type Step } from "./activity.ts";
import { verifiedMd5 } from "./download.ts";
import type { ReleaseFolder } from "./folder.ts";

export interface StepStatus extends Pick<Report, "stage" | "done" | "total" | "secondsLeft" | "error"> {
  step: Step;
  set?: string;
  /** A dump that is streamed has its download `skipped`. */
  state: "waiting" | "running" | "stopped" | "done" | "skipped";
  detail?: string;
}

export interface Status {
  format: 1;
  release: string;
  state: "not started" | "running" | "stopped" | "released";
  steps: StepStatus[];
}

export function statusOf(folder: ReleaseFolder): Status {
  const activity = readActivity(folder), format = folder.storedFormat();
  function stepOf(step: Step, set: string | undefined, detail: string | undefined): StepStatus {
    if (detail !== undefined) return { step, set, state: "done", detail };
    if (activity?.step !== step || (set && !activity.sets?.includes(set))) return { step, set, state: "waiting" };
    const { isRunning, stage, done, total, secondsLeft, error } = activity,
      progress = { step, set, stage, done, total };
    return isRunning ? { ...progress, state: "running", secondsLeft } : { ...progress, state: "stopped", error };
  }
  const steps = [
    stepOf("download", undefined, format && verifiedMd5(folder.dump(format)) && folder.dump(format)),
    stepOf("split", undefined, folder.read("split", MAIN)),
    ...(["run", "finalise", "promote"] as const)
      .flatMap((step) => SETS.map((set) => stepOf(step, SET_NAMES[set], folder.read(step, set)))),
  ];
  // The report may be lost, or be that of a later download.
  if (steps[1].state === "waiting" && folder.isDone("chunks")) steps[1].state = "stopped";
  if (steps[0].state === "waiting" && steps[1].state !== "waiting") steps[0].state = "skipped";
  const isBegun = steps.some(({ state }) => state !== "waiting");
  const isReleased = SETS.every((set) => folder.isDone("promote", set));
  const state = activity?.isRunning ? "running" : isReleased ? "released" : isBegun ? "stopped" : "not started";
  return { format: 1, release: folder.release, state, steps };
}

export function describeStatus({ release, state, steps }: Status): string {
  const error = steps.find((step) => step.error)?.error;
  return [
    `Release ${release}: ${state}`,
    ...steps.map((step) => `  ${`${step.step} ${step.set ?? ""}`.padEnd(18)}${step.state.padEnd(9)}${describe(step)}`),
    ...error ? [`It stopped with: ${error}`] : [],
    ...state === "stopped" ? [`\`wikimill release ${release}\` carries on`] : [],
  ].map((line) => line.trimEnd()).join("\n");
}

function describe({ detail, stage, done, total, secondsLeft }: StepStatus): string {
  if (done === undefined) return detail ?? "";
  const amount = total ? `${Math.floor(done / total * 100)}% of ${formatBytes(total)}` : formatBytes(done);
  return `${stage} ${amount}${secondsLeft === undefined ? "" : `, ${formatSeconds(secondsLeft)} left`}`;
}
