import { ClosedOutputError } from "./errors.ts";
import { writeAll } from "./files.ts";

/** For a command whose output is its whole job, so that it may as well stop once nobody reads. */
export function writeOut(output: Uint8Array | string): void {
  try {
    writeAll(Deno.stdout, "standard output", typeof output === "string" ? new TextEncoder().encode(output) : output);
  } catch (error) {
    throw error instanceof Deno.errors.BrokenPipe ? new ClosedOutputError() : error;
  }
}
