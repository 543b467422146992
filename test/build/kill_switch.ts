/**
 * Preloaded into the real command, this sends it SIGKILL at its `KILL_AT`th change to the disk, halfway through if that
 * is a write. Workers are not counted, and so are caught wherever they happen to be. With `WORKER_DIES_IN`, a worker
 * that is given a job of that name ends in an uncaught error.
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

count(Deno.FsFile.prototype, "writeSync", (write, bytes) => write(bytes.subarray(0, bytes.length >> 1)));
count(Deno, "renameSync");
count(Deno, "removeSync");
addEventListener("unload", () => console.error(`${changes} changes`));

const fatalJob = Deno.env.get("WORKER_DIES_IN");
if (fatalJob) {
  globalThis.Worker = class extends Worker {
    constructor(module, options) {
      const code = `import "${module}"; const serve = onmessage;
        onmessage = (event) => { if (event.data.name === "${fatalJob}") throw new Error("a fault"); serve(event); };`;
      super(`data:text/javascript,${encodeURIComponent(code)}`, options);
    }
  };
}
