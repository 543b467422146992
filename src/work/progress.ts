import { formatBytes, formatSeconds } from "./units.ts";

const BAR_INTERVAL_MS = 100;
const LOG_INTERVAL_MS = 10_000;

/** Reports one stage on stderr: a bar on a terminal, a plain line now and then in a log. */
export interface Progress extends Disposable {
  /** `done` is in bytes, like the total. The first call sets the level from which the rate is measured. */
  update(done: number): void;
}

/** `total` is undefined where it cannot be known, as with a pipe. */
export async function startProgress(stage: string, total: number | undefined): Promise<Progress> {
  const bar = Deno.stderr.isTerminal()
    ? new (await import("cli-progress")).SingleBar({
      format: total ? `${stage} {bar} {status}` : `${stage} {status}`,
      barsize: 20,
      barCompleteChar: "█",
      barIncompleteChar: "░",
      clearOnComplete: true,
      // Cutting the line, rather than switching the terminal's wrapping off, leaves nothing to undo after a kill.
      linewrap: true,
    })
    : undefined;
  bar?.start(total ?? 1, 0, { status: "" });
  if (!bar) console.error(total ? `${stage} ${formatBytes(total)}` : stage);

  let first: { done: number; time: number } | undefined;
  let shownAt = performance.now();
  return {
    update(done: number): void {
      const time = performance.now();
      first ??= { done, time };
      if (time - shownAt < (bar ? BAR_INTERVAL_MS : LOG_INTERVAL_MS) || done <= first.done) return;
      shownAt = time;
      const status = describe(done, total, (done - first.done) / (time - first.time) * 1000);
      if (bar) bar.update(done, { status });
      else console.error(`${stage} ${status}`);
    },
    [Symbol.dispose]: (): void => bar?.stop(),
  };
}

function describe(done: number, total: number | undefined, rate: number): string {
  const speed = `${formatBytes(rate)}/s`;
  if (!total) return `${formatBytes(done)}, ${speed}`;
  const left = formatSeconds(Math.max(0, total - done) / rate);
  return `${Math.floor(done / total * 100)}% of ${formatBytes(total)}, ${speed}, ${left} left`;
}
