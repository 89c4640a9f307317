import { loadRun } from "@/lib/bindings/run";
import type { AgentContext, CallContext } from "@/lib/calls/context";
import { cursorsFor } from "@/lib/calls/cursor";
import { byteSize, roomFor } from "@/lib/calls/page-size";
import { countSteps } from "@/lib/plans/lifecycle/transitions";
import { findPlan, type Plan, WITH_CALLER } from "@/lib/plans/plan";
import { viewerOf } from "@/lib/plans/visibility";
import type { Approval, PlanStatus, Prisma, StepRow } from "@/lib/platform/database/rows";
import type { Tables } from "@/lib/platform/database/tenant";
import { Lanes } from "@/lib/platform/lanes";
import { pageOf } from "@/lib/platform/schemas";
import { untilEnded } from "./end-watch";
import type { PlanSummary, PlanView, StepView } from "./schemas";
import { countsOf, decisionsOf, stepViewOf, summaryOf } from "./view";

const STEPS_IN_A_PAGE = 25;
export const LONGEST_WAIT_MS = 25_000;

const STEPS_IN_A_DIGEST = 100;
const MORE_NEED_ATTENTION = " More Steps need attention than are shown here: follow next_cursor to see them all.";
const OUTSIDE_DIFF = " A mismatch with outside_diff is a field that changed though the Step did not ask for it.";

const WENT_WRONG: Prisma.StepWhereInput[] = [
  { status: { in: ["failed", "stale", "unknown"] } },
  { mismatches: { not: "[]" } },
];
const WAS_REVISED: Prisma.StepWhereInput[] = [{ status: "excluded" }, { edited: true }, { comment: { not: null } }];

type AuditedContext = AgentContext & Pick<CallContext, "subject">;

/** The call's audit event then names the Plan. */
export async function findOwnPlan({ db, caller, subject }: AuditedContext, id: string): Promise<Plan> {
  const plan = await findPlan(db, { ...caller.ids, id });
  subject.planId = plan.id;
  return plan;
}

/** A write must always get its answer, so a Step too large for a result is given without its values, and says so. */
function within(bytes: number, step: StepView): StepView {
  if (!Number.isFinite(bytes) || byteSize(step) <= bytes / 2) return step;
  const left_out =
    "This Step's values are too large for one result. They are at review_url, and data_detail reads the record.";
  const mismatches = step.mismatches.map(({ field, outside_diff }) => ({
    field,
    expected: null,
    actual: null,
    outside_diff,
  }));
  return {
    ...step,
    input: null,
    result: null,
    changes: step.changes.map(({ field }) => ({ field })),
    mismatches,
    drift: undefined,
    left_out,
  };
}

/** What went wrong comes first, so that it is the last to be cut. It gives more than a digest holds, if there are more. */
async function needingAttention(db: Tables, planId: string): Promise<StepRow[]> {
  const first = { orderBy: { index: "asc" }, take: STEPS_IN_A_DIGEST + 1 } as const;
  const wrong = await db.step.findMany({ where: { planId, OR: WENT_WRONG }, ...first });
  const index = { notIn: wrong.map((step) => step.index) };
  return [...wrong, ...(await db.step.findMany({ where: { planId, index, OR: WAS_REVISED }, ...first }))];
}

/** `untouched` has all Steps of a Plan that has just been stored, and spares reading them back. */
type Options = { cursor?: string | undefined; bytes: number; untouched?: StepRow[] | undefined };

function loadShown(db: Tables, planId: string, start: number | "digest"): Promise<StepRow[]> {
  if (start === "digest") return needingAttention(db, planId);
  return db.step.findMany({
    where: { planId, index: { gte: start } },
    orderBy: { index: "asc" },
    take: STEPS_IN_A_PAGE,
  });
}

/** A Plan for its agent. A large one shows only the Steps that need attention, with a cursor to all of them. */
export async function reportPlan(
  context: AgentContext,
  plan: Plan,
  { cursor, bytes, untouched }: Options,
): Promise<PlanView> {
  const { db, config, tenant, caller } = context;
  const cursors = cursorsFor<number>(context, ["steps", plan.id]);
  const counts = untouched ? { pending: untouched.length } : await countSteps(db, plan.id);
  const total = Object.values(counts).reduce((sum, count) => sum + count, 0);
  const isDigest = cursor === undefined && total > STEPS_IN_A_PAGE;
  const start = cursor === undefined ? 0 : cursors.open(cursor);
  const rows = untouched && !isDigest ? untouched : await loadShown(db, plan.id, isDigest ? "digest" : start);
  const run = await loadRun(context, plan.runId);
  const head = {
    ...summaryOf(config.publicUrl, tenant.slug, caller.principal, plan, counts),
    decisions: untouched ? [] : await decisionsOf(db, caller.principal, plan),
  };
  const steps = rows
    .slice(0, STEPS_IN_A_DIGEST)
    .map((row) => within(bytes, stepViewOf(viewerOf(caller.principal, plan), run, row)))
    .filter(roomFor(bytes - byteSize(head) - MORE_NEED_ATTENTION.length - OUTSIDE_DIFF.length))
    .sort((a, b) => a.index - b.index);
  const isCut = isDigest && steps.length < rows.length;
  const hasOutside = steps.some(({ mismatches }) => mismatches.some((line) => line.outside_diff));
  const next = head.next + (hasOutside ? OUTSIDE_DIFF : "") + (isCut ? MORE_NEED_ATTENTION : "");
  const end = isDigest ? 0 : start + steps.length;
  return { ...head, next, steps, next_cursor: end < total ? cursors.seal(end) : null };
}

/** Waiters come and go in crowds. Those of one tenant take turns, and so leave the database to the others. */
const turns = new Lanes(3);

/** Reports the caller's own Plan once it has ended, or the time is up. */
export async function reportAtEnd(
  context: AuditedContext,
  id: string,
  waitMs: number,
  options: Options,
): Promise<PlanView> {
  const { db, caller, tenant } = context;
  const countOpen = (): Promise<number> => db.plan.count({ where: { ...caller.ids, id, endedAt: null } });
  if (waitMs > 0 && (await turns.run(tenant.id, countOpen)) > 0)
    await untilEnded(context, id, Math.min(waitMs, LONGEST_WAIT_MS));
  return turns.run(tenant.id, async () => reportPlan(context, await findOwnPlan(context, id), options));
}

export async function listOwnPlans(
  context: AgentContext,
  { status, approval, cursor }: { status?: PlanStatus; approval?: Approval; cursor?: string },
  bytes: number,
): Promise<{ plans: PlanSummary[]; next_cursor: string | null }> {
  const { db, config, tenant, caller } = context;
  const cursors = cursorsFor<string>(context, ["plans", status, approval]);
  const limit = config.limits.page_default;
  const found = await db.plan.findMany({
    where: { ...caller.ids, status, approval, id: { lt: cursor === undefined ? undefined : cursors.open(cursor) } },
    include: WITH_CALLER,
    orderBy: { id: "desc" },
    take: limit + 1,
  });
  const planId = { in: found.map((plan) => plan.id) };
  const groups = await db.step.groupBy({ by: ["planId", "status"], where: { planId }, _count: true });
  const summaries = found.map((plan) => {
    const counts = countsOf(groups.filter((group) => group.planId === plan.id));
    return summaryOf(config.publicUrl, tenant.slug, caller.principal, plan, counts);
  });
  const fitting = summaries.slice(0, limit).filter(roomFor(bytes)).length;
  const { rows, next_cursor } = pageOf(summaries, fitting, (plan) => cursors.seal(plan.id));
  return { plans: rows, next_cursor };
}
