/** No command has anything to do before it stops, since each can be killed at any moment and run again. */
const EXIT_CODES = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 };
const KILLED = 137;
const WATCH_INTERVAL_MS = 200;

/** Makes the process stop when it is told to, in the two places where the system would let it run on. */
export function stopWhenTold(): void {
  // The first process of a container gets only the signals that it listens for.
  if (Deno.pid === 1) {
    for (const [signal, code] of Object.entries(EXIT_CODES)) {
      Deno.addSignalListener(signal as Deno.Signal, () => Deno.exit(code));
    }
  }
  // The npm package's launcher cannot pass SIGKILL on, and an orphan would go on holding its folder.
  const launcher = Number(Deno.env.get("WIKIMILL_LAUNCHER"));
  if (launcher && Deno.build.os !== "windows") {
    Deno.unrefTimer(Number(setInterval(() => Deno.ppid === launcher || Deno.exit(KILLED), WATCH_INTERVAL_MS)));
  }
}
