export interface Reply {
  status: number;
  headers: Headers;
  /** Parsed when it is JSON, and otherwise the text. */
  body;
}

/** An answer other than 2xx. It has the problem's fields, for `rejects.toMatchObject({ code: "forbidden" })`. */
export class Refused extends Error {
  constructor(request: string, { status, body }: Reply) {
    super(`${request} answered ${status}: ${JSON.stringify(body)}`);
    Object.assign(this, typeof body === "object" ? body : {}, { status });
  }
}

/** Calls the gateway over HTTP as one person or agent. A path that starts with `/api/` is whole; any other is below `base`. */
export class Client {
  constructor(
    readonly url: string,
    readonly token?: string,
    readonly base = "/api/v1",
  ) {}

  /** Gives the answer whatever its status. A string or Buffer is sent as it is. */
  async send(method: string, path: string, body?: unknown, headers: Record<string, string> = {}): Promise<Reply> {
    const response = await fetch(`${this.url}${path.startsWith("/api/") ? "" : this.base}${path}`, {
      method,
      headers: {
        "content-type": "application/json",
        ...(this.token && { authorization: `Bearer ${this.token}` }),
        ...headers,
      },
      body: typeof body === "string" || Buffer.isBuffer(body) ? body : JSON.stringify(body),
      redirect: "manual",
    });
    const text = await response.text();
    const isJson = /^application\/(problem\+)?json\b/.test(response.headers.get("content-type") ?? "");
    return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(text) : text };
  }

  async #demand(method: string, path: string, body?: unknown, headers?: Record<string, string>) {
    const reply = await this.send(method, path, body, headers);
    if (reply.status >= 300) throw new Refused(`${method} ${path}`, reply);
    return reply.body;
  }

  get(path: string) {
    return this.#demand("GET", path);
  }

  post(path: string, body: unknown = {}, headers?: Record<string, string>) {
    return this.#demand("POST", path, body, headers);
  }

  delete(path: string) {
    return this.#demand("DELETE", path);
  }
}

export class Agent extends Client {
  constructor(
    url: string,
    token: string,
    readonly tokenId = "",
  ) {
    super(url, token);
  }

  call(tool: string, args: unknown = {}, headers?: Record<string, string>) {
    return this.post(`/tools/${tool}`, args, headers);
  }

  /** Waits for the Plan to end, and gives it as it then is. */
  async ended({ id }: { id: string }) {
    const { plan } = await this.call("plan_status", { plan_id: id, wait_ms: 25_000 });
    if (["pending", "running"].includes(plan.status)) throw new Error(`The Plan did not end: ${JSON.stringify(plan)}`);
    return plan;
  }
}
