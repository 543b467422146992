/** Runs the real command, as a process of its own. */
import { fileURLToPath } from "node:url";

const MAIN = fileURLToPath(new URL("../../main.ts", import.meta.url));

/** Whatever the host has set, a command that a test gives no server finds an address that `fetch` refuses. */
const NOWHERE = "unset://give-this-test-a-server";
const ENVIRONMENT = {
  NO_COLOR: "1",
  HF_ENDPOINT: NOWHERE,
  HF_HOME: "/nonexistent",
  WIKIDATA_DUMPS_URL: NOWHERE,
  WIKIDATA_CHECKSUMS_URL: NOWHERE,
};
const INHERITED = ["PATH", "HOME", "DENO_DIR", "XDG_CACHE_HOME", "TMPDIR", "NPM_CONFIG_REGISTRY"];

export interface RunOptions {
  cwd?: string;
  env?: Record<string, string>;
  stdin?: Uint8Array | string;
  /** Shell commands to run first, such as `ulimit -n 256`. */
  before?: string;
}

/** Starts wikimill. `finished` resolves to its exit code and what it printed. */
export function start(args: string[], { cwd, env, stdin, before = ":" }: RunOptions = {}) {
  const inherited = Object.entries(Deno.env.toObject()).filter(([name]) => INHERITED.includes(name));
  const child = new Deno.Command("sh", {
    args: ["-c", `${before}; exec "$@"`, "sh", Deno.execPath(), "run", "-A", MAIN, ...args],
    cwd,
    clearEnv: true,
    env: { ...Object.fromEntries(inherited), ...ENVIRONMENT, ...env },
    stdin: stdin === undefined ? "null" : "piped",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  // The command may stop reading early, and then the pipe breaks.
  const feeding = stdin === undefined
    ? undefined
    : new Blob([stdin as BlobPart]).stream().pipeTo(child.stdin).catch(() => {});
  let isRunning = true;
  const finished = child.output().then(async ({ code, stdout, stderr }) => {
    isRunning = false;
    await feeding;
    return { code, stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
  });
  const kill = (signal: Deno.Signal = "SIGKILL") => {
    if (isRunning) child.kill(signal);
    return finished;
  };
  return { finished, kill, isRunning: () => isRunning };
}

export function wikimill(args: string[], options?: RunOptions) {
  return start(args, options).finished;
}

/** Runs a command that must succeed, and gives its standard output. */
export async function succeeds(args: string[], options?: RunOptions) {
  const { code, stdout, stderr } = await wikimill(args, options);
  if (code !== 0) throw new Error(`wikimill ${args.join(" ")} exited with ${code}:\n${stderr}`);
  return stdout;
}

/** Runs a command that must fail cleanly with a message that matches, and gives its standard error. */
export async function fails(args: string[], message: RegExp, options?: RunOptions) {
  const { code, stderr } = await wikimill(args, options);
  if (code === 1 && message.test(stderr) && !/\n\s+at |this is a bug/.test(stderr)) return stderr;
  throw new Error(`wikimill ${args.join(" ")} should fail with ${message}, but exited with ${code}:\n${stderr}`);
}

/** A folder that is deleted when its `using` block ends. */
export function scratch() {
  const path = Deno.makeTempDirSync({ prefix: "wikimill-test-" });
  return {
    path,
    at: (...names: string[]) => [path, ...names].join("/"),
    [Symbol.dispose]: () => Deno.removeSync(path, { recursive: true }),
  };
}
