/**
 * Preloaded into the real command, this sends it SIGKILL at its `KILL_AT`th change to the disk, halfway through if that
 * is a write. Workers are not counted, and so are caught wherever they happen to be.
 */
const killAt = Number(Deno.env.get("KILL_AT"));
let changes = 0;

function count(owner, name, doHalf = () => {}) {
  const original = owner[name];
  owner[name] = function (...args) {
    if (++changes === killAt) {
      doHalf((...half) => original.apply(this, half), ...args);
      Deno.kill(Deno.pid, "SIGKILL");
    }
    return original.apply(this, args);
  };
}

if (!("WorkerGlobalScope" in globalThis)) {
  count(Deno.FsFile.prototype, "writeSync", (write, bytes) => write(bytes.subarray(0, bytes.length >> 1)));
  count(Deno, "renameSync");
  count(Deno, "removeSync");
  addEventListener("unload", () => console.error(`${changes} changes`));
}
