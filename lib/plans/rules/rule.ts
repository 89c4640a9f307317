import { z } from "zod";
import { loadMembers, type Member } from "@/lib/access/member";
import { matchesAny } from "@/lib/access/pattern";
import { asCrn } from "@/lib/bindings/crn";
import type { Tables } from "@/lib/platform/database/tenant";
import { nameSchema, text } from "@/lib/platform/schemas";
import { conditionFault } from "./condition";

const patterns = z.array(text(500).min(1)).min(1, "Give at least one pattern, or leave the key out.");

const secondsSchema = z
  .int()
  .min(1)
  .max(365 * 24 * 60 * 60, "Must be at most 365 days (31536000 seconds).");

const budgetSchema = z.strictObject({ steps: z.int().min(1).max(1_000_000), per_seconds: secondsSchema });
export type Budget = z.output<typeof budgetSchema>;

const approversSchema = z
  .strictObject({
    roles: z.array(nameSchema).default([]),
    principal: z.boolean().optional().describe("The member for whom the agent acts may approve."),
  })
  .refine(
    ({ roles, principal }) => roles.length > 0 || principal,
    'Give "roles" or "principal: true", or leave the key out.',
  );

export const ruleSchema = z
  .strictObject({
    name: nameSchema,
    connections: patterns.optional().describe("Names or CRNs, in which * matches any characters. Left out: all."),
    operations: patterns.optional().describe("Full names such as note.update. Left out: all."),
    when: text(4_000)
      .superRefine((source, check) => {
        const fault = conditionFault(source);
        if (fault) check.addIssue(fault);
      })
      .optional()
      .describe("A CEL condition over input, record, principal, customer, agent and plan."),
    outcome: z.enum(["approve", "review", "reject"]),
    approvals: z.int().min(1).max(20).optional(),
    approvers: approversSchema.optional(),
    exclude_principal: z.boolean().optional(),
    expires_after_seconds: secondsSchema.optional(),
    budget: budgetSchema
      .optional()
      .describe("The most Steps that it approves in any such time. The rest go to people."),
    private: z.boolean().optional().describe("Only the principal and the rule's approvers see the Plan's values."),
  })
  .refine((rule) => rule.outcome !== "approve" || rule.connections, {
    path: ["connections"],
    error: "A rule that approves by itself must name its Connections.",
  })
  .refine((rule) => rule.outcome === "review" || !(rule.approvals || rule.exclude_principal), {
    path: ["outcome"],
    error: '"approvals" and "exclude_principal" go only with the outcome "review".',
  })
  .refine((rule) => rule.outcome === "review" || rule.private || !rule.approvers, {
    path: ["outcome"],
    error: '"approvers" goes only with the outcome "review", or with "private".',
  })
  .refine((rule) => rule.outcome === "approve" || !rule.budget, {
    path: ["budget"],
    error: 'A budget goes only with the outcome "approve".',
  })
  .refine((rule) => !(rule.approvers?.principal && rule.exclude_principal), {
    path: ["exclude_principal"],
    error: 'The principal cannot both approve and be excluded. Remove this or "approvers.principal".',
  })
  .refine(({ approvers, approvals = 1 }) => !approvers?.principal || approvers.roles.length > 0 || approvals === 1, {
    path: ["approvals"],
    error: 'The principal alone can give only one approval. Add "approvers.roles", or ask for one.',
  });
export type RuleDefinition = z.output<typeof ruleSchema>;

export interface Rule extends RuleDefinition {
  readonly authorId: string;
  /** With the rights that they have now. Undefined once they have been removed. */
  readonly author: Member | undefined;
}

export function covers(
  rule: Pick<RuleDefinition, "connections" | "operations">,
  crn: string,
  operation: string,
): boolean {
  return matchesAny(rule.connections ?? ["*"], crn) && matchesAny(rule.operations ?? ["*"], operation);
}

/** A draft as it would be stored, with a CRN for each name of a Connection. */
export function withCrns<Draft extends Pick<RuleDefinition, "connections">>(draft: Draft, slug: string): Draft {
  return draft.connections ? { ...draft, connections: draft.connections.map((each) => asCrn(each, slug)) } : draft;
}

export async function loadRules(db: Tables): Promise<Rule[]> {
  const rows = await db.rule.findMany({ orderBy: { position: "asc" } });
  const authors = rows.length > 0 ? await loadMembers(db, { id: { in: rows.map((row) => row.authorId) } }) : [];
  return rows.map(({ definition, authorId }) => ({
    ...(definition as RuleDefinition),
    authorId,
    author: authors.find((member) => member.id === authorId),
  }));
}
