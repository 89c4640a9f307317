import { v7 as uuidv7 } from "uuid";
import { recordEvent } from "@/lib/audit/record-event";
import { agentStop } from "@/lib/bindings/admit";
import type { CallerIds } from "@/lib/bindings/caller";
import { problemOf } from "@/lib/bindings/run";
import type { CallContext } from "@/lib/calls/context";
import type { BatchItem } from "@/lib/plans/item";
import { applyRules, expireIfOverdue } from "@/lib/plans/lifecycle/transitions";
import {
  aboutPlan,
  findPlan,
  type LockedPlan,
  lockPlan,
  OPEN,
  type Plan,
  planHash,
  updatePlan,
  type WITH_CALLER,
} from "@/lib/plans/plan";
import { permissionsToSee } from "@/lib/plans/read-permissions";
import { holdRules } from "@/lib/plans/rules/applied-rules";
import { planFactsOf } from "@/lib/plans/rules/match-rules";
import { assess } from "@/lib/plans/rules/requirements";
import { loadRules } from "@/lib/plans/rules/rule";
import { resourceOfStep } from "@/lib/plans/step";
import { rowFromJson } from "@/lib/platform/database/json-rows";
import { plannedOnce } from "@/lib/platform/database/planned-once";
import type { OnError, PlanOrigin, StepRow } from "@/lib/platform/database/rows";
import type { Tx } from "@/lib/platform/database/tenant";
import { Problem } from "@/lib/platform/errors";
import { secondsAfter } from "@/lib/platform/time";
import { type Fingerprint, findRepeated, fingerprintOf, isPastReview, requireSameContent } from "./dedupe";
import { checkItems, draftSteps, expandItems, type Locate, type NamedDraft } from "./prepare";
import { cancelReplaced, checkReplaceable } from "./replace";

export interface Proposal {
  readonly items: readonly BatchItem[];
  readonly locate: Locate;
  readonly onError?: OnError | undefined;
  readonly reason?: string | undefined;
  readonly dedupeKey?: string | undefined;
  /** The id of the caller's own Plan, which is cancelled for this one. */
  readonly replaces?: string | undefined;
  /** Set where a member proposes an earlier Plan again, or undoes it. */
  readonly source?: { origin: PlanOrigin; sourcePlanId: string };
}

/** `untouched` has the Steps of a new Plan that waits for review, and so has no votes yet. */
export type Proposed = { plan: Plan; repeated: boolean; untouched?: StepRow[] };

export type NewStep = NamedDraft & Partial<Pick<StepRow, "status" | "intent" | "claim" | "expected">>;
type NewPlan = Fingerprint & Partial<Pick<Plan, "afterPlanIds" | "leftOut">> & { id: string; drafts: NewStep[] };

export async function requireRoom(tx: Tx, { caller, config }: CallContext): Promise<void> {
  const most = config.limits.open_plans;
  if ((await tx.plan.count({ where: { agentId: caller.ids.agentId, status: { in: [...OPEN] } } })) < most) return;
  const detail = `This agent has ${most} open Plans, which is the limit. Wait for some to end, or cancel some.`;
  throw new Problem("rate_limited", detail, { retryAfterSeconds: 60 });
}

const CALLER_NOW = `SELECT clock_timestamp() AS "now",
  (SELECT to_jsonb(a) FROM "Agent" a WHERE "id" = $1) AS "agent",
  (SELECT to_jsonb(m) FROM "Member" m WHERE "id" = $2) AS "principal",
  (SELECT to_jsonb(c) FROM "Customer" c WHERE "id" = $3) AS "customer"`;

type CallerRows = Pick<Plan, keyof typeof WITH_CALLER>;

async function readCallerNow(tx: Tx, { agentId, principalId, customerId }: CallerIds): Promise<[CallerRows, Date]> {
  const [row] = await tx.unsafeSql<CallerRows & { now: Date }>(
    plannedOnce(CALLER_NOW),
    agentId,
    principalId,
    customerId,
  );
  if (!row) throw new Error("A SELECT without FROM gave no row");
  const { agent, principal, customer, now } = row;
  return [{ agent: rowFromJson(agent), principal: rowFromJson(principal), customer: rowFromJson(customer) }, now];
}

/** Prisma keeps the thread for as long as it builds one statement. */
const STEPS_IN_AN_INSERT = 50;

/** Only what the database adds to a Step is read back. */
async function insertSteps(tx: Tx, planId: string, drafts: readonly NewStep[]): Promise<StepRow[]> {
  const byIndex = new Map(drafts.map((draft) => [draft.index, draft]));
  const steps: StepRow[] = [];
  for (let at = 0; at < drafts.length; at += STEPS_IN_AN_INSERT) {
    const rows = await tx.step.createManyAndReturn({
      data: drafts.slice(at, at + STEPS_IN_AN_INSERT).map((draft) => ({ ...draft, planId })),
      omit: { content: true, record: true, baseline: true, names: true },
    });
    steps.push(...rows.map((row) => ({ ...(byIndex.get(row.index) as NewStep), ...row })));
  }
  return steps.sort((a, b) => a.index - b.index);
}

