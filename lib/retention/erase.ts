import { z } from "zod";
import { type MemberContext, workServedBy } from "@/lib/access/member";
import type { AuditEvent } from "@/lib/audit/event";
import { recordEvent } from "@/lib/audit/record-event";
import { lockPlan } from "@/lib/plans/plan";
import { findVisiblePlan, plansClosedTo, visiblePlans } from "@/lib/plans/visibility";
import { quote } from "@/lib/platform/choices";
import type { Prisma } from "@/lib/platform/database/rows";
import type { Tables } from "@/lib/platform/database/tenant";
import { invalidInput } from "@/lib/platform/errors";
import { nameSchema, text } from "@/lib/platform/schemas";
import { type Cause, erasePlan, KEEPS_EVERYTHING } from "./erase-plan";
import { findConnections, findStepsOfRecord, operationsOn, recordSchema } from "./find-record";

/** A request must end before a proxy gives up on it. */
const PATIENCE_MS = 20_000;

export const erasureSchema = z
  .strictObject({ record: recordSchema.optional(), customer: nameSchema.optional(), plan_id: text(100).optional() })
  .refine((given) => Object.keys(given).length === 1, 'Give one of "record", "customer" and "plan_id".');
export type Erasure = z.output<typeof erasureSchema>;

export const erasedSchema = z.object({
  plans: z.int().describe("How many lost values. A dry run for a record counts none that is private to others."),
  steps: z.int(),
  reads: z.int().describe("The results of durable reads."),
  kept: z
    .array(
      z.object({
        plan_id: z.string().nullable().describe("Null for a Plan that you may not see, or that is private to others."),
        reason: z.enum(["open", "unsettled"]),
      }),
    )
    .describe("The Plans that keep everything. Erase again once they have ended and are settled."),
  complete: z.boolean().describe("False: the time for one request ran out. Send it again for the rest."),
});
export type Erased = z.output<typeof erasedSchema>;

/** By Plan: the Steps to erase. With none, it loses only its reasons and comments. */
type Parts = Map<string, number[]>;

/** What an erasure covers. */
interface Scope {
  readonly cause: Cause;
  /** The Plans that lose everything. */
  readonly whole?: Prisma.PlanWhereInput;
  /** Adds the Plans that lose a part, as they are now. */
  readonly addParts?: (parts: Parts) => Promise<void>;
  readonly reads?: Prisma.HandleWhereInput;
  readonly about: Partial<AuditEvent>;
}

/** A follow-up repeats its source's reasons, and says in the App's words why it leaves Steps out. */
async function addFollowUps(db: Tables, planIds: string[], parts: Parts): Promise<void> {
  const reason = { not: null };
  const quoting = [{ reason }, { steps: { some: { reason } } }, { leftOut: { not: "[]" } }];
  const find = async (where: Prisma.PlanWhereInput): Promise<string[]> =>
    (await db.plan.findMany({ where, select: { id: true } })).map(({ id }) => id);
  // One that has been erased quotes nothing, but its own follow-ups still may.
  for (let sources = planIds; sources.length > 0; sources = await find({ sourcePlanId: { in: sources } }))
    for (const id of await find({ sourcePlanId: { in: sources }, OR: quoting })) parts.set(id, parts.get(id) ?? []);
}

/** A kept read does not say which records it holds, so all go that were of this Resource on these Connections. */
async function readsOfResource(
  db: Tables,
  resource: string,
  connectionIds: string[],
): Promise<Prisma.HandleWhereInput> {
  const where = { operation: operationsOn(resource), result: { not: null } };
  const bindings = await db.handle.groupBy({ by: ["binding"], where });
  const pinned = bindings.flatMap(({ binding }) =>
    connectionIds.map((equals) => ({ binding, run: { pins: { path: [binding, "connectionId"], equals } } })),
  );
  return { ...where, OR: pinned };
}

async function scopeOf(context: MemberContext, { record, customer: key, plan_id = "" }: Erasure): Promise<Scope> {
  const { db, member } = context;
  const served = workServedBy(member);
  if (record) {
    const connections = await findConnections(
      db,
      record,
      served.customer ? { OR: [{ customerId: null }, served] } : {},
    );
    const { connection, resource, id } = record;
    const connectionIds = connections.map((each) => each.id);
    return {
      cause: "record",
      async addParts(parts) {
        for (const [planId, steps] of await findStepsOfRecord(db, record, connections)) parts.set(planId, steps);
        await addFollowUps(db, [...parts.keys()], parts);
      },
      reads: await readsOfResource(db, resource, connectionIds),
      about: { connection, recordId: id, data: { resource } },
    };
  }
  if (key === undefined) {
    const { id, customer } = await findVisiblePlan(context, plan_id);
    return {
      cause: "plan",
      whole: { id },
      addParts: (parts) => addFollowUps(db, [id], parts),
      about: { planId: id, customer: customer?.key },
    };
  }
  // A customer who has been removed counts.
  if ((await db.customer.count({ where: { AND: [{ key }, served.customer ?? {}] } })) === 0)
    throw invalidInput([{ path: "/customer", message: `There is no customer ${quote(key)} whom you serve.` }]);
  return {
    cause: "customer",
    whole: { customer: { key } },
    reads: { run: { customer: { key } } },
    about: { customer: key },
  };
}

