/** A socket in front of the stand-in or of a real wiki, at which tests count requests and make things go wrong. */
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { Params } from "./reading.ts";

export type Backend = (method: string, params: Params, headers: Headers) => Response | Promise<Response>;

/** Gives the answer to a request, for which it may ask the wiki by `pass`. Nothing at all cuts the connection. */
export type Fault = (pass: () => Promise<Response>, params: Params) => Promise<Response | void> | Response | void;

export const isEdit = (params: Params) => params.action === "wbeditentity";

export class Server implements AsyncDisposable {
  requests = 0;
  /** The `wbeditentity` requests, unless `keepsEdits` is off. */
  edits: Params[] = [];
  keepsEdits = true;
  /** The names of the cookies that the wiki has set. */
  readonly cookieNames = new Set<string>();
  private readonly faults: { matches(params: Params): boolean; fault: Fault }[] = [];
  private readonly http = createServer(async (request, response) => {
    const method = request.method!, headers = new Headers();
    for (const name of ["cookie", "authorization"]) {
      if (request.headers[name]) headers.set(name, String(request.headers[name]));
    }
    const form = method === "POST" ? await text(request).catch(() => undefined) : request.url!.split("?")[1];
    if (form === undefined) return void response.destroy();
    const params = Object.fromEntries(new URLSearchParams(form));
    this.requests++;
    if (this.keepsEdits && isEdit(params)) this.edits.push(params);
    const index = this.faults.findIndex(({ matches }) => matches(params));
    const pass = async () => await this.backend(method, params, headers);
    const answer = await (index < 0 ? pass() : this.faults.splice(index, 1)[0].fault(pass, params));
    if (!answer) return void response.socket?.destroy();
    for (const name of ["content-type", "retry-after", "location"]) {
      if (answer.headers.has(name)) response.setHeader(name, answer.headers.get(name)!);
    }
    for (const line of answer.headers.getSetCookie()) this.cookieNames.add(line.split("=")[0]);
    response.setHeader("set-cookie", answer.headers.getSetCookie());
    response.writeHead(answer.status).end(await answer.text());
  });

  private constructor(private readonly backend: Backend) {}

  static async start(backend: Backend) {
    const server = new Server(backend);
    await new Promise<void>((resolve) => server.http.listen(0, "127.0.0.1", resolve));
    return server;
  }

  get endpoint() {
    return `http://127.0.0.1:${(this.http.address() as AddressInfo).port}/api.php`;
  }

  get faultsLeft() {
    return this.faults.length;
  }

  /** Each fault meets one request that matches, in turn. */
  inject(matches: (params: Params) => boolean, ...faults: Fault[]) {
    for (const fault of faults) this.faults.push({ matches, fault });
  }

  dropFaults() {
    this.faults.length = 0;
  }

  async [Symbol.asyncDispose]() {
    const closed = new Promise((resolve) => this.http.close(resolve));
    this.http.closeAllConnections();
    await closed;
  }
}

/** A user of the API who keeps cookies. */
export class Client {
  token = "+\\";
  private readonly cookies = new Map<string, string>();

  constructor(private readonly backend: Backend) {}

  async send(params: Params, method = "POST") {
    const cookie = [...this.cookies].map((pair) => pair.join("=")).join("; ");
    const answer = await this.backend(method, { format: "json", ...params }, new Headers({ cookie }));
    for (const line of answer.headers.getSetCookie()) this.cookies.set(...line.split(/[=;]/, 2) as [string, string]);
    return { headers: answer.headers, body: await answer.json() };
  }

  async call(params: Params) {
    const { body } = await this.send(params);
    if (body.error) throw new Error(`${params.action} failed: ${JSON.stringify(body.error)}`);
    return body;
  }

  async logIn(lgname: string, lgpassword: string) {
    const { logintoken } = (await this.call({ action: "query", meta: "tokens", type: "login" })).query.tokens;
    const { login } = await this.call({ action: "login", lgname, lgpassword, lgtoken: logintoken });
    if (login.result !== "Success") throw new Error(`Cannot log in: ${login.reason}`);
    this.token = (await this.call({ action: "query", meta: "tokens" })).query.tokens.csrftoken;
    return this;
  }
}

export function remote(endpoint: string): Backend {
  return (method, params, headers) => {
    const form = new URLSearchParams(params as Record<string, string>);
    return method === "POST"
      ? fetch(endpoint, { method, headers, body: form })
      : fetch(`${endpoint}?${form}`, { headers });
  };
}
