import { fileURLToPath } from "node:url";

export const CHECKOUT = fileURLToPath(new URL("../..", import.meta.url));

/** Runs the Deno that is running this, and gives what it printed. */
export async function deno(args: string[], cwd: string, env: Record<string, string> = {}): Promise<string> {
  const { success, stdout, stderr } = await new Deno.Command(Deno.execPath(), { args, cwd, env }).output();
  if (!success) throw new Error(`deno ${args.join(" ")} failed:\n${new TextDecoder().decode(stderr)}`);
  return new TextDecoder().decode(stdout);
}

export function temporaryFolder(): Disposable & { path: string } {
  const path = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "wikimill-" }));
  return { path, [Symbol.dispose]: (): void => Deno.removeSync(path, { recursive: true }) };
}
