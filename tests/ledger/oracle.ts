import { isDeepStrictEqual } from "node:util";
import type { RecordedRequest } from "@/tests/support/recorder";
import type { Applied } from "./app";

export interface Violation {
  kind: "unapproved" | "duplicate" | "misreported" | "overwritten" | "unfinished";
  /** The write's tag, or the Plan's id. */
  about: string;
}

/** Each write of a run has a name or a memo of its own. A delete has no body, and is known by its account. */
export function tagOf(body, id: unknown): string {
  return body?.name ?? body?.memo ?? `delete ${id}`;
}

export function tagOfRequest({ body, path }: RecordedRequest): string {
  return tagOf(body, path.split("/")[2]);
}

function groupBy<Item>(items: Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return groups;
}

function statusOf(steps): string {
  if (steps.every(({ status }) => status === "succeeded")) return "completed";
  return steps.some(({ status }) => status === "succeeded" || status === "unknown") ? "partial" : "failed";
}

/** Holds what the gateway reports against what the App received and applied. `approved` is the voters' own account. */
export function violationsOf(run: {
  plans;
  approved: Set<string>;
  received: RecordedRequest[];
  applied: Applied[];
  /** The requests that got a 429, after which even a non-idempotent write is sent again. */
  throttled?: Set<RecordedRequest>;
}): Violation[] {
  const received = groupBy(run.received, tagOfRequest);
  const applied = groupBy(run.applied, ({ body, id }) => tagOf(body, id));
  const violations: Violation[] = [];
  const check = (holds: boolean, kind: Violation["kind"], about: string) => holds || violations.push({ kind, about });

  for (const plan of run.plans) {
    const hasEnded = !["pending", "running"].includes(plan.status);
    check(hasEnded, "unfinished", plan.id);
    check(!hasEnded || plan.status === statusOf(plan.steps), "misreported", plan.id);
    for (const { input, id, status, operation, changes } of plan.steps) {
      const tag = tagOf(input, id);
      const [requests, writes] = [received.get(tag) ?? [], applied.get(tag) ?? []];
      received.delete(tag);
      const isAsApproved = ({ body }: RecordedRequest): boolean => {
        const { client_ref: _, ...sent } = (body ?? {}) as Record<string, unknown>;
        return run.approved.has(plan.id) && isDeepStrictEqual(sent, input);
      };
      check(requests.every(isAsApproved), "unapproved", tag);
      const tries = requests.filter((request) => !run.throttled?.has(request));
      check(writes.length <= 1 && (operation !== "account.charge" || tries.length <= 1), "duplicate", tag);
      check(status === "unknown" || !hasEnded || (status === "succeeded") === writes.length > 0, "misreported", tag);
      const replaced = operation === "account.update" ? writes[0]?.before : undefined;
      check(!replaced || changes.every(({ field, before }) => replaced[field] === before), "overwritten", tag);
    }
  }
  for (const tag of received.keys()) check(false, "unapproved", tag);
  return violations;
}
