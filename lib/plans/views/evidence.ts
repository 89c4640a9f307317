import { z } from "zod";
import type { MemberContext } from "@/lib/access/member";
import { holdsAll } from "@/lib/access/permissions";
import { loadRun } from "@/lib/bindings/run";
import { readPermissionsOf } from "@/lib/calls/authorize";
import { embeddedNames } from "@/lib/calls/name-finder";
import { operationOf, resolveOperation } from "@/lib/calls/resolve";
import { targetOf } from "@/lib/calls/target";
import { describePayload } from "@/lib/connectors/protocols";
import { type Resource, TOOL_KEY } from "@/lib/contract/catalog";
import { dropHidden } from "@/lib/contract/hidden";
import { snapshotOf } from "@/lib/contract/records/diff";
import type { Plan } from "@/lib/plans/plan";
import type { ReviewerContext } from "@/lib/plans/review/as-caller";
import { reviewReader } from "@/lib/plans/review/review-reader";
import { noSuchStep } from "@/lib/plans/review/settle";
import { knownParentOf, resourceOfStep } from "@/lib/plans/step";
import { attemptPayload, parseAttempt, stored } from "@/lib/plans/stored-step";
import { findVisiblePlan, PRIVATE_PLAN, viewerOf } from "@/lib/plans/visibility";
import { AttemptOutcome, type StepRow } from "@/lib/platform/database/rows";
import { Problem } from "@/lib/platform/errors";
import { stringifyJson } from "@/lib/platform/json";
import { jsonObjectSchema, jsonSchema, timeSchema } from "@/lib/platform/schemas";
import { iso } from "@/lib/platform/time";
import { completeNames } from "./referenced-names";
import { namesByFieldSchema, reviewStepSchema } from "./schemas";

export const attemptViewSchema = z.object({
  number: z.number(),
  started_at: timeSchema,
  ended_at: timeSchema.nullable(),
  outcome: z.enum(AttemptOutcome).nullable().describe("Null while in flight, and for good after a crash."),
  request: reviewStepSchema.shape.request.describe(
    "Without credentials. Null if it writes a field that has been hidden since.",
  ),
  status: z.number().nullable().describe("Of the App's answer."),
  result: jsonSchema,
  error: z.string().nullable(),
});
export type AttemptView = z.output<typeof attemptViewSchema>;

export const attemptsSchema = z.object({
  attempts: z.array(attemptViewSchema),
  values_erased: z.literal(true).optional().describe("Of each attempt, only the times and the outcome are left."),
});

export const recordNowSchema = z.object({
  record: jsonObjectSchema.nullable().describe("Its visible fields, each in the form in which it is written."),
  names: namesByFieldSchema.optional().describe("For the values in the record, by field and then by id."),
  why_not: z.string().nullable(),
});
export type RecordNow = z.output<typeof recordNowSchema>;

type Found = { plan: Plan; step: StepRow; resource: Resource; name: string; key: string };

async function findReadableStep(context: MemberContext, planId: string, index: number): Promise<Found> {
  const plan = await findVisiblePlan(context, planId);
  if (viewerOf(context.member, plan).isShutOut) throw new Problem("forbidden", PRIVATE_PLAN);
  const step = await context.db.step.findFirst({ where: { planId, index } });
  if (!step) throw noSuchStep();
  const { resource, name, key } = resourceOfStep(await loadRun(context, plan.runId), step);
  // A tool has no read permission, so its own guards what it gave back.
  const needed = resource.key === TOOL_KEY ? operationOf(resource, key).permissions : readPermissionsOf(resource);
  if (holdsAll(context.member, needed)) return { plan, step, resource, name, key };
  throw new Problem("forbidden", `Seeing this needs ${needed.join(", ")}. Ask an owner for a role that holds it.`);
}

/** Credentials are added after a request is stored, and masked in an answer before anything reads it. */
export async function attemptsOf(
  context: MemberContext,
  planId: string,
  index: number,
): Promise<z.output<typeof attemptsSchema>> {
  const { step, resource } = await findReadableStep(context, planId, index);
  const { protocol, input, written } = stored.content(step);
  const sent = { ...input, ...written };
  const isWhole = !step.erasedAt && stringifyJson(dropHidden(resource.hidden, sent)) === stringifyJson(sent);
  const rows = await context.db.attempt.findMany({ where: { planId, stepIndex: index }, orderBy: { number: "asc" } });
  const attempts = rows.map((row) => {
    const { number, startedAt, endedAt, outcome } = row;
    const taken = outcome === "accepted" ? stored.result(step) : null;
    const { status = null, result = taken, error } = parseAttempt(row).evidence;
    return {
      number,
      started_at: iso(startedAt),
      ended_at: iso(endedAt),
      outcome,
      request: isWhole ? describePayload(protocol, attemptPayload(row)) : null,
      status,
      result: dropHidden(resource.dropped, result),
      error: error?.detail ?? null,
    };
  });
  return { attempts, values_erased: step.erasedAt ? true : undefined };
}

/** Reads a Step's record as its Plan's caller. */
export async function recordNow(context: ReviewerContext, planId: string, index: number): Promise<RecordNow> {
  const { plan, step, resource, name, key } = await findReadableStep(context, planId, index);
  const id = step.recordId;
  const without = (why_not: string): RecordNow => ({ record: null, why_not });
  if (id === null) return without("No record is known for this Step. Look for it in the App.");
  let wasAllowed = false;
  const found = await reviewReader(
    context,
    plan,
  )((call) => {
    const bound = resolveOperation(call, name, step.kind === "create" ? "detail" : key);
    const target = targetOf(call.caller, bound, { id, parent: knownParentOf(stored.content(step)) });
    wasAllowed = true;
    return { ...bound, target };
  });
  if (found instanceof Problem)
    return without(wasAllowed && found.code === "not_found" ? "The App has no such record now." : found.message);
  if (!found) return without("The Contract gives no way to read it.");
  const record = snapshotOf(resource, found.raw);
  const embedded = embeddedNames(resource, found.raw);
  const [names] = await completeNames(context, plan, [{ step, values: Object.entries(record), embedded }]);
  return { record, names, why_not: null };
}
