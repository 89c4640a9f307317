import { z } from "zod";
import { jsonObjectSchema, timeSchema } from "@/lib/platform/schemas";

const outcomeSchema = z.enum(["approve", "review", "reject"]);

/** What became of a Plan. `changed` is approved by people after they had edited or excluded Steps. */
export const fateSchema = z.enum([
  "approved",
  "changed",
  "rejected",
  "approved_by_rule",
  "rejected_by_rule",
  "dropped",
]);
export type Fate = z.output<typeof fateSchema>;

export const replaySchema = z.object({
  plans: z
    .number()
    .describe("How many were replayed: the newest that were decided, of those whose values you may read."),
  older_than: timeSchema.nullable().describe("Set where the replay stopped at its limit: older Plans were left out."),
  outcomes: z
    .record(outcomeSchema, z.partialRecord(fateSchema, z.number()))
    .describe("Plans by what the draft would have done, then by what became of them."),
  rules: z.array(
    z.object({
      name: z.string(),
      plans: z.number().describe("In how many Plans it was the first match of a Step."),
      doubted_steps: z.number().describe("For how many Steps its condition failed, or read a value not yet known."),
      over_budget: z.number().describe("How many of those Plans its budget would have left to people."),
    }),
  ),
  disagreements: z
    .array(
      z.object({
        plan_id: z.string(),
        title: z.string(),
        created_at: timeSchema,
        outcome: outcomeSchema,
        fate: fateSchema,
        rule: z.string(),
        values: jsonObjectSchema.describe('What the rule read of the Step, by names such as "input.title".'),
      }),
    )
    .describe("The newest Plans that the draft would have decided otherwise than people did."),
});
export type Replay = z.output<typeof replaySchema>;
