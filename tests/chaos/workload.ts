import { setTimeout as sleep } from "node:timers/promises";
import type { LedgerApp } from "@/tests/ledger/app";
import { write } from "@/tests/ledger/connect";
import { overMcp } from "@/tests/ledger/mcp";
import { Client } from "@/tests/support/client";
import { pick } from "./random";

const WRITES = [
  (_, tag) => write.create(tag),
  (id, name) => write.update(id, { name }),
  write.delete,
  write.close,
  write.entry,
  write.entry,
  write.credit,
  write.charge,
];
const PATIENCE_MS = 300_000;

export type Job = { items: object[]; fate: "approve" | "reject" | "cancel" | "approve, then cancel" };

/** Plans of all four kinds of write, over both protocols, until `steps` are approved, and some more that must never be sent. */
export function jobsFor(steps: number, app: LedgerApp, random: () => number): Job[] {
  const contested = [app.add(), app.add(), app.add()];
  const jobs: Job[] = [];
  let tags = 0;
  for (let left = steps; left > 0; ) {
    const fate = random() < 0.85 ? "approve" : pick(random, ["reject", "cancel", "approve, then cancel"] as const);
    const items = Array.from({ length: Math.min(left, 1 + Math.floor(random() * 10)) }, () =>
      random() < 0.04
        ? write.update(pick(random, contested), { name: `write ${++tags}` })
        : pick(random, WRITES)(app.add(), `write ${++tags}`),
    );
    jobs.push({ items: random() < 0.5 ? items.map(overMcp) : items, fate });
    if (fate === "approve") left -= items.length;
  }
  return jobs;
}

/** An agent and an approver who go through any instance, and try another when one is down. */
export class Users {
  readonly approved = new Set<string>();
  readonly plans = [];

  constructor(
    readonly urls: string[],
    readonly tokens: { agent: string; owner: string },
    readonly random: () => number,
  ) {}

  /** Any answer but a success, "try again" and `tolerated` ends the run. */
  async call(who: "agent" | "owner", method: string, path: string, body?: object, tolerated?: string) {
    const base = who === "agent" ? "/api/v1/tools" : "/api/v1/tenants/acme";
    for (const until = Date.now() + PATIENCE_MS; Date.now() < until; await sleep(250)) {
      const reply = await new Client(pick(this.random, this.urls), this.tokens[who], base)
        .send(method, path, body)
        .catch(() => null);
      if (!reply || [429, 502, 503, 504].includes(reply.status)) continue;
      if (reply.body.code === "app_rejected" && reply.body.detail.includes("The App answered 429")) continue;
      if (reply.status === 200 || reply.body.code === tolerated) return reply.body;
      throw new Error(`${method} ${path} answered ${JSON.stringify(reply.body)}`);
    }
    throw new Error(`No instance answered ${method} ${path}`);
  }

  async carryOut({ items, fate }: Job, dedupe_key: string): Promise<void> {
    let { plan } = await this.call("agent", "POST", "/data_mutate_batch", { items, on_error: "continue", dedupe_key });
    const { id, hash } = plan;
    const verdict = fate === "reject" ? "reject" : "approve";
    if (fate.startsWith("approve")) this.approved.add(id);
    if (fate !== "cancel")
      await this.call("owner", "POST", `/plans/${id}/decision`, { verdict, hash }, "already_decided");
    if (fate.endsWith("cancel")) await this.call("agent", "POST", "/plan_cancel", { plan_id: id }, "already_decided");
    for (const until = Date.now() + PATIENCE_MS; plan.ended_at === null && Date.now() < until; ) {
      await sleep(1_000);
      ({ plan } = await this.call("agent", "POST", "/plan_status", { plan_id: id }));
    }
    this.plans.push(plan);
  }
}
