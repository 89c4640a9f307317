import { z } from "zod";
import { loadMember } from "@/lib/access/member";
import { isAwaiting } from "@/lib/notify/audience";
import { inTurnWithApp } from "@/lib/plans/large-plans";
import type { Plan } from "@/lib/plans/plan";
import type { ReviewerContext } from "@/lib/plans/review/as-caller";
import { decide, decisionSchema } from "@/lib/plans/review/decide";
import { reviewOf } from "@/lib/plans/views/review";
import { findPlanToDecide } from "@/lib/plans/visibility";
import { Problem } from "@/lib/platform/errors";
import { parseInput } from "@/lib/platform/parse-input";
import type { Services } from "@/lib/services";
import { noteChanges } from "./changes";
import { COMMENT } from "./compose";
import { linkPage } from "./links";
import { offerOf, withheld } from "./offer";

export const pressSchema = z.object({
  actions: z.tuple([z.object({ action_id: z.enum(["approve", "reject"]), value: z.string().regex(/^\S+ \S+$/) })]),
  state: z
    .object({ values: z.record(z.string(), z.record(z.string(), z.object({ value: z.string().nullish() }))) })
    .optional(),
});

type Presser = { tenantId: string; userId: string; requestId: string };

function needsConsole(why: string): Problem {
  return new Problem("forbidden", `${why} Review it in the console.`);
}

/** Refuses unless this person may vote from this message now. Whether their vote counts is for `decide` to say. */
async function admit(
  services: Services,
  { tenantId, userId, requestId }: Presser,
  messageId: string,
): Promise<{ context: ReviewerContext; plan: Plan }> {
  const telling = { ...services, ...(await services.database.freshScope(tenantId)) };
  const { db, tenant } = telling;
  const user = await db.slackUser.findFirst({ where: { id: userId }, include: { app: true } });
  if (!user?.memberId)
    throw new Problem("forbidden", `This Slack account is linked to no member. Link it at ${linkPage(telling)}`);
  const member = await loadMember(db, { id: user.memberId });
  if (!member) throw new Problem("forbidden", "You are no longer a member of this tenant.");
  const message = await db.slackMessage.findFirst({ where: { id: messageId, userId } });
  if (!message?.planId) throw needsConsole("This message was not sent to you, or is too old.");

  const context: ReviewerContext = {
    ...telling,
    member,
    actor: { kind: "member", name: member.email, requestId, via: "slack" },
  };
  const plan = await findPlanToDecide(context, message.planId);
  const held = withheld(tenant, user.app, plan);
  if (held) throw needsConsole(held.why);
  return { context, plan };
}

/** Casts the vote of a button, as the console would. */
export async function press(
  services: Services,
  presser: Presser,
  payload: z.output<typeof pressSchema>,
): Promise<void> {
  const [{ action_id: verdict, value }] = payload.actions;
  const [messageId = "", hash] = value.split(" ");
  const vote = parseInput(decisionSchema, { verdict, hash, comment: payload.state?.values[COMMENT]?.[COMMENT]?.value });
  const { context, plan } = await admit(services, presser, messageId);
  try {
    if (!isAwaiting(plan)) throw new Problem("already_decided", "This Plan no longer awaits review.");
    if (plan.hash !== hash)
      throw new Problem("plan_changed", "This Plan has been edited since you saw it. Review it as it is now.");
    if (verdict === "approve") {
      // The message may be days old, and nothing tells the gateway when a record changes.
      const { bar } = await inTurnWithApp(context, plan.id, async () => {
        const review = await reviewOf(context, plan, { brief: true });
        if (review.viewer.why_not) throw new Problem("forbidden", review.viewer.why_not);
        return offerOf(context, plan, review);
      });
      if (bar) throw needsConsole(bar);
    }
    // Reading the App takes time, in which the link may have ended.
    await decide((await admit(services, presser, messageId)).context, plan.id, vote);
  } catch (error) {
    await context.db.transaction((tx) => noteChanges(tx, [plan.id]));
    throw error;
  }
}
