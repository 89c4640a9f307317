import { loadRun } from "@/lib/bindings/run";
import { isAwaiting } from "@/lib/notify/audience";
import { oneLine, type Telling } from "@/lib/notify/words";
import type { Plan } from "@/lib/plans/plan";
import type { ReviewerContext } from "@/lib/plans/review/as-caller";
import { reviewOf } from "@/lib/plans/views/review";
import type { Review } from "@/lib/plans/views/schemas";
import { headOf, titleOf } from "@/lib/plans/views/title";
import { decisionsOf } from "@/lib/plans/views/view";
import { isVisible, viewerOf } from "@/lib/plans/visibility";
import { formatNumber, plural } from "@/lib/platform/words";
import type { SlackAppRow } from "./app";
import { aside, type Block, cut, fits, type Message, paragraph, richText, type Span, span } from "./blocks";
import { claim } from "./diff";
import { offerOf, TOO_LONG, withheld } from "./offer";

const MOST_WARNINGS = 5;
const LONGEST_LINE = 240;

export const COMMENT = "comment";

const AWAITS = "A Plan awaits your review";
const IS_OVER = "A Plan no longer awaits your review";

function linkTo({ config, tenant }: Telling, path: string, text = "Open in Countersign"): Span {
  return { type: "link", url: `${config.publicUrl}/t/${tenant.slug}/${path}`, text };
}

function linkAlone(telling: Telling, text: string, link: Span): Message {
  return { text, blocks: richText(paragraph([[span(`${text} in ${oneLine(telling.tenant.name, 60)}.`)], [link]])) };
}

/** For someone who may no longer know more of the Plan. */
export function closedMessage(telling: Telling, plan: Plan): Message {
  return linkAlone(telling, IS_OVER, linkTo(telling, `plans/${plan.id}`));
}

export function digestMessage(telling: Telling, waiting: number): Message {
  const text =
    waiting > 0
      ? `${plural(waiting, "more Plan awaits", "more Plans await")} your review`
      : "The Plans that were counted here no longer await your review";
  return linkAlone(telling, text, linkTo(telling, "plans", "Open the queue"));
}

/** The title without its record's name. */
async function outlineOf(context: ReviewerContext, plan: Plan): Promise<string> {
  const select = { binding: true, operation: true, kind: true, status: true };
  const steps = await context.db.step.findMany({ where: { planId: plan.id }, select, orderBy: { index: "asc" } });
  const head = headOf(steps);
  const run = await loadRun(context, plan.runId);
  return titleOf(viewerOf(context.member, plan), run, steps, head && { ...head, targetLabel: null });
}

function headLines({ tenant }: Telling, plan: Plan, title: string): Span[][] {
  const customer = plan.customer ? ` and ${plan.customer.key}` : "";
  const kind = { agent: "", undo: "Undo: ", reproposal: "Proposed again: " }[plan.origin];
  return [
    [span(kind + cut(title, LONGEST_LINE), { bold: true })],
    [span(`${plan.agent.name}, for ${plan.principal.email}${customer}, in ${oneLine(tenant.name, 60)}`)],
  ];
}

const OUTCOMES: Record<Plan["status"], string> = {
  pending: "It has not ended yet.",
  running: "It has not ended yet.",
  completed: "It completed.",
  partial: "It did not complete. Some Steps were applied, or may have been.",
  failed: "Nothing was written.",
};

async function endOf({ db, member }: ReviewerContext, plan: Plan): Promise<string> {
  const decisions = await decisionsOf(db, member, plan);
  const by = (verdict: string): string => {
    const voters = decisions.filter((each) => each.verdict === verdict);
    return voters.map(({ by: email, rule }) => (rule ? `the rule “${rule}”` : email)).join(", ");
  };
  if (plan.approval === "awaiting") return "Expired.";
  const review = {
    approved: `Approved by ${by("approve")}.${plan.status === "failed" ? " It failed." : ""}`,
    rejected: `Rejected by ${by("reject")}.`,
    expired: "Expired.",
    cancelled: plan.replacedById ? "Its agent replaced it." : "Cancelled.",
  }[plan.approval];
  const differing = await db.step.count({ where: { planId: plan.id, mismatches: { not: "[]" } } });
  const alarm = differing > 0 ? ` ⚠ After ${plural(differing, "Step")}, the App differs from the diff.` : "";
  return `${review} ${OUTCOMES[plan.status]}${alarm}`;
}

