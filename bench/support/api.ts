import { Client } from "undici";
import type { PlanView } from "@/lib/plans/views/schemas";
import type { Bench } from "./bench";

/** One kept-alive connection, as one caller. Any answer but 2xx throws. */
export class Api {
  readonly #client: Client;
  readonly #base: string;
  readonly #headers: Record<string, string>;

  constructor(bench: Bench, url: string, token?: string) {
    const { origin, pathname } = new URL(url);
    this.#client = new Client(origin);
    this.#base = pathname.replace(/\/$/, "");
    this.#headers = { "content-type": "application/json", ...(token && { authorization: `Bearer ${token}` }) };
    bench.defer(() => this.#client.destroy());
  }

  async text(method: string, path: string, body?: unknown, more?: Record<string, string>): Promise<string> {
    const headers = more ? { ...this.#headers, ...more } : this.#headers;
    const answer = await this.#client.request({ method, path: this.#base + path, headers, body: JSON.stringify(body) });
    const text = await answer.body.text();
    if (answer.statusCode >= 300) throw new Error(`${method} ${path} answered ${answer.statusCode}: ${text}`);
    return text;
  }

  async send<Answer>(method: string, path: string, body?: unknown, more?: Record<string, string>): Promise<Answer> {
    return JSON.parse((await this.text(method, path, body, more)) || "null");
  }

  get<Answer>(path: string): Promise<Answer> {
    return this.send("GET", path);
  }

  post<Answer>(path: string, body: unknown): Promise<Answer> {
    return this.send("POST", path, body);
  }
}

export async function planOf(agent: Api, tool: string, args: object): Promise<PlanView> {
  return (await agent.post<{ plan: PlanView }>(`/v1/tools/${tool}`, args)).plan;
}

export async function approve(owner: Api, { id, hash }: PlanView): Promise<void> {
  await owner.post(`/plans/${id}/decision`, { verdict: "approve", hash });
}

/** Waits for the Plan to end, and throws unless it completed. */
export async function completion(agent: Api, { id }: PlanView): Promise<void> {
  for (;;) {
    const plan = await planOf(agent, "plan_status", { plan_id: id, wait_ms: 25_000 });
    if (plan.status === "completed") return;
    if (plan.status !== "pending" && plan.status !== "running")
      throw new Error(`A Plan ended so: ${JSON.stringify(plan)}`);
  }
}
