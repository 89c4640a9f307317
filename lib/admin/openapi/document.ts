import type { z } from "zod";
import { configurationSchema } from "@/lib/apply/schema";
import { TOOLS } from "@/lib/gateway/call-tool";
import { type Access, type Route, TENANT } from "@/lib/http/route";
import { cookieName } from "@/lib/platform/cookies";
import { VERSION } from "@/lib/platform/package-root";
import { answerSchema, namedSchemas, problemSchema, requestSchema, type Schema } from "./schemas";

type Content = Record<string, { schema: Schema }>;

export interface Parameter {
  name: string;
  in: "path" | "query" | "header";
  required: boolean;
  schema: Schema;
}

export interface Operation {
  operationId: string;
  tags: [string];
  summary: string;
  description: string;
  "x-permission": Access;
  security: Record<string, []>[];
  parameters: Parameter[];
  requestBody?: { required: true; content: Content };
  responses: Record<string, { description: string; content?: Content }>;
}

export interface OpenApiDocument {
  openapi: string;
  info: { title: string; version: string; description: string };
  servers: { url: string }[];
  paths: Record<string, Record<string, Operation>>;
  components: { schemas: Record<string, Schema>; securitySchemes: Record<string, object> };
}

type Described = Route & { description?: string; headers?: Parameter[] };

const WHO: Partial<Record<Access, string>> = {
  public: "Needs no sign-in.",
  agent: "Needs an agent token.",
  person: "Needs a sign-in or a personal token.",
  operator: "Only for the operator.",
  member: "For members of the tenant.",
};

const RUN_HEADER: Parameter = {
  name: "Countersign-Run",
  in: "header",
  required: false,
  schema: { type: "string", description: "Puts the call in this Run." },
};

/** Two routes take any JSON and hand it on, so their real schemas are those of what they hand it to. */
function spellOut(route: Route): Described[] {
  if (route.path === `${TENANT}/apply`) return [{ ...route, input: configurationSchema }];
  if (route.path !== "/api/v1/tools/{name}") return [route];
  return TOOLS.map(({ name, title, description, input, output }) => {
    const path = route.path.replace("{name}", name);
    return { ...route, path, summary: title, description, input, output, headers: [RUN_HEADER] };
  });
}

function parametersOf({ method, path, input, query, headers = [] }: Described): Parameter[] {
  const inUrl: z.ZodType | undefined = method === "POST" ? query : input;
  const { properties = {}, required = [] } = inUrl ? requestSchema(inUrl) : {};
  return [
    ...[...path.matchAll(/\{(\w+)\}/g)].map(
      ([, name = ""]): Parameter => ({ name, in: "path", required: true, schema: { type: "string" } }),
    ),
    ...Object.entries(properties).map(
      ([name, schema]): Parameter => ({
        name,
        in: "query",
        required: required.includes(name),
        schema: schema as Schema,
      }),
    ),
    ...headers,
  ];
}

function successOf({ output }: Route): Operation["responses"] {
  if (output === "nothing") return { 204: { description: "Done." } };
  if (output === "reply") return { 200: { description: "As the summary says." } };
  return { 200: { description: "Done.", content: { "application/json": { schema: answerSchema(output) } } } };
}

function securityOf(permission: Access): Operation["security"] {
  if (permission === "public") return [];
  return permission === "agent" ? [{ agent_token: [] }] : [{ personal_token: [] }, { browser: [] }];
}

function operationOf(route: Described): Operation {
  const { method, path, permission } = route;
  const isOfTenant = path.startsWith(`${TENANT}/`);
  const words = path.replace(TENANT, "").replace(/^\/(api(\/v1)?|\.well-known)/, "");
  const topic = words.split("/")[1] ?? "";
  const bodyType = /^\/api\/oauth\/(token|revoke)$/.test(path) ? "x-www-form-urlencoded" : "json";
  const body = method === "POST" &&
    !route.readsOwnBody && { [`application/${bodyType}`]: { schema: requestSchema(route.input) } };
  return {
    operationId: `${method}${isOfTenant ? "_tenant" : ""}${words.replaceAll("{", "by_")}`
      .toLowerCase()
      .replace(/\W+/g, "_")
      .replace(/_$/, ""),
    tags: [permission === "agent" ? "For agents" : isOfTenant ? `Tenant: ${topic.replaceAll("-", " ")}` : "Server"],
    summary: route.summary,
    description: [route.description, WHO[permission] ?? `Needs the permission ${permission}.`].join("\n\n").trim(),
    "x-permission": permission,
    security: securityOf(permission),
    parameters: parametersOf(route),
    ...(body && { requestBody: { required: true, content: body } }),
    responses: {
      ...successOf(route),
      default: {
        description: "A problem.",
        content: { "application/problem+json": { schema: answerSchema(problemSchema) } },
      },
    },
  };
}

/** Made from the schemas that the routes enforce, so it cannot drift from them. */
export function openApiDocument(routes: readonly Route[], publicUrl: string): OpenApiDocument {
  const paths: OpenApiDocument["paths"] = {};
  for (const route of routes.flatMap(spellOut)) {
    paths[route.path] = { ...paths[route.path], [route.method.toLowerCase()]: operationOf(route) };
  }
  return {
    openapi: "3.1.0",
    info: {
      title: "Countersign",
      version: VERSION,
      description: "The tools of agents, and all that the console does. Times are ISO 8601 in UTC, and cursors opaque.",
    },
    servers: [{ url: publicUrl }],
    paths,
    components: {
      schemas: namedSchemas(),
      securitySchemes: {
        agent_token: { type: "http", scheme: "bearer" },
        personal_token: { type: "http", scheme: "bearer" },
        browser: { type: "apiKey", in: "cookie", name: cookieName(publicUrl, "session") },
      },
    },
  };
}
