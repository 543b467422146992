import { UserError } from "../../work/errors.ts";
import { printable } from "../../work/terminal_text.ts";

export interface Message {
  name: string;
  parameters?: unknown[];
}

/** What can be done about a refusal. `skip` gives up on one entity, `stop` on the run. */
export type Remedy = "wait" | "log in" | "plan again" | "skip" | "stop";

const REMEDIES: Record<string, Remedy | undefined> = {
  "maxlag": "wait",
  "ratelimited": "wait",
  "readonly": "wait",
  "http-429": "wait",
  "no-automatic-entity-id": "wait",
  "actionthrottledtext": "wait",
  "badtoken": "log in",
  "notloggedin": "log in",
  "readapidenied": "log in",
  "assertuserfailed": "log in",
  "assertnameduserfailed": "log in",
  "editconflict": "plan again",
  "nosuchrevid": "plan again",
  "unresolved-redirect": "plan again",
  "protectedpagetext": "skip",
  "cascadeprotected": "skip",
  "permissiondenied": "stop",
  "writeapidenied": "stop",
  "blocked": "stop",
  "autoblocked": "stop",
  "mwoauth-invalid-authorization": "stop",
};

/** The wiki answered, and did not do what it was asked. */
export class Refusal extends UserError {
  readonly remedy: Remedy;

  /** The text is localised, so codes and the names of messages decide; the more specific, the message, first. */
  constructor(readonly code: string, info: string, messages: Message[] = [], readonly waitSeconds = 0) {
    // Behind a code such as failed-save, only a further message says what was wrong.
    const details = messages.slice(1).map(({ name, parameters = [] }) =>
      [name, ...parameters.filter((parameter) => typeof parameter === "string")].join(" ")
    );
    super(printable(`The wiki refused: ${info} (${[code, ...details].join("; ")})`));
    this.remedy = [...messages.map(({ name }) => name), code].map((name) => REMEDIES[name]).find(Boolean) ?? "skip";
  }
}
