import { setTimeout as sleep } from "node:timers/promises";
import type { Api } from "./api.js";
import { CountersignError } from "./error.js";
import type { Handle, PendingStep, Plan, WaitOptions } from "./types.js";

export type Outcome = { result?: unknown; plan?: Plan; handle?: string; pending?: PendingStep[] };

const LONGEST_POLL_MS = 25_000;
/** How long an answer may come after the wait that it was asked for. */
const GRACE_MS = 5_000;
/** How long a wait outlasts a gateway that is away, as it is during a restart. */
const PATIENCE_MS = 120_000;

function isOpen({ status }: Plan): boolean {
  return status === "pending" || status === "running";
}

function resultOf(plan: Plan, handle: Handle): unknown {
  // No one Step speaks for a Plan of many.
  if (Object.values(plan.counts).reduce((sum, count) => sum + count, 0) > 1) return plan;
  const [step] = plan.steps;
  const details = { plan, handle };
  if (step?.status === "succeeded" && step.values_erased)
    throw new CountersignError(
      "erased",
      "The write succeeded, and its result has since been erased. Read the record.",
      details,
    );
  if (step?.status === "succeeded") return step.result;
  const detail = step?.error?.detail ?? plan.next;
  if (step?.status === "stale" || step?.status === "unknown") throw new CountersignError(step.status, detail, details);
  if (step?.status === "failed") throw new CountersignError(step.error?.code ?? "app_error", detail, details);
  if (plan.approval === "approved" && step?.status === "skipped")
    throw new CountersignError("unavailable", detail, details);
  const comment = plan.decisions.findLast(({ verdict }) => verdict === "reject")?.comment ?? step?.comment;
  const ending = plan.replaced_by ? "replaced" : plan.approval === "approved" ? "excluded" : plan.approval;
  const said = comment ? ` The reviewer said: ${comment}` : "";
  throw new CountersignError(
    "rejected",
    `The write was ${ending === "expired" ? "not reviewed in time" : ending}, and nothing was sent.${said}`,
    details,
  );
}

async function poll(api: Api, { id }: Plan, leftMs: number, signal?: AbortSignal): Promise<Plan> {
  const wait_ms = Math.ceil(Math.min(leftMs, LONGEST_POLL_MS));
  const limits = [AbortSignal.timeout(wait_ms + GRACE_MS), ...(signal ? [signal] : [])];
  return (await api<{ plan: Plan }>("/tools/plan_status", { plan_id: id, wait_ms }, AbortSignal.any(limits))).plan;
}

export async function awaitEnd(api: Api, known: Plan, { timeoutMs, signal }: WaitOptions): Promise<Plan> {
  let plan = known;
  const handle = handleOf(api, plan.id);
  const deadline = Date.now() + (timeoutMs ?? Number.POSITIVE_INFINITY);
  let heardAt = Date.now();
  while (isOpen(plan)) {
    if (Date.now() >= deadline) {
      const message = `The write has not ended yet, and its Plan lives on at ${plan.review_url}. Take it up by its handle.`;
      throw new CountersignError("timeout", message, { plan, handle });
    }
    try {
      plan = await poll(api, plan, Math.max(0, deadline - Date.now()), signal);
      heardAt = Date.now();
    } catch (cause) {
      signal?.throwIfAborted();
      const { code = "", message, status } = cause as Partial<CountersignError>;
      const isRefusal =
        cause instanceof CountersignError && !/^(service_unavailable|rate_limited|internal_error)$/.test(code);
      if (isRefusal || Date.now() - heardAt > PATIENCE_MS) {
        throw new CountersignError(isRefusal ? code : "service_unavailable", message ?? "", {
          status,
          plan,
          handle,
          cause,
        });
      }
      await sleep(Math.max(0, Math.min(1_000, deadline - Date.now())), null, { signal });
    }
  }
  return plan;
}

/** Gives a read's result at once, and a write's when its Plan has ended. */
export async function settle(api: Api, { plan, result }: Outcome, options: WaitOptions): Promise<unknown> {
  return plan ? resultOf(await awaitEnd(api, plan, options), handleOf(api, plan.id)) : result;
}

export function handleOf<Result>(api: Api, id: string): Handle<Result> {
  const look = (signal?: AbortSignal): Promise<Outcome> => api(`/handles/${encodeURIComponent(id)}`, undefined, signal);
  return {
    id,
    status: async () => (await look()).plan?.status ?? "completed",
    plan: async () => (await look()).plan ?? null,
    result: async (options = {}) => (await settle(api, await look(options.signal), options)) as Result,
    async cancel() {
      const { plan } = await look();
      if (plan && isOpen(plan)) await api("/tools/plan_cancel", { plan_id: plan.id });
    },
  };
}
