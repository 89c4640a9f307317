import { z } from "zod";
import { cancelAsAgent } from "@/lib/plans/lifecycle/cancel";
import { findOwnPlan, LONGEST_WAIT_MS, listOwnPlans, reportAtEnd, reportPlan } from "@/lib/plans/views/report";
import { planSummarySchema } from "@/lib/plans/views/schemas";
import { Approval, PlanStatus } from "@/lib/platform/database/rows";
import { cursor, plan_id } from "./arguments";
import { defineTool } from "./tool";
import { planAnswerSchema } from "./write-tools";

export const planStatus = defineTool({
  name: "plan_status",
  title: "Check a Plan",
  description:
    'Shows how one of your Plans stands. Only status "completed" means that all of it was written. A Plan of over 25 Steps shows only those that need attention; next_cursor leads to all. Do what its "next" says.',
  readOnly: true,
  input: z.strictObject({
    plan_id,
    wait_ms: z.int().min(0).optional().describe(`Wait this long for the Plan to end, ${LONGEST_WAIT_MS} at most.`),
    cursor,
  }),
  output: planAnswerSchema,
  async run(context, args) {
    const options = { cursor: args.cursor, bytes: context.resultBytes };
    return { plan: await reportAtEnd(context, args.plan_id, args.wait_ms ?? 0, options) };
  },
});

export const planList = defineTool({
  name: "plan_list",
  title: "List your Plans",
  description: "Lists your own Plans, newest first, without their Steps. Use it to find a Plan whose id you have lost.",
  readOnly: true,
  input: z.strictObject({
    status: z.enum(PlanStatus).optional().describe('How far it has been carried out. For its review, use "approval".'),
    approval: z.enum(Approval).optional().describe('"awaiting" gives those that nobody has decided yet.'),
    cursor,
  }),
  output: z.object({ plans: z.array(planSummarySchema), next_cursor: z.string().nullable() }),
  run: (context, args) => listOwnPlans(context, args, context.resultBytes),
});

export const planCancel = defineTool({
  name: "plan_cancel",
  title: "Cancel a Plan",
  description:
    "Withdraws one of your Plans, even after approval. Steps that have not been sent are skipped; what was written stays.",
  readOnly: false,
  input: z.strictObject({ plan_id }),
  output: planAnswerSchema,
  async run(context, args) {
    const plan = await cancelAsAgent(context.db, await findOwnPlan(context, args.plan_id), context.actor);
    return { plan: await reportPlan(context, plan, { bytes: context.resultBytes }) };
  },
});
