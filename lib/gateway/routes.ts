import { z } from "zod";
import { admitRun, ownRun } from "@/lib/bindings/admit";
import type { Run } from "@/lib/bindings/run";
import { signatureSchema } from "@/lib/calls/signature";
import type { HttpRequest } from "@/lib/http/message";
import { refuseForeignOrigin } from "@/lib/http/origin";
import { noInput, route } from "@/lib/http/route";
import { jsonObjectSchema, jsonSchema, timeSchema } from "@/lib/platform/schemas";
import { audited, callTool } from "./call-tool";
import { readHandle } from "./handles";
import { describeOperation, invocationSchema, invoke, outcomeSchema } from "./invoke";
import { serveMcp } from "./mcp";

const runSchema = z.object({
  id: z.string(),
  resources: z.record(z.string(), z.string()).describe("For each binding, the CRN accepted at admission."),
  status: z.enum(["active", "ended"]),
  expires_at: timeSchema,
});

function runView({ id, bindings, ended, expiresAt }: Run): z.input<typeof runSchema> {
  const resources = Object.fromEntries([...bindings.values()].map(({ name, crn }) => [name, crn]));
  return {
    id,
    resources,
    status: ended || expiresAt <= new Date() ? "ended" : "active",
    expires_at: expiresAt.toISOString(),
  };
}

function namedRun({ headers }: HttpRequest): string | undefined {
  return headers["countersign-run"]?.toString();
}

export const agentRoutes = [
  route({
    method: "POST",
    path: "/api/v1/tools/{name}",
    summary: "Call a tool, with its arguments as the body",
    permission: "agent",
    input: jsonSchema,
    output: jsonObjectSchema as z.ZodType<object, object>,
    handle: (context, args, { params, request }) => callTool(context, params.name, args, { runId: namedRun(request) }),
  }),
  route({
    method: "POST",
    path: "/api/mcp",
    summary: "The same tools over MCP (Streamable HTTP)",
    permission: "agent",
    input: jsonSchema,
    output: "reply",
    handle(context, message, { request }) {
      refuseForeignOrigin(request, context.config.publicUrl);
      return serveMcp({ context, runId: namedRun(request) }, request, message);
    },
  }),
  route({
    method: "POST",
    path: "/api/v1/runs",
    summary: "Admit a Run",
    permission: "agent",
    input: noInput,
    output: runSchema,
    handle: async (context) => runView(await admitRun(context)),
  }),
  route({
    method: "GET",
    path: "/api/v1/runs/{id}",
    summary: "Read one of the caller's Runs",
    permission: "agent",
    input: noInput,
    output: runSchema,
    handle: async (context, _, { params }) => runView(await ownRun(context, params.id)),
  }),
  route({
    method: "POST",
    path: "/api/v1/runs/{id}/invoke",
    summary: "Call an operation in a Run",
    permission: "agent",
    input: invocationSchema,
    output: outcomeSchema,
    handle: (context, call, { params }) =>
      audited(context, "invoke", { runId: params.id }, (each) => invoke(each, call)),
  }),
  route({
    method: "GET",
    path: "/api/v1/runs/{id}/bindings/{binding}/operations/{operation}",
    summary: "Describe an operation as invoke takes it, from the Run's pinned catalog",
    permission: "agent",
    input: noInput,
    output: signatureSchema,
    handle: (context, _, { params }) =>
      audited(context, "describe", { runId: params.id }, (each) =>
        describeOperation(each, params.binding, params.operation),
      ),
  }),
  route({
    method: "GET",
    path: "/api/v1/handles/{id}",
    summary: "Take up a durable invoke",
    permission: "agent",
    input: noInput,
    output: outcomeSchema,
    handle: (context, _, { params }) => audited(context, "handle", {}, (each) => readHandle(each, params.id)),
  }),
] as const;
