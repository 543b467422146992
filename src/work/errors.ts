/** A failure that the user can act on. Its message names the file, place, cause and remedy; it has no stack trace. */
export class UserError extends Error {
  override name = "UserError";
}

/** The reader of standard output has seen enough, as `head` does. That is no failure. */
export class ClosedOutputError extends Error {}

export function damagedWorkFile(path: string): UserError {
  return new UserError(`The work file ${path} is missing or damaged. Delete the output folder and start again.`);
}

const REMEDIES: Record<string, string> = {
  ENOSPC: "Free some disk space",
  EDQUOT: "Free some disk space",
  EFBIG: "Raise the limit on file size",
  EMFILE: "Raise the limit on open files",
  EACCES: "Check its permissions",
  EPERM: "Check its permissions",
  EROFS: "Make it writable",
};

/** Turns a refusal by the operating system into a `UserError`. Anything else is a bug, and comes back as it is. */
export function explain(error: unknown): unknown {
  if (error instanceof RangeError && /allocation failed/.test(error.message)) {
    return new UserError("There is not enough memory. Allow more, or use fewer --workers, then run the command again.");
  }
  if (!(error instanceof Error) || !/\(os error \d+\)/.test(error.message)) return error;
  const remedy = REMEDIES[String((error as { code?: unknown }).code)] ?? "Put that right";
  return new UserError(`${error.message}. ${remedy}, then run the same command again.`);
}
