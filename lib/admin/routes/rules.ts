import { z } from "zod";
import { healthOfNames } from "@/lib/admin/health/name-health";
import { stateOf, versionSchema } from "@/lib/apply/versions";
import { troublesSchema } from "@/lib/bindings/trouble";
import { noInput, route, TENANT } from "@/lib/http/route";
import { checkRule, ruleCheckSchema } from "@/lib/plans/rules/check-rule";
import { listRules, ruleListSchema } from "@/lib/plans/rules/list-rules";
import { replayRules } from "@/lib/plans/rules/replay";
import { replaySchema } from "@/lib/plans/rules/replay-schemas";
import { ruleSchema, withCrns } from "@/lib/plans/rules/rule";
import { suggestionSchema, suggestRules } from "@/lib/plans/rules/suggest";
import { jsonObjectSchema } from "@/lib/platform/schemas";

export const ruleRoutes = [
  route({
    method: "GET",
    path: `${TENANT}/rules`,
    summary: "List the rules in order, each with its author. They are changed through apply",
    permission: "config.apply",
    input: noInput,
    output: ruleListSchema.extend({
      rules: z.array(ruleListSchema.shape.rules.element.extend({ troubles: troublesSchema })),
      version: versionSchema,
    }),
    async handle(context) {
      const list = await listRules(context);
      const definitions = list.rules.map(({ definition }) => definition);
      const healthOf = await healthOfNames(context, { rules: definitions });
      const rules = list.rules.map((rule) => ({ ...rule, troubles: healthOf("rules", rule.definition.name) }));
      return { ...list, rules, version: stateOf.rules(definitions).version };
    },
  }),
  route({
    method: "POST",
    path: `${TENANT}/rules/check`,
    summary: "Check one rule, finished or not, against the Contracts. Nothing is stored",
    permission: "config.apply",
    input: z.strictObject({ rule: jsonObjectSchema }),
    output: ruleCheckSchema,
    handle: (context, { rule }) => checkRule(context, rule),
  }),
  route({
    method: "POST",
    path: `${TENANT}/rules/replay`,
    summary: "Find what a draft of the rules would have made of past Plans. Nothing is stored",
    permission: "config.apply",
    input: z.strictObject({ rules: z.array(ruleSchema) }),
    output: replaySchema,
    handle: (context, { rules }) =>
      replayRules(
        context,
        rules.map((rule) => withCrns(rule, context.tenant.slug)),
      ),
  }),
  route({
    method: "GET",
    path: `${TENANT}/rules/suggestions`,
    summary: "Suggest rules for changes that people have often approved, and never turned down. Nothing is stored",
    permission: "config.apply",
    input: noInput,
    output: z.object({ suggestions: z.array(suggestionSchema) }),
    handle: async (context) => ({ suggestions: await suggestRules(context) }),
  }),
] as const;
