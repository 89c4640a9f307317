import { z } from "zod";
import type { CallContext } from "@/lib/calls/context";
import { type BatchItem, batchItemSchema, onErrorSchema } from "@/lib/plans/item";
import { inBatch } from "@/lib/plans/propose/prepare";
import { type Proposal, propose } from "@/lib/plans/propose/propose";
import { verifyBatch } from "@/lib/plans/propose/verify-batch";
import { changeSchema } from "@/lib/plans/stored-step";
import { reportAtEnd, reportPlan } from "@/lib/plans/views/report";
import { type PlanView, planViewSchema } from "@/lib/plans/views/schemas";
import { issueSchema } from "@/lib/platform/schemas";
import { action, dedupe_key, id, input, parent, reason, replaces, resource } from "./arguments";
import { defineTool, inRun } from "./tool";

export const planAnswerSchema = z.object({ plan: planViewSchema });

const AWAITS_REVIEW =
  'It changes nothing yet: it answers at once with a Plan that a person must approve, and the gateway then carries that out. Do what the Plan\'s "next" says.';

const items = z
  .array(batchItemSchema)
  .min(1, "Give at least one item.")
  .describe(
    'Each has "resource" and either "operation" or "action", with "id", "parent" and "input" as in data_mutate. For the same change to many records, give "ids" or "where". {"$step": 0, "path": "/id"} stands for a value from the result of item 0.',
  );

export async function proposeAndReport(context: CallContext, proposal: Proposal, waitMs = 0): Promise<PlanView> {
  context.allowances.proposals.take(context.tokenId);
  const { plan, repeated, untouched } = await propose(context, proposal);
  context.subject.planId = plan.id;
  const bytes = context.resultBytes;
  const view = await (waitMs === 0
    ? reportPlan(context, plan, { bytes, untouched })
    : reportAtEnd(context, plan.id, waitMs, { bytes }));
  if (!repeated) return view;
  return {
    ...view,
    deduplicated: true,
    next: `This was already proposed, so this is the same Plan and no new one was made. ${view.next}`,
  };
}

/** A Plan of one item. */
export function single({
  reason,
  dedupe_key,
  replaces,
  ...item
}: BatchItem & { dedupe_key?: string; replaces?: string }): Proposal {
  return { items: [item], locate: () => "", reason, dedupeKey: dedupe_key, replaces };
}

export const dataMutate = defineTool({
  name: "data_mutate",
  title: "Propose a change",
  description: `Proposes to create, update or delete one record. For an update, give only the fields to change. ${AWAITS_REVIEW}`,
  readOnly: false,
  proposes: true,
  input: z.strictObject({
    resource,
    operation: z.enum(["create", "update", "delete"]).describe("Anything else is an action: use data_action."),
    id: id.optional(),
    parent,
    input,
    reason,
    dedupe_key,
    replaces,
  }),
  output: planAnswerSchema,
  run: async (context, args) => ({ plan: await proposeAndReport(await inRun(context), single(args)) }),
});

export const dataAction = defineTool({
  name: "data_action",
  title: "Propose an action",
  description: `Proposes one of a Resource's actions, such as submitting or closing a record. ${AWAITS_REVIEW}`,
  readOnly: false,
  proposes: true,
  input: z.strictObject({ resource, action, id: id.optional(), parent, input, reason, dedupe_key, replaces }),
  output: planAnswerSchema,
  run: async (context, args) => ({ plan: await proposeAndReport(await inRun(context), single(args)) }),
});

export const dataMutateBatch = defineTool({
  name: "data_mutate_batch",
  title: "Propose several changes",
  description: `Proposes many writes as one Plan, for one review. Prefer it to several single proposals. One item can change every record that matches a filter. Its Steps run in order and are no transaction: what succeeded stays. ${AWAITS_REVIEW}`,
  readOnly: false,
  proposes: true,
  input: z.strictObject({
    items,
    on_error: onErrorSchema
      .optional()
      .describe('"stop" (the default) skips all after a Step that fails. "continue" skips only what depends on it.'),
    reason,
    dedupe_key,
    replaces,
  }),
  output: planAnswerSchema,
  async run(context, args) {
    const proposal = {
      items: args.items,
      locate: inBatch,
      onError: args.on_error,
      reason: args.reason,
      dedupeKey: args.dedupe_key,
      replaces: args.replaces,
    };
    return { plan: await proposeAndReport(await inRun(context), proposal) };
  },
});

const verdictSchema = z.object({
  ok: z.boolean(),
  code: z.string().optional(),
  issues: z.array(issueSchema),
  changes: z.array(changeSchema),
});

export const dataVerify = defineTool({
  name: "data_verify",
  title: "Check changes",
  description:
    "Checks the items of a batch one by one, and gives each one's faults or its diff. It proposes nothing and reserves nothing, and the App may still refuse a write.",
  readOnly: true,
  smaller: 'Send fewer "items".',
  input: z.strictObject({ items }),
  output: z.object({
    items: z.array(
      verdictSchema.extend({
        matched: z.number().optional().describe('With "ids" or "where": how many Steps it would become.'),
        records: z
          .array(verdictSchema.extend({ id: z.string() }))
          .optional()
          .describe("As many of those as fit, faults first."),
      }),
    ),
  }),
  run: async (context, args) => ({ items: await verifyBatch(await inRun(context), args.items) }),
});
