/** A failure that the user can act on. Its message names the file, place, cause and remedy; it has no stack trace. */
export class UserError extends Error {
  override name = "UserError";
}
