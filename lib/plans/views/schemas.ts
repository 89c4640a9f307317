import { z } from "zod";
import { EFFECTS } from "@/lib/contract/schema/effects";
import { leftOutSchema } from "@/lib/plans/follow-up/left-out";
import { appliedRequirementSchema } from "@/lib/plans/rules/applied-rules";
import { overBudgetSchema } from "@/lib/plans/rules/budget";
import { changeSchema, mismatchSchema } from "@/lib/plans/stored-step";
import { Approval, OnError, PlanOrigin, PlanStatus, StepKind, StepStatus, Verdict } from "@/lib/platform/database/rows";
import { jsonObjectSchema, jsonSchema, timeSchema } from "@/lib/platform/schemas";

const optionalText = z.string().nullable();

export const stepViewSchema = z.object({
  index: z.number(),
  resource: z.string(),
  operation: z.string(),
  id: optionalText,
  parent: jsonObjectSchema,
  target_label: optionalText,
  reason: optionalText,
  input: jsonObjectSchema.nullable(),
  status: z.enum(StepStatus),
  changes: z.array(changeSchema),
  omitted: z
    .array(z.string())
    .optional()
    .describe(
      "The update replaces the record, and is sent without these properties, for which the record has no value to send.",
    ),
  result: jsonSchema,
  error: z.object({ code: z.string(), detail: z.string() }).nullable().describe("On an open Step: why it waits."),
  mismatches: z.array(mismatchSchema),
  drift: z.array(changeSchema).optional().describe("On a stale Step: what was approved as before, and what is there."),
  edited: z.boolean(),
  comment: optionalText,
  left_out: z.string().optional().describe("Why its values are not in this result."),
  result_cut: z.string().optional().describe("Why digests stand for parts of its result."),
  values_hidden: z
    .literal(true)
    .optional()
    .describe("The reader lacks the Resource's read permission, or the Plan is private to others."),
  values_erased: z
    .literal(true)
    .optional()
    .describe("Its values are gone for good. `changes` and `mismatches` still name their fields."),
});
export type StepView = z.output<typeof stepViewSchema>;

export const planSummarySchema = z.object({
  id: z.string(),
  hash: z.string(),
  status: z.enum(PlanStatus),
  approval: z.enum(Approval),
  agent: z.string(),
  principal: z.string(),
  customer: optionalText,
  reason: optionalText.describe("The agent's claim. Nothing checks it."),
  on_error: z.enum(OnError),
  review_url: z.string(),
  created_at: timeSchema,
  expires_at: timeSchema,
  ended_at: timeSchema.nullable(),
  erased_at: timeSchema
    .optional()
    .describe(
      "When values were last erased. All reasons and comments are gone, and each Step says whether its values are.",
    ),
  replaced_by: z.string().optional().describe("The Plan for which its agent cancelled it."),
  next: z.string().describe("What the agent should do now."),
  counts: z.partialRecord(z.enum(StepStatus), z.number()),
});
export type PlanSummary = z.output<typeof planSummarySchema>;

const decisionViewSchema = z.object({
  verdict: z.enum(Verdict),
  comment: optionalText,
  by: z.string().describe("The member who voted, or who wrote the rule."),
  rule: optionalText,
  at: timeSchema,
});
export type DecisionView = z.output<typeof decisionViewSchema>;

/** A Plan as its agent sees it. */
export const planViewSchema = planSummarySchema.extend({
  deduplicated: z.literal(true).optional().describe("This Plan already existed, and no new one was made."),
  decisions: z.array(decisionViewSchema),
  steps: z.array(stepViewSchema),
  next_cursor: optionalText.optional().describe("Where not all Steps are shown: give it to plan_status."),
});
export type PlanView = z.output<typeof planViewSchema>;

/** A row of the queue. */
export const queuedPlanSchema = planSummarySchema.extend({
  title: z.string(),
  apps: z.array(z.string()),
  totals: z.record(z.enum(StepKind), z.number()).describe("Of the Steps that are not excluded."),
  origin: z.enum(PlanOrigin),
  private: z.boolean().describe("Only its principal and the approvers of its rule see its values."),
  may_decide: z.boolean().describe("Whether you may act on it at all. Its rules may ask more of a voter."),
  approved_by: z.array(z.string()).describe("The members who approved it as it is now."),
});
export type QueuedPlan = z.output<typeof queuedPlanSchema>;

export const namesByFieldSchema = z
  .record(z.string(), z.record(z.string(), z.string()))
  .describe("By field, then by id.");
export type NamesByField = z.output<typeof namesByFieldSchema>;

export const stepNamesSchema = z.object({
  fields: namesByFieldSchema.describe('By field, then by id. A record that Step 0 creates has a key like "$step0/id".'),
  parents: z.record(z.string(), z.string()).describe("By parent parameter."),
  incomplete: z.boolean().describe("The Plan's names route may find more, by asking the App."),
});
export type StepNames = z.output<typeof stepNamesSchema>;

const oddSchema = optionalText.describe(
  "In review: how the Step departs from its batch, or that it was turned down before.",
);

const batchLineSchema = z.object({
  field: z.string(),
  steps: z.array(z.number()).describe("Their indexes. All are of one operation, and none is odd or excluded."),
  words: optionalText.describe('What they do alike, such as "+5%".'),
  change: changeSchema
    .nullable()
    .describe("Or the value that they set, or the items that they lose and gain. With neither, each differs."),
  total: z.object({ before: z.number().nullable(), after: z.number() }).nullable(),
});
export type BatchLineView = z.output<typeof batchLineSchema>;

