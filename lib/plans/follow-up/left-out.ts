import { z } from "zod";
import type { Plan } from "@/lib/plans/plan";
import { parseJson } from "@/lib/platform/json";

/** What a follow-up does not cover of the Plan that it follows. */
export const leftOutSchema = z.object({
  index: z.number().describe("Of the Step in the earlier Plan."),
  field: z.string().optional().describe("Where an Undo takes back all of the Step but this field."),
  reason: z.string(),
});
export type LeftOut = z.output<typeof leftOutSchema>;

export function leftOutOf({ leftOut }: Pick<Plan, "leftOut">): LeftOut[] {
  return leftOut === null ? [] : z.array(leftOutSchema).parse(parseJson(leftOut));
}
