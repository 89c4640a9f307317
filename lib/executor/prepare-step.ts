import { callerStop } from "@/lib/bindings/admit";
import { loadCaller } from "@/lib/bindings/caller";
import { loadRun, problemOf, type Stop } from "@/lib/bindings/run";
import { AppReader } from "@/lib/calls/app-reader";
import { authorize } from "@/lib/calls/authorize";
import { type BoundOperation, operationOf } from "@/lib/calls/resolve";
import { enforceToolLimits } from "@/lib/calls/tool-limits";
import { validInput } from "@/lib/calls/validate";
import type { Write } from "@/lib/connectors/connector";
import { writtenValues } from "@/lib/contract/records/written-values";
import { propertiesOf } from "@/lib/contract/schema/json-schema";
import { filterKeys, textOf } from "@/lib/contract/values";
import type { StepRef } from "@/lib/plans/item";
import type { Reads } from "@/lib/plans/rules/condition";
import { matchRules, planFactsOf } from "@/lib/plans/rules/match-rules";
import { isMet, loadApprovers, requirementOf } from "@/lib/plans/rules/requirements";
import { loadRules } from "@/lib/plans/rules/rule";
import { markerOf, requireSameContext, resourceOfStep } from "@/lib/plans/step";
import { findRefs, isStepRef, replaceRefs, valueOfRef } from "@/lib/plans/step-refs";
import type { StepContent } from "@/lib/plans/stored-step";
import { Problem } from "@/lib/platform/errors";
import type { Json, JsonObject } from "@/lib/platform/json";
import type { StepContext } from "./step-context";

/** A Step that may be sent now. */
export interface AuthorizedStep extends BoundOperation {
  readonly reader: AppReader;
  /** The fields of the record that the rules read, which join the stale check. */
  readonly ruleReads: Reads;
}

/** An authorized Step, with the results of earlier Steps in place of its references. */
export interface PreparedStep extends AuthorizedStep, Write {
  readonly input: JsonObject;
  /** Each field that it writes, with the value that the field should then hold. */
  readonly written: JsonObject;
  /** Those of `written` that a replacing update sends only so that the App keeps them. They are not in its diff. */
  readonly carriedOver?: readonly string[];
  /** As it was approved. Null where it had to wait for results, and is made when it is sent. */
  readonly payload: StepContent["request"] | null;
  /** Null where the Step acts on no existing record. */
  readonly recordKey: string | null;
}

/** Something is disabled or paused. The Step waits for it, until the deadline. */
export class Paused extends Problem {}

function throwIfStopped(stop: Stop | null): void {
  if (stop) throw stop.paused ? new Paused(stop.code, stop.detail) : problemOf(stop);
}

function forbidden(detail: string): Problem {
  return new Problem("forbidden", detail);
}

/**
 * Authorizes a Step again, as things stand now: approval adds no authority, and a pin keeps none alive. A token that
 * has merely expired still counts, because an approved Plan runs whether or not its agent returns.
 */
export async function reauthorize(context: StepContext, content: StepContent): Promise<AuthorizedStep> {
  const { db, plan, step } = context;
  const { revoked } = await context.cached(`token ${plan.tokenId}`, async () => ({
    revoked: (await db.agentToken.count({ where: { id: plan.tokenId, revokedAt: { not: null } } })) > 0,
  }));
  // Stopping an agent and undoing its work go together.
  const isUndo = plan.origin === "undo";
  if (revoked && !isUndo) throw forbidden("The token that proposed this Plan has been revoked.");
  const caller = await loadCaller(context, plan);
  const run = await loadRun(context, plan.runId);
  const { key, ...bound } = resourceOfStep(run, step);
  const { binding, resource } = bound;
  throwIfStopped(run.ended);
  const operation = operationOf(resource, key);
  enforceToolLimits({ caller, run, tool: plan.tool }, binding, operation);
  authorize(caller, binding, resource, operation);
  requireSameContext(binding, caller, content);

  const facts = await context.cached(`facts ${plan.id}`, async () => planFactsOf(plan, run, context.outline));
  const match = matchRules(facts, await context.cached("rules", () => loadRules(db)), step);
  if (match.rule?.outcome === "reject") throw forbidden(`The rule "${match.rule.name}" now rejects this Step.`);
  const requirement = requirementOf(plan, match);
  // Votes end at approval, so only a change of configuration can change who stands behind them.
  const approvers = () => context.cached(`approvers ${plan.id}`, () => loadApprovers(db, plan));
  if (requirement && !isMet(requirement, await approvers(), facts)) {
    throw forbidden(
      "The approval no longer stands: the rules, or an approver's rights, have changed. Propose it again.",
    );
  }
  throwIfStopped(binding.stop);
  if (!isUndo) throwIfStopped(callerStop(context, caller));
  return { ...bound, operation, reader: new AppReader(context, binding, caller), ruleReads: match.reads };
}

function noValue(ref: StepRef): never {
  const detail = `The result of Step ${ref.$step} has no usable value at "${ref.path}". Read the record, and propose this Step with the value.`;
  throw new Problem("invalid_input", detail);
}

export async function prepareStep(
  { db, step }: Pick<StepContext, "db" | "step">,
  content: StepContent,
  authorized: AuthorizedStep,
): Promise<PreparedStep> {
  const refs = findRefs([content.id, content.parent, content.input, content.written]);
  const index = { in: refs.map(({ ref }) => ref.$step) };
  const sources = refs.length > 0 ? await db.step.findMany({ where: { planId: step.planId, index } }) : [];
  const sourceOf = (ref: StepRef) => sources.find((source) => source.index === ref.$step);
  const valueFor = (ref: StepRef): Json => {
    const value = valueOfRef(ref, sourceOf(ref));
    return value === undefined ? noValue(ref) : value;
  };
  const { id } = content;
  const parent = Object.entries(content.parent).map(([name, value]) => [
    name,
    isStepRef(value) ? (textOf(valueFor(value)) ?? noValue(value)) : value,
  ]);
  const target = {
    context: content.context,
    parent: Object.fromEntries(parent),
    id: isStepRef(id) ? (sourceOf(id)?.recordId ?? noValue(id)) : id,
  };
  const { resource, operation, reader } = authorized;
  const common = {
    ...authorized,
    target,
    marker: markerOf(step.planId, step.index),
    carriedOver: Object.keys(content.written).filter((name) => !content.changes.some(({ field }) => field === name)),
    recordKey: step.recordKey ?? (operation.onRecord ? reader.connector.recordKey(resource, target) : null),
  };
  // What an earlier Step wrote and a replacing update must keep.
  const carried = operation.replaces
    ? filterKeys(content.written, (name) => propertiesOf(operation.inputSchema).includes(name))
    : {};
  if (refs.length === 0) {
    return { ...common, input: { ...carried, ...content.input }, written: content.written, payload: content.request };
  }
  const own = validInput(authorized, replaceRefs(content.input, valueFor));
  const input = { ...replaceRefs(carried, valueFor), ...own };
  const written = writtenValues(resource, { ...operation, replaces: false }, input, null);
  return { ...common, target: await reader.locate(resource, target), input, written, payload: null };
}
