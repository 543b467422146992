import { UserError } from "../../work/errors.ts";
import type { Settings } from "../settings.ts";

export type Credentials = { token: string } | { user: string; password: string };

/** The credentials, provided that there are some and that they may be sent to the endpoint. */
export function requireCredentials({ credentials, credentialsOrigin, endpoint, allowHttp }: Settings): Credentials {
  if (!credentials) {
    throw new UserError(
      "This needs a login. Set WIKIBASE_USER and WIKIBASE_PASSWORD to a bot password, or WIKIBASE_TOKEN to an " +
        "OAuth 2 access token, or put them in the configuration.",
    );
  }
  if (credentialsOrigin && credentialsOrigin !== endpoint.origin) {
    throw new UserError(
      `The credentials in the configuration are for ${credentialsOrigin}, so they are not sent to ${endpoint.origin}. ` +
        "Give that wiki's in the environment.",
    );
  }
  if (endpoint.protocol === "http:" && !isLoopback(endpoint.hostname) && !allowHttp) {
    throw new UserError(
      `Credentials are not sent to ${endpoint.origin}, because plain HTTP shows them to the network. ` +
        "Use https://, or add --allow-http.",
    );
  }
  return credentials;
}

function isLoopback(hostname: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}
