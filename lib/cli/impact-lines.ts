import type { Impact } from "@/lib/catalog/impact";
import { type Json, type JsonObject, stringifyJson } from "@/lib/platform/json";
import type { Api } from "./api-client";

/** What a configuration's revision of an App would break, a line for each thing. */
export async function impactLines(api: Api, configuration: Json, key: string): Promise<string[]> {
  const { apps = [] } = configuration as { apps?: JsonObject[] };
  const contract_json = stringifyJson(apps.find((app) => app.key === key) ?? null);
  const { operations, agents, roles, rules, plans, plan_count } = await api<Impact>("POST", "/contracts/impact", {
    contract_json,
  });
  const unseen = plan_count - plans.length;
  return [
    ...operations
      .filter(({ change }) => change !== "added")
      .map(({ name, change, aspects }) => `${name}: ${change}${aspects.length > 0 ? ` (${aspects.join(", ")})` : ""}`),
    ...agents.map((each) => `agent ${each.name} uses ${each.operations.join(", ")}`),
    ...roles.map(
      (each) => `role ${each.name} loses ${each.operations.join(", ")} for want of ${each.lacks.join(", ")}`,
    ),
    ...rules.map((each) => `rule ${each.name} covers ${each.operations.join(", ")}`),
    ...plans.map((each) => `Plan ${each.id} waits with ${each.operations.join(", ")}`),
    ...(unseen > 0 ? [`more waiting Plans: ${unseen}`] : []),
  ];
}
