import type { Plan } from "@/lib/plans/plan";
import type { ReviewerContext } from "@/lib/plans/review/as-caller";
import { referencedNamesOf } from "@/lib/plans/views/referenced-names";
import type { Review, StepWarning } from "@/lib/plans/views/schemas";
import { warningsOf } from "@/lib/plans/views/warnings";
import { mergeNames, tellApart } from "@/lib/plans/words/names";
import { linesOf } from "@/lib/plans/words/step-words";
import type { TenantRow } from "@/lib/platform/database/rows";
import { stringifyForClient } from "@/lib/platform/json";
import { plural } from "@/lib/platform/words";
import type { SlackAppRow } from "./app";
import { type Block, fits, MOST_BLOCKS, MOST_BYTES } from "./blocks";
import { stepBlocks } from "./diff";

// What Slack may show of a Plan, and whether it may decide it. A message and a press both ask here.

export type Withheld = { shows: "link" | "outline"; why: string };

/** Null where the Plan's values may go to Slack. */
export function withheld(tenant: TenantRow, app: SlackAppRow, plan: Plan): Withheld | null {
  if (tenant.requireSingleSignOn) return { shows: "link", why: "This tenant requires single sign-on." };
  if (plan.privateTo.length > 0) return { shows: "link", why: "This Plan is private." };
  return app.showsValues ? null : { shows: "outline", why: "An owner has turned values off in Slack." };
}

/** One that `bars` sends the reviewer to the console. */
type Warning = { text: string; bars: boolean };

/** Either the whole diff, which may be decided, or why the Plan needs the console. */
export type Offer = { warnings: string[] } & ({ diff: Block[]; bar: null } | { diff: null; bar: string });

export const TOO_LONG = "Its diff does not fit in a message.";

function warningsFrom(found: readonly [text: string | false | null | undefined, bars: boolean][]): Warning[] {
  return found.flatMap(([text, bars]) => (text ? [{ text, bars }] : []));
}

function planWarnings(review: Review): Warning[] {
  const { rejecting_rule, unchecked_rules, over_budget, left_out, after_plan_ids, replaces, steps } = review;
  const undoesEdits = replaces?.amendments?.some(({ kind, was_edited }) => kind === "put_back" || was_edited) ?? true;
  return warningsFrom([
    [rejecting_rule && `The rule “${rejecting_rule}” now rejects this Plan.`, true],
    ...unchecked_rules.map((rule): [string, true] => [`The rule “${rule}” could not check every Step.`, true]),
    [steps.every(({ status }) => status === "excluded") && "Every Step is left out.", true],
    [left_out.length > 0 && `It does not cover ${plural(left_out.length, "part")} of the Plan that it follows.`, true],
    [replaces && undoesEdits && "It replaces an earlier Plan, and may undo what a reviewer changed there.", true],
    [replaces && !undoesEdits && "It replaces an earlier Plan.", false],
    [after_plan_ids.length > 0 && "It runs after the Undo of a later Plan.", false],
    [over_budget && `The rule “${over_budget.rule}” had too little budget left to approve it.`, false],
    ...steps.map(({ index, odd }): [string | null, true] => [odd && `Step ${index + 1} is odd: ${odd}`, true]),
  ]);
}

function recordWarnings({ index, drift, changed_since, gone, unchecked, other_plans }: StepWarning): Warning[] {
  const record = `The record of Step ${index + 1}`;
  return warningsFrom([
    [drift.length > 0 && `${record} has changed since the proposal.`, true],
    [changed_since.length > 0 && `${record} has changed since the first Plan.`, true],
    [gone && `${record} is no longer there.`, true],
    [unchecked && `${record} could not be checked for changes.`, true],
    [other_plans.length > 0 && `${record} is also written by another open Plan.`, false],
  ]);
}

function barred(warnings: readonly Warning[], bar: string): Offer {
  const gravestFirst = warnings.toSorted((a, b) => Number(b.bars) - Number(a.bars));
  return { warnings: gravestFirst.map(({ text }) => text), diff: null, bar };
}

/** It reads the App, as the review page does, unless the Plan is plainly too large for a message. */
export async function offerOf(context: ReviewerContext, plan: Plan, review: Review): Promise<Offer> {
  const { steps } = review;
  const values = steps.map((step) => (step.status === "excluded" ? [] : linesOf(step)));
  if (steps.length > MOST_BLOCKS || stringifyForClient(values).length > MOST_BYTES)
    return barred(planWarnings(review), TOO_LONG);

  const warnings = [...planWarnings(review), ...(await warningsOf(context, plan, false)).flatMap(recordWarnings)];
  if (warnings.some(({ bars }) => bars)) return barred(warnings, "It has a warning that needs a closer look.");

  const lookedUp = steps.some(({ names }) => names.incomplete) ? await referencedNamesOf(context, plan) : [];
  const names = tellApart(
    steps.map((step) => mergeNames(step.names.fields, lookedUp.find(({ index }) => index === step.index)?.names)),
  );
  const diff = steps.flatMap((step) => stepBlocks(review, step, names[step.index] ?? {}));
  return fits(diff) ? { warnings: warnings.map(({ text }) => text), diff, bar: null } : barred(warnings, TOO_LONG);
}