async function keptAmong(context: MemberContext, where: Prisma.PlanWhereInput): Promise<Erased["kept"]> {
  const find = (...more: Prisma.PlanWhereInput[]) =>
    context.db.plan.findMany({
      where: { AND: [where, KEEPS_EVERYTHING, ...more] },
      select: { id: true, endedAt: true },
      orderBy: { id: "asc" },
    });
  const shown = await find(await visiblePlans(context), { NOT: await plansClosedTo(context) });
  const ids = new Set(shown.map(({ id }) => id));
  return (await find()).map(({ id, endedAt }) => ({
    plan_id: ids.has(id) ? id : null,
    reason: endedAt ? "unsettled" : "open",
  }));
}

async function countDue(
  db: Tables,
  parts: Parts,
  due: Prisma.PlanWhereInput,
): Promise<Pick<Erased, "plans" | "steps">> {
  const inPart = { id: { in: [...parts.keys()] } };
  const select = { id: true, erasedAt: true, steps: { where: { erasedAt: null }, select: { index: true } } };
  const counts = (await db.plan.findMany({ where: { AND: [due, inPart] }, select })).flatMap((plan) => {
    const { length } = plan.steps.filter(({ index }) => parts.get(plan.id)?.includes(index));
    return length > 0 || !plan.erasedAt ? length : [];
  });
  const whole = { AND: [due], NOT: inPart };
  const steps = await db.step.count({ where: { erasedAt: null, plan: whole } });
  return {
    plans: (await db.plan.count({ where: whole })) + counts.length,
    steps: counts.reduce((sum, count) => sum + count, steps),
  };
}

/** The Plans that the scope covers now. `parts` keeps those that were found earlier, by values that may be gone since. */
async function findCovered({ member }: MemberContext, scope: Scope, parts: Parts): Promise<Prisma.PlanWhereInput> {
  await scope.addParts?.(parts);
  const plans = { OR: [{ id: { in: [...parts.keys()] } }, ...(scope.whole ? [scope.whole] : [])] };
  return { AND: [plans, workServedBy(member)], hasValues: true };
}

function dueAmong(covered: Prisma.PlanWhereInput): Prisma.PlanWhereInput {
  return { AND: [covered], NOT: KEEPS_EVERYTHING };
}

async function countPlans(context: MemberContext, scope: Scope): Promise<Omit<Erased, "reads">> {
  const parts: Parts = new Map();
  // A dry run leaves no trace, so it must not tell which records a private Plan touches.
  const unseen = scope.cause === "record" ? [await plansClosedTo(context)] : [];
  const covered = { AND: [await findCovered(context, scope, parts)], NOT: unseen };
  const kept = await keptAmong(context, covered);
  return { ...(await countDue(context.db, parts, dueAmong(covered))), kept, complete: true };
}

/** Meanwhile Plans end and are followed up, so it looks again until it finds nothing to erase. */
async function erasePlans(context: MemberContext, scope: Scope, deadline: number): Promise<Omit<Erased, "reads">> {
  const { db, actor } = context;
  const parts: Parts = new Map();
  const erased = { plans: 0, steps: 0 };
  for (;;) {
    const before = erased.plans;
    const covered = await findCovered(context, scope, parts);
    // In this order, a Plan that ends between the two queries is in both, and not in neither.
    const kept = await keptAmong(context, covered);
    // Follow-ups first: a later request finds them only through their source.
    const due = await db.plan.findMany({ where: dueAmong(covered), select: { id: true }, orderBy: { id: "desc" } });
    for (const { id } of due) {
      if (erased.plans > 0 && Date.now() > deadline) return { ...erased, kept, complete: false };
      const only = parts.get(id);
      const steps = await db.transaction(async (tx) => erasePlan(await lockPlan(tx, id), actor, scope.cause, only));
      if (steps === null) continue;
      erased.plans++;
      erased.steps += steps;
    }
    if (erased.plans === before) return { ...erased, kept, complete: true };
  }
}

/** Erases the values of one record, one customer or one Plan, as far as they are in work that the member serves. */
export async function erase(context: MemberContext, erasure: Erasure, dryRun: boolean): Promise<Erased> {
  const { db, member, actor } = context;
  const deadline = Date.now() + PATIENCE_MS;
  const scope = await scopeOf(context, erasure);
  const reads = { AND: [scope.reads ?? { id: { in: [] } }], run: workServedBy(member), result: { not: null } };
  if (dryRun) return { ...(await countPlans(context, scope)), reads: await db.handle.count({ where: reads }) };

  const { count } = await db.transaction((tx) => {
    recordEvent(tx, { ...scope.about, type: "erasure.requested", actor, outcome: scope.cause });
    return tx.handle.updateMany({ where: reads, data: { result: null } });
  });
  return { ...(await erasePlans(context, scope, deadline)), reads: count };
}
