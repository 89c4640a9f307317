import { z } from "zod";
import { statementSchema } from "@/lib/access/policy";
import { healthOfNames } from "@/lib/admin/health/name-health";
import { loadDeployed } from "@/lib/apply/deployed";
import { stateOf, versionSchema } from "@/lib/apply/versions";
import { troublesSchema } from "@/lib/bindings/trouble";
import type { TenantScope } from "@/lib/platform/database/database";
import { pageOf } from "@/lib/platform/schemas";
import { containing, names, type SearchQuery } from "./listing";

export const policyViewSchema = z.object({
  name: z.string(),
  statements: z.array(statementSchema),
  agents: names.describe("The agents whose manifest names it."),
  version: versionSchema,
  troubles: troublesSchema,
});
export type PolicyView = z.output<typeof policyViewSchema>;

export async function listPolicies(
  scope: TenantScope,
  { search, limit, cursor }: SearchQuery,
): Promise<{ policies: PolicyView[]; next_cursor: string | null }> {
  const { db } = scope;
  const found = await db.policy.findMany({
    where: { name: { gt: cursor }, AND: { name: containing(search) } },
    orderBy: { name: "asc" },
    take: limit + 1,
  });
  const agents = await loadDeployed(db);
  const { rows, next_cursor } = pageOf(found, limit, (row) => row.name);
  const policies = rows.map(({ name, statements }) => ({
    name,
    ...stateOf.policy({ statements }),
    agents: agents.filter(({ manifest }) => manifest.policies.includes(name)).map((agent) => agent.name),
  }));
  const healthOf = await healthOfNames(scope, { policies });
  return { policies: policies.map((each) => ({ ...each, troubles: healthOf("policies", each.name) })), next_cursor };
}
