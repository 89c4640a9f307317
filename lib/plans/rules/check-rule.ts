import { z } from "zod";
import { loadRoles, type MemberContext } from "@/lib/access/member";
import { matches } from "@/lib/access/pattern";
import { propertiesOf } from "@/lib/contract/schema/json-schema";
import { unique } from "@/lib/contract/values";
import { adviseChoices, quote } from "@/lib/platform/choices";
import { type Issue, pointer } from "@/lib/platform/errors";
import { type JsonObject, own } from "@/lib/platform/json";
import { checkInput } from "@/lib/platform/parse-input";
import { issueSchema } from "@/lib/platform/schemas";
import { conditionFault, conditionOf } from "./condition";
import { covers, ruleSchema, withCrns } from "./rule";
import { loadRuleTargets, type RuleTarget } from "./targets";

export const ruleCheckSchema = z.object({
  issues: z.array(issueSchema).describe("Why the rule would be refused."),
  warnings: z.array(issueSchema).describe("Why it may not do what was meant."),
  fields: z.record(z.string(), z.array(z.string())).describe("What its condition can read, by variable."),
});
export type RuleCheck = z.output<typeof ruleCheckSchema>;

const FIXED_FIELDS = {
  principal: ["email", "roles", "attributes"],
  customer: ["key", "name", "attributes"],
  agent: ["name"],
  plan: ["steps", "creates", "updates", "deletes", "actions", "on_error"],
};

/** The parts that can be advised on while the rest is still being typed. */
const partsSchema = z.object({
  connections: z.array(z.string()).optional().catch(undefined),
  operations: z.array(z.string()).optional().catch(undefined),
  when: z.string().max(4_000).optional().catch(undefined),
  approvers: z
    .object({ roles: z.array(z.string()).optional() })
    .optional()
    .catch(undefined),
});

function idlePatterns(key: string, patterns: readonly string[] = [], names: readonly string[]): Issue[] {
  return patterns.flatMap((pattern, at) => {
    if (names.some((name) => matches(pattern, name))) return [];
    return [
      { path: pointer(key, at), message: `${quote(pattern)} matches no write. ${adviseChoices(pattern, names)}` },
    ];
  });
}

function lacks({ operation }: RuleTarget, variable: string, field: string): boolean {
  if (variable === "record") return !operation.takesId;
  const required = operation.inputSchema?.required;
  return variable === "input" && !(Array.isArray(required) && required.includes(field));
}

const WITH_INTEGER = /\b(?:input|record|plan)\.\w+\s*[-+*/]\s*(\d+)(?![\d.])/;

/** Each of these makes a condition fail, upon which a rule does not do what its text says. */
function doubtsOf(source: string, fields: RuleCheck["fields"], targets: readonly RuleTarget[]): string[] {
  const { uses, unknownFunctions } = conditionOf(source);
  const ofFields = uses.flatMap(({ variable, field }) => {
    const known = own(fields, variable);
    if (field === null || !known) return [];
    const name = `${variable}.${field}`;
    if (!known.includes(field)) return `There is no ${name}. ${adviseChoices(field, known)}`;
    if (uses.some((use) => use.tested && use.variable === variable && use.field === field)) return [];
    const without = targets.find((target) => lacks(target, variable, field))?.operation.name;
    if (!without) return [];
    return variable === "record"
      ? `${without} has no record, so reading one fails. Leave that operation out, or begin with record != null &&.`
      : `${without} can be sent without ${field}, and reading it then fails. Begin with has(${name}) &&.`;
  });
  const whole = WITH_INTEGER.exec(source)?.[1];
  const ofNumbers = whole
    ? [`A field's number is a double, and arithmetic with an integer fails. Write ${whole}.0.`]
    : [];
  return unique([...unknownFunctions.map((name) => `There is no function ${name}().`), ...ofFields, ...ofNumbers]);
}

export async function checkRule(context: MemberContext, rule: JsonObject): Promise<RuleCheck> {
  const checked = checkInput(ruleSchema, rule);
  const parts = withCrns(partsSchema.parse(rule), context.tenant.slug);
  const roles = [...(await loadRoles(context.db)).keys()];
  const strangers = (parts.approvers?.roles ?? []).flatMap((role, at) => {
    const message = `There is no role ${quote(role)}. ${adviseChoices(role, roles)}`;
    return roles.includes(role) ? [] : [{ path: pointer("approvers", "roles", at), message }];
  });

  const all = await loadRuleTargets(context);
  const covered = all.filter(({ crn, operation }) => covers(parts, crn, operation.name));
  const fields = {
    input: unique(covered.flatMap(({ operation }) => propertiesOf(operation.inputSchema))),
    record: unique(covered.flatMap(({ resource }) => [...resource.fields.keys()])),
    ...FIXED_FIELDS,
  };
  const { when } = parts;
  const guarded = /\brecord\s*[!=]=\s*null\b/.test(when ?? "")
    ? covered.filter((each) => each.operation.takesId)
    : covered;
  const doubts = when !== undefined && conditionFault(when) === null ? doubtsOf(when, fields, guarded) : [];
  return {
    issues: [...(checked.ok ? [] : checked.issues), ...strangers],
    warnings: [
      ...idlePatterns("connections", parts.connections, unique(all.map(({ crn }) => crn))),
      ...idlePatterns("operations", parts.operations, unique(all.map(({ operation }) => operation.name))),
      ...doubts.map((message) => ({ path: "/when", message })),
    ],
    fields,
  };
}
