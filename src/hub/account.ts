import { whoAmI } from "@huggingface/hub";
import { UserError } from "../work/errors.ts";
import { HubError, notTheHub, unlessRefused } from "./errors.ts";
import type { Hub } from "./hub.ts";

const ADVICE = "Make a token with write access in the Hub's settings, and put it in HF_TOKEN";

/** The token's user, or `owner` if given. Fails if the token plainly cannot write there. */
export async function writableOwner(hub: Hub, owner: string | undefined): Promise<string> {
  if (!hub.hasToken) throw new UserError(`There is no Hub token. ${ADVICE}, or run \`hf auth login\`.`);
  const account = await unlessRefused([401], whoAmI(hub.library)).catch((error) => {
    throw error instanceof HubError && error.status === 404 ? notTheHub(hub.endpoint) : error;
  });
  if (!account) throw new UserError(`${hub.endpoint} does not accept the token. ${ADVICE}.`);
  if (account.auth.accessToken?.role === "read") throw new UserError(`The Hub token may only read. ${ADVICE}.`);
  return owner ?? account.name;
}