function standingLines(review: Review): Span[][] {
  const { totals, steps, on_error, revisions, approved_by, requirements, viewer, expires_at } = review;
  const counts = Object.entries(totals).flatMap(([kind, count]) => (count > 0 ? plural(count, kind) : []));
  const failure = on_error === "stop" ? "If a Step fails, the rest are skipped." : "If a Step fails, the others go on.";
  const needed = Math.max(0, ...requirements.map(({ approvals, received }) => approvals - received));
  const sentences = [
    steps.length > 1 && counts.length > 0 && `${counts.join(", ")}. ${failure}`,
    revisions.length > 0 && `Edited by ${revisions.at(-1)?.by}.`,
    approved_by.length > 0 && `Approved by ${cut(approved_by.join(", "), LONGEST_LINE)}.`,
    viewer.why_not ?? (needed > 1 && `It needs ${formatNumber(needed)} more approvals.`),
    `Review ends ${expires_at.slice(0, 16).replace("T", " ")} UTC.`,
  ];
  return [[span(sentences.filter(Boolean).join(" "))]];
}

function warningLines(warnings: readonly string[]): Span[][] {
  const more = warnings.length - MOST_WARNINGS;
  const listed = [...warnings.slice(0, MOST_WARNINGS), ...(more > 0 ? [`And ${plural(more, "more warning")}.`] : [])];
  return listed.map((text) => [span(`⚠ ${cut(text, LONGEST_LINE)}`, { bold: true })]);
}

/** A button names its message, and the hash of the Plan that the message shows. */
function voteBlocks(messageId: string, { hash, viewer }: Review): Block[] {
  const button = (action_id: string, text: string, style: "primary" | "danger") =>
    ({ type: "button", action_id, text: { type: "plain_text", text }, value: `${messageId} ${hash}`, style }) as const;
  const approve = viewer.may_vote ? [button("approve", "Approve", "primary")] : [];
  return [
    {
      type: "input",
      block_id: COMMENT,
      optional: true,
      label: { type: "plain_text", text: "Comment for the agent" },
      element: { type: "plain_text_input", action_id: COMMENT, max_length: 3_000 },
    },
    { type: "actions", elements: [...approve, button("reject", "Reject", "danger")] },
  ];
}

/** `brief` is for when Slack has refused the whole. */
export type Composing = { app: SlackAppRow; messageId: string; brief: boolean };

/**
 * A Plan as this member may see it now. Values are shown only while it waits for them, since neither retention nor an
 * erasure reaches Slack.
 */
export async function planMessage(context: ReviewerContext, plan: Plan, composing: Composing): Promise<Message> {
  const link = linkTo(context, `plans/${plan.id}`);
  const held = withheld(context.tenant, composing.app, plan);
  const outlined = async (text: string, sentence: string): Promise<Message> => {
    const head = headLines(context, plan, await outlineOf(context, plan));
    return { text, blocks: richText(paragraph([...head, [span(sentence)], [link]])) };
  };
  if (!isVisible(context.member, plan)) return closedMessage(context, plan);
  if (!isAwaiting(plan))
    return held?.shows === "link" ? closedMessage(context, plan) : outlined(IS_OVER, await endOf(context, plan));

  const review = await reviewOf(context, plan, { brief: true });
  const { may_vote, may_reject, why_not } = review.viewer;
  if (!may_reject) return closedMessage(context, plan);
  const text = may_vote ? AWAITS : IS_OVER;
  if (held?.shows === "link") return linkAlone(context, text, link);
  if (held) return outlined(text, why_not ?? "It awaits your review in the console.");

  const { warnings, diff, bar } = await offerOf(context, plan, review);
  const summary = richText(
    paragraph([...headLines(context, plan, review.title), ...standingLines(review), ...warningLines(warnings)]),
    ...claim(review.reason),
  );
  if (diff && !composing.brief) {
    const blocks = [...summary, ...diff, ...richText(paragraph([[link]])), ...voteBlocks(composing.messageId, review)];
    if (fits(blocks)) return { text, blocks };
  }
  const blocks = [
    ...summary,
    ...richText(paragraph([[aside(`${bar ?? TOO_LONG} Review it in the console.`)], [link]])),
  ];
  return fits(blocks) ? { text, blocks } : outlined(text, `${TOO_LONG} Review it in the console.`);
}