export async function insertPlan(
  tx: Tx,
  context: CallContext,
  proposal: Proposal,
  { id, drafts, ...columns }: NewPlan,
): Promise<LockedPlan & { steps: StepRow[] }> {
  const { caller, run, tokenId, tool, config } = context;
  const [callerRows, now] = await readCallerNow(tx, caller.ids);
  // The agent may have been stopped while the records were read, and this Plan would then escape being cancelled.
  const stop = proposal.source?.origin === "undo" ? null : agentStop(callerRows);
  if (stop) throw problemOf(stop);
  const identity = { id, revision: 1, onError: proposal.onError ?? "stop" };
  const earlierId = proposal.source?.sourcePlanId ?? proposal.replaces;
  const earlier = earlierId === undefined ? null : await findPlan(tx, { id: earlierId });
  const row = await tx.plan.create({
    data: {
      ...identity,
      ...caller.ids,
      ...columns,
      ...proposal.source,
      runId: run.id,
      tokenId,
      tool,
      requestId: context.actor.requestId,
      traceparent: context.tracing.current(),
      hash: planHash(identity, run, drafts),
      reason: proposal.reason,
      readPermissions: [...new Set(drafts.flatMap((draft) => permissionsToSee(resourceOfStep(run, draft))))],
      privateTo: earlier?.privateTo,
      createdAt: now,
      expiresAt: secondsAfter(now, config.limits.review_seconds),
    },
  });
  const plan = { ...row, ...callerRows };
  const steps = await insertSteps(tx, id, drafts);
  const data = {
    hash: plan.hash,
    steps: drafts.length,
    operations: [...new Set(drafts.map((draft) => draft.operation))],
    ...proposal.source,
    ...(proposal.replaces && { replaces: proposal.replaces }),
  };
  recordEvent(tx, { ...aboutPlan(plan, context.actor), type: "plan.proposed", data });
  return { tx, plan, now, steps };
}

export async function submitToRules(context: CallContext, locked: LockedPlan, steps: StepRow[]): Promise<LockedPlan> {
  const { tx, plan, now } = locked;
  const facts = planFactsOf(plan, context.run, steps);
  const assessment = assess(facts, await loadRules(tx), steps);
  const windows = assessment.matched.flatMap((rule) => rule.expires_after_seconds ?? []);
  const timed =
    windows.length > 0 ? await updatePlan(locked, { expiresAt: secondsAfter(now, Math.min(...windows)) }) : locked;
  return applyRules(context, timed, { steps, facts, assessment, approvers: [], actor: context.actor });
}

/** The Plan that a proposal repeats. One that replaces a Plan does not repeat that one, however alike they are. */
async function findKnown(
  { db, caller }: CallContext,
  { replaces }: Proposal,
  fingerprint: Fingerprint,
): Promise<Plan | null> {
  if (replaces === undefined) return findRepeated(db, caller, fingerprint);
  return checkReplaceable(db, await findPlan(db, { ...caller.ids, id: replaces }), fingerprint);
}

async function unlessOverdue(tx: Tx, plan: Plan): Promise<Plan | null> {
  if (!isPastReview(plan)) return plan;
  const locked = await expireIfOverdue(await lockPlan(tx, plan.id));
  return locked.plan.approval === "expired" ? null : locked.plan;
}

async function store(tx: Tx, context: CallContext, proposal: Proposal, made: NewPlan): Promise<Proposed> {
  await holdRules(tx);
  await tx.lock(made.dedupeHash ?? made.contentHash);
  const old = proposal.replaces === undefined ? null : await lockPlan(tx, proposal.replaces);
  if (old) {
    const twin = await checkReplaceable(tx, old.plan, made);
    if (twin) return { plan: twin, repeated: true };
  }
  const found = await findRepeated(tx, context.caller, made, old?.plan.id);
  const rival = found && (await unlessOverdue(tx, found));
  if (old) await cancelReplaced(context, old, rival?.id ?? made.id);
  if (rival) return { plan: requireSameContent(rival, made), repeated: true };
  await requireRoom(tx, context);
  const { steps, ...locked } = await insertPlan(tx, context, proposal, made);
  const { plan } = await submitToRules(context, locked, steps);
  return { plan, repeated: false, ...(plan.approval === "awaiting" && { untouched: steps }) };
}

/** Every write begins here. It reads the records and stores a Plan, and sends nothing. */
export async function propose(context: CallContext, proposal: Proposal): Promise<Proposed> {
  const { caller, db, config } = context;
  const given = checkItems(context, proposal.items, proposal.locate);
  const onError = proposal.onError ?? "stop";
  const fingerprint = fingerprintOf(caller, config.limits, { ...proposal, items: given, onError });

  // Before the records are read: a repeated delete must find its Plan, not a missing record.
  const known = await findKnown(context, proposal, fingerprint);
  if (known && !isPastReview(known)) return { plan: known, repeated: true };

  const id = uuidv7();
  let drafts: NamedDraft[];
  try {
    const { items, locate } = await expandItems(context, proposal, given);
    drafts = await draftSteps(context, id, items, locate);
  } catch (error) {
    // A twin that arrived at the same time may have deleted the record meanwhile.
    const twin = await findKnown(context, proposal, fingerprint);
    if (twin) return { plan: twin, repeated: true };
    throw error;
  }
  return db.transaction((tx) => store(tx, context, proposal, { ...fingerprint, id, drafts }));
}