export const reviewStepSchema = stepViewSchema.extend({
  odd: oddSchema,
  proposed: z
    .object({ input: jsonObjectSchema.nullable(), changes: z.array(changeSchema) })
    .optional()
    .describe("Of an edited Step: what it was before any reviewer changed it."),
  names: stepNamesSchema,
  kind: z.enum(StepKind),
  record_url: optionalText,
  depends_on: z.array(z.number()),
  rule: optionalText,
  request: z.object({ method: z.string(), path: z.string(), body: optionalText }).nullable(),
  settled_by: optionalText,
  ended_at: timeSchema.nullable(),
});
export type ReviewStep = z.output<typeof reviewStepSchema>;

export const stepPayloadSchema = reviewStepSchema.pick({
  request: true,
  result: true,
  result_cut: true,
  values_hidden: true,
  values_erased: true,
});
export type StepPayload = z.output<typeof stepPayloadSchema>;

const amendmentSchema = stepViewSchema
  .pick({ index: true, resource: true, operation: true, id: true, target_label: true })
  .extend({
    kind: z
      .enum(["added", "changed", "put_back", "dropped"])
      .describe("A Step that is put back had been left out by a reviewer. One that is dropped has its old index."),
    changes: z.array(changeSchema).describe("Of the input: `before` is what the old Plan proposed."),
    names: namesByFieldSchema,
    was_edited: z.boolean().describe("A reviewer had edited the old Step."),
  });
export type Amendment = z.output<typeof amendmentSchema>;

/** A Plan as a member sees it. */
export const reviewSchema = queuedPlanSchema.extend({
  stamp: z.string().describe("While the Plan's progress has this stamp, only the statuses of its Steps have changed."),
  run_id: z.string(),
  source_plan_id: optionalText,
  replaces: z
    .object({
      plan_id: z.string(),
      on_error: z.enum(OnError),
      amendments: z.array(amendmentSchema).nullable().describe("Null unless you see all values of both Plans."),
      erased: z.boolean().describe("Values of either have been erased."),
    })
    .nullable()
    .describe("The Plan that its agent cancelled for this one, and how the two differ."),
  may_see_replacement: z.boolean(),
  follow_ups: z
    .array(planSummarySchema.pick({ id: true, approval: true, status: true }).extend({ origin: z.enum(PlanOrigin) }))
    .describe("The Plans that undo this one, or propose it again."),
  left_out: z
    .array(leftOutSchema.extend({ target_label: optionalText }))
    .describe("In a follow-up: what it does not cover of the Plan that it follows."),
  after_plan_ids: z.array(z.string()).describe("Of an Undo: the open Undos of later Plans, which it waits for."),
  revisions: z.array(z.object({ by: z.string(), at: timeSchema })).describe("Who has edited it, oldest first."),
  decisions: z.array(decisionViewSchema),
  steps: z.array(reviewStepSchema),
  batch: z.array(batchLineSchema).describe("What the Steps do to each field."),
  operations: z
    .record(
      z.string(),
      z.object({
        app: z.string(),
        connection: z.string(),
        resource_title: z.string(),
        description: z.string(),
        effect: z.enum(EFFECTS).nullable(),
        labels: z.record(z.string(), z.string()),
        input_schema: jsonObjectSchema.nullable(),
      }),
    )
    .describe('What Steps have in common, by "<resource> <operation>".'),
  rejecting_rule: optionalText.describe("A rule, added since the proposal, that will reject it at the next vote."),
  unchecked_rules: z
    .array(z.string())
    .describe("The rules whose condition reads a value of which a Step keeps only a digest."),
  requirements: z
    .array(
      appliedRequirementSchema.extend({
        deciders: z.array(z.string()).describe("The members whose approval would still count."),
      }),
    )
    .describe("Once review has ended, these and each Step's rule stay as they were then."),
  needs_confirming: z
    .boolean()
    .describe("The rules have changed, and ask for no more votes. One approval lets it go on."),
  over_budget: overBudgetSchema.nullable().describe("Why a rule that would have approved it did not."),
  viewer: z.object({
    may_vote: z.boolean(),
    may_reject: z.boolean().describe("Also for a member who has approved, while the Plan still waits."),
    shut_out: z.boolean().describe("The Plan is private, and you are not one of those who see its values."),
    why_not: optionalText,
    may_cancel: z.boolean(),
    may_follow_up: z.boolean(),
    why_not_edit: optionalText.describe("Why no input can be edited, though Steps can be left out."),
  }),
});
export type Review = z.output<typeof reviewSchema>;

/** The little that changes while a Plan runs. */
export const progressSchema = z.object({
  stamp: z.string(),
  counts: planSummarySchema.shape.counts,
  statuses: z.array(z.enum(StepStatus)).describe("By Step index."),
});
export type Progress = z.output<typeof progressSchema>;

/** What a reviewer should know about a Step's record as it is now. */
export const stepWarningSchema = z.object({
  index: z.number(),
  odd: oddSchema,
  drift: z.array(changeSchema).describe("The compared fields that have changed since the proposal."),
  changed_since: z
    .array(changeSchema)
    .describe("In a follow-up: `before` is what the first Plan left or saw, and `after` what this Step found."),
  names: namesByFieldSchema.optional().describe("For the values in both, by field and then by id."),
  gone: z.boolean(),
  unchecked: optionalText.describe("Why the record could not be read."),
  other_plans: z.array(z.object({ id: z.string(), agent: z.string() })).describe("Open Plans on the same record."),
});
export type StepWarning = z.output<typeof stepWarningSchema>;

export const referencedNamesSchema = z.object({
  index: z.number(),
  names: namesByFieldSchema,
});
export type ReferencedNames = z.output<typeof referencedNamesSchema>;
