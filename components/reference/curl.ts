import type { OpenApiDocument, Operation } from "@/lib/admin/openapi/document";
import type { Schema } from "@/lib/admin/openapi/schemas";

export type ListedRoute = Operation & { method: string; path: string };

function variable(name: string): string {
  return `$${name.toUpperCase().replace(/\W/g, "_")}`;
}

/** The least that a schema asks for, with each text standing for itself by its name. */
function leastOf(given: Schema, named: Record<string, Schema>, name: string): unknown {
  const schema = named[given.$ref?.split("/").at(-1) ?? ""] ?? given;
  const [first] = schema.anyOf ?? schema.oneOf ?? [];
  if (first) return leastOf(first as Schema, named, name);
  if (schema.const !== undefined || schema.enum) return schema.const ?? schema.enum?.[0];
  switch (schema.type) {
    case "object": {
      const within = (key: string): unknown => leastOf((schema.properties?.[key] ?? {}) as Schema, named, key);
      return Object.fromEntries((schema.required ?? []).map((key) => [key, within(key)]));
    }
    case "array":
      return schema.minItems ? [leastOf(schema.items as Schema, named, name)] : [];
    case "integer":
    case "number":
      return Math.max(0, schema.minimum ?? 0);
    case "boolean":
      return false;
    default:
      return name.toUpperCase();
  }
}

function bodyOf({ requestBody }: ListedRoute, named: Record<string, Schema>): string[] {
  const [type, content] = Object.entries(requestBody?.content ?? {})[0] ?? [];
  if (!content) return [];
  const least = leastOf(content.schema, named, "");
  const fields = typeof least === "object" && least !== null ? least : {};
  if (type === "application/json") return [`--json '${JSON.stringify(fields)}'`];
  return Object.entries(fields).map(([name, value]) => `--data-urlencode '${name}=${value}'`);
}

/** A command that gives all that the route requires. */
export function curlOf(route: ListedRoute, api: OpenApiDocument): string {
  const token = route["x-permission"] === "agent" ? "$AGENT_TOKEN" : "$COUNTERSIGN_TOKEN";
  const requiredIn = (place: string): string[] =>
    route.parameters.flatMap((each) => (each.required && each.in === place ? each.name : []));
  const path = route.path.replace(/\{(\w+)\}/g, (_, name) => variable(name));
  const query = requiredIn("query").map((name) => `${name}=${variable(name)}`);
  return [
    `curl -X ${route.method} "${api.servers[0]?.url}${path}${query.length > 0 ? `?${query.join("&")}` : ""}"`,
    ...(route.security.length > 0 ? [`-H "Authorization: Bearer ${token}"`] : []),
    ...requiredIn("header").map((name) => `-H "${name}: ${variable(name)}"`),
    ...bodyOf(route, api.components.schemas),
  ].join(" \\\n  ");
}
