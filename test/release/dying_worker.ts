/** Preloaded into the real command, this has a worker die, of an error that nothing catches, in place of a reply. */
if ("WorkerGlobalScope" in globalThis) {
  const reply = self.postMessage.bind(self);
  let left = Number(Deno.env.get("DIE_AT"));
  self.postMessage = (message) => {
    if (--left > 0) return reply(message);
    setTimeout(() => {
      throw new Error("struck down");
    });
  };
}
