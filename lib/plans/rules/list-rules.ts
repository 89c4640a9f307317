import { z } from "zod";
import { loadRoles, type MemberContext } from "@/lib/access/member";
import { unique } from "@/lib/contract/values";
import { spentOf } from "./budget";
import { isVoid } from "./match-rules";
import { loadRules, ruleSchema } from "./rule";
import { loadRuleTargets } from "./targets";

export const ruleListSchema = z.object({
  rules: z.array(
    z.object({
      definition: ruleSchema,
      author: z.string().nullable().describe("Null once they are no longer a member."),
      lapsed: z.boolean().describe("A standing approval whose author may no longer decide. It is skipped."),
      spent: z.int().optional().describe("How many Steps count against its budget now, if it has one."),
    }),
  ),
  choices: z
    .object({ connections: z.array(z.string()), operations: z.array(z.string()), roles: z.array(z.string()) })
    .describe("What a rule can name."),
});
export type RuleList = z.output<typeof ruleListSchema>;

export async function listRules(context: MemberContext): Promise<RuleList> {
  const { db } = context;
  const targets = await loadRuleTargets(context);
  const now = await db.now();
  const rules: RuleList["rules"] = [];
  for (const rule of await loadRules(db)) {
    const { author, authorId: _, ...definition } = rule;
    rules.push({
      definition,
      author: author?.email ?? null,
      lapsed: isVoid(rule),
      spent: definition.budget && (await spentOf(db, definition.name, definition.budget, now)),
    });
  }
  return {
    rules,
    choices: {
      connections: unique(targets.map(({ crn }) => crn)),
      operations: unique(targets.map(({ operation }) => operation.name)),
      roles: [...(await loadRoles(db)).keys()],
    },
  };
}
