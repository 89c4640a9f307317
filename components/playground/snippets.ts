import { stringify } from "lossless-json";
import { serverApi } from "@/components/api/routes";
import { isObject, type Json, type JsonObject } from "@/lib/platform/json";

const TOKEN = "COUNTERSIGN_AGENT_TOKEN";

export function pretty(value: Json): string {
  return stringify(value, null, 2) as string;
}

/** JavaScript would round a large integer, and the gateway reads it from a string. */
function literal(value: unknown): string {
  return JSON.stringify(value, (_key, member) => (typeof member === "bigint" ? String(member) : member), 2);
}

function pathOf(tool: string): string {
  return serverApi("POST /api/v1/tools/{name}", { name: tool }).path;
}

export function curlFor(origin: string, tool: string, args: Json): string {
  return [
    `curl ${origin}${pathOf(tool)}`,
    `-H "Authorization: Bearer $${TOKEN}"`,
    '-H "Content-Type: application/json"',
    `--data-raw '${pretty(args).replaceAll("'", "'\\''")}'`,
  ].join(" \\\n  ");
}

function operationKey(tool: string, { operation, action }: JsonObject): Json | undefined {
  return {
    data_query: "list",
    data_aggregate: "list",
    data_detail: "detail",
    data_mutate: operation,
    data_action: action,
    data_preview: action,
  }[tool];
}

/** The SDK invokes operations. The other tools are plain requests. */
export function codeFor(origin: string, tool: string, args: Json): string {
  const key = isObject(args) && operationKey(tool, args);
  if (!isObject(args) || typeof key !== "string" || typeof args.resource !== "string") {
    return `const response = await fetch("${origin}${pathOf(tool)}", {
  method: "POST",
  headers: { authorization: \`Bearer \${process.env.${TOKEN}}\`, "content-type": "application/json" },
  body: JSON.stringify(${literal(args).replaceAll("\n", "\n  ")}),
});
console.log(await response.json());`;
  }
  const { resource, operation: _, action: __, reason: ___, parent, dedupe_key, replaces, ...rest } = args;
  const isAggregate = tool === "data_aggregate";
  // The form takes a list as text with commas, which the SDK's types do not.
  if (typeof rest.sum === "string") rest.sum = rest.sum.split(",").map((name) => name.trim());
  const options = Object.entries({ dedupeKey: dedupe_key, replaces }).flatMap(([name, value]) =>
    value ? [`${name}: ${literal(value)}`] : [],
  );
  const [binding, resourceKey] = resource.split(".");
  const given = [
    `ctx.resources[${literal(binding)}]`,
    literal(`${resourceKey}.${key}`),
    literal({ ...(isObject(parent) && (isAggregate ? { parent } : parent)), ...rest }),
    ...(options.length > 0 ? [`{ ${options.join(", ")} }`] : []),
  ];
  const waits = tool === "data_mutate" || tool === "data_action" ? "// This waits for approval and execution.\n" : "";
  return `import { connect } from "countersign/sdk";

const ctx = await connect({ url: "${origin}", token: process.env.${TOKEN} });
${waits}const result = await ctx.${isAggregate ? "aggregate" : "invoke"}(${given.join(", ")});
console.log(result);`;
}
