import type { Api } from "@/lib/cli/api-client";
import type { PlanView } from "@/lib/plans/views/schemas";
import type { Json, JsonObject } from "@/lib/platform/json";

/** Who plays in the demo. Each has only what a real one would: the agents' tools, the admin API, or the App. */
export interface Cast {
  readonly assistant: Api;
  readonly librarian: Api;
  /** As the approver. */
  decide(plan: PlanView, verdict: "approve" | "reject", comment?: string): Promise<unknown>;
  /** As a person who works in the App itself. */
  editInApp(id: number, changes: JsonObject): Promise<unknown>;
  dropNextWrite(): void;
}

export type Note = { id: number; title: string; body: string; tags: string[]; status: string; author: string };

export const resource = "notes.note";

export function update(id: number, input: JsonObject): JsonObject {
  return { resource, operation: "update", id: String(id), input };
}

export function comment(note: Json, body: string): JsonObject {
  return { resource: "notes.comment", operation: "create", parent: { note }, input: { body } };
}

export async function propose(agent: Api, reason: string, items: Json[], on_error = "stop"): Promise<PlanView> {
  return (await agent<{ plan: PlanView }>("POST", "/tools/data_mutate_batch", { items, reason, on_error })).plan;
}

export async function awaitEnd(agent: Api, { id }: PlanView): Promise<void> {
  await agent("POST", "/tools/plan_status", { plan_id: id, wait_ms: 25_000 });
}
