import { agentStop } from "@/lib/bindings/admit";
import { type Caller, loadCaller } from "@/lib/bindings/caller";
import { contextFor } from "@/lib/bindings/connection";
import { type Binding, loadRun, problemOf, type Stop } from "@/lib/bindings/run";
import { AppReader } from "@/lib/calls/app-reader";
import { authorize } from "@/lib/calls/authorize";
import { type BoundOperation, operationOf } from "@/lib/calls/resolve";
import { enforceToolLimits } from "@/lib/calls/tool-limits";
import { canonicalText } from "@/lib/contract/values";
import type { Reads } from "@/lib/plans/rules/condition";
import { matchRules, planFactsOf } from "@/lib/plans/rules/match-rules";
import { isMet, loadApprovers, requirementOf } from "@/lib/plans/rules/requirements";
import { loadRules } from "@/lib/plans/rules/rule";
import { resourceOfStep, type StepContent } from "@/lib/plans/step";
import { Problem } from "@/lib/platform/errors";
import type { Turn } from "./turn";

/** A Step that may be sent now. */
export interface Cleared extends BoundOperation {
  readonly reader: AppReader;
  /** The fields of the record that the rules read, which join the stale check. */
  readonly ruleReads: Reads;
}

/** Something is disabled. The Step waits for it, until the deadline. */
export class Paused extends Problem {}

function obey(stop: Stop | null): void {
  if (stop) throw stop.paused ? new Paused(stop.code, stop.detail) : problemOf(stop);
}

function lost(detail: string): Problem {
  return new Problem("forbidden", detail);
}

export function requireSameContext(binding: Binding, caller: Caller, content: StepContent): void {
  if (canonicalText(contextFor(binding.connection, caller)) !== canonicalText(content.context)) {
    throw lost("The trusted context of this caller has changed since the proposal. Propose it again.");
  }
}

/**
 * Authorizes a Step again, as things stand now: approval adds no authority, and a pin keeps none alive. A token that
 * has merely expired still counts, because an approved Plan runs whether or not its agent returns.
 */
export async function clear(turn: Turn, content: StepContent): Promise<Cleared> {
  const { db, plan, step } = turn;
  const { revoked } = await turn.cached(`token ${plan.tokenId}`, async () => ({
    revoked: (await db.agentToken.count({ where: { id: plan.tokenId, revokedAt: { not: null } } })) > 0,
  }));
  if (revoked) throw lost("The token that proposed this Plan has been revoked.");
  const caller = await loadCaller(turn, plan);
  const run = await loadRun(turn, plan.runId);
  const { key, ...bound } = resourceOfStep(run, step);
  const { binding, resource } = bound;
  obey(run.ended);
  const operation = operationOf(resource, key);
  enforceToolLimits({ caller, run, tool: plan.tool }, binding, operation);
  authorize(caller, binding, resource, operation);
  requireSameContext(binding, caller, content);

  const facts = await turn.cached(`facts ${plan.id}`, async () => planFactsOf(plan, run, turn.outline));
  const match = matchRules(facts, await turn.cached("rules", () => loadRules(db)), step);
  if (match.rule?.outcome === "reject") throw lost(`The rule "${match.rule.name}" now rejects this Step.`);
  const requirement = requirementOf(plan, match);
  // Votes end at approval, so only a change of configuration can change who stands behind them.
  if (
    requirement &&
    !isMet(requirement, await turn.cached(`approvers ${plan.id}`, () => loadApprovers(db, plan)), facts)
  ) {
    throw lost("The approval no longer stands: the rules, or an approver's rights, have changed. Propose it again.");
  }
  obey(binding.stop);
  obey(agentStop(caller));
  return { ...bound, operation, reader: new AppReader(turn, binding, caller), ruleReads: match.reads };
}
