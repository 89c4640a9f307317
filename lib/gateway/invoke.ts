import { z } from "zod";
import type { Binding } from "@/lib/bindings/run";
import { authorize } from "@/lib/calls/authorize";
import type { CallContext } from "@/lib/calls/context";
import { previewAction } from "@/lib/calls/preview-action";
import { queryRecords } from "@/lib/calls/query-records";
import { readRecord } from "@/lib/calls/read-record";
import { type BoundOperation, operationOf, resolveOperation, resolveResource } from "@/lib/calls/resolve";
import { dropHidden } from "@/lib/contract/hidden";
import { filterKeys } from "@/lib/contract/values";
import { findOwnPlan, reportPlan } from "@/lib/plans/report";
import { planViewSchema } from "@/lib/plans/view-schemas";
import { Problem } from "@/lib/platform/errors";
import { isObject, type Json, type JsonObject, parseJson, stringifyJson } from "@/lib/platform/json";
import { jsonObjectSchema, jsonSchema, text } from "@/lib/platform/schemas";
import { dataDetail, dataPreview, dataQuery } from "./read-tools";
import { inRun, type ToolContext } from "./tool";
import { dataAction, dataMutate, proposeAndReport, single } from "./write-tools";

export const invocationSchema = z.strictObject({
  resource: z.string().describe("A CRN of the Run."),
  operation: z
    .string()
    .regex(/^[^.]+\.[^.]+$/, 'Must be a full name such as "note.update", with no App or binding before it.'),
  arguments: jsonObjectSchema.optional().describe("Flat: the id, the parent's parameters and the input's fields."),
  tool: text(100).nullish().describe("The Tool of the manifest that makes this call."),
  dedupe_key: z.string().nullish(),
  timeout_ms: z.int().min(0).nullish().describe("How long to wait for a Plan to end. It cancels nothing."),
  durable: z.boolean().nullish().describe("Whether to give a handle, by which another process can take the call up."),
});

export const outcomeSchema = z.object({
  result: jsonSchema.optional(),
  plan: planViewSchema.optional(),
  handle: z.string().optional(),
});
type Outcome = z.input<typeof outcomeSchema>;

function bindingFor({ run, tool }: CallContext, crn: string): Binding {
  const bindings = [...run.bindings.values()].filter((binding) => binding.crn === crn);
  // Two bindings may lead to one Connection. A Tool means the one that it needs.
  const needs = run.manifest.tools.find(({ name }) => name === tool)?.needs ?? [];
  const binding = bindings.find(({ name }) => needs.some((need) => need.binding === name)) ?? bindings[0];
  if (binding) return binding;
  throw new Problem("not_found", 'This CRN is not one of the Run\'s. Use one of its "resources".');
}

/** Sorts flat arguments into those of the tool that is the other spelling of this call. */
function unflatten({ name, operation }: BoundOperation, flat: JsonObject): JsonObject {
  const isParent = (key: string): boolean => operation.parentParams.includes(key);
  const isId = (key: string): boolean => key === "id" && operation.takesId;
  const address = { resource: name, parent: filterKeys(flat, isParent), ...filterKeys(flat, isId) };
  const rest = filterKeys(flat, (key) => !isParent(key) && !isId(key));
  if (operation.kind === "list" || operation.kind === "detail") return { ...rest, ...address };
  const input = isObject(rest.input) ? { ...filterKeys(rest, (key) => key !== "input"), ...rest.input } : rest;
  return { ...address, input, [operation.kind === "action" ? "action" : "operation"]: operation.key };
}

async function read(context: CallContext, { operation }: BoundOperation, args: JsonObject): Promise<Json> {
  if (operation.kind === "list") return queryRecords(context, dataQuery.parse(context, args));
  if (operation.kind === "detail") return readRecord(context, dataDetail.parse(context, args));
  return previewAction(context, dataPreview.parse(context, args));
}

export async function invoke(toolContext: ToolContext, call: z.output<typeof invocationSchema>): Promise<Outcome> {
  const context = await inRun(toolContext, call.tool);
  const binding = bindingFor(context, call.resource);
  const [resourceKey, key = ""] = call.operation.split(".");
  const bound = resolveOperation(context, `${binding.name}.${resourceKey}`, key);
  const args = unflatten(bound, call.arguments ?? {});

  const outcome: Outcome = {};
  if (bound.operation.effect === "read-only") outcome.result = await read(context, bound, args);
  else {
    const item = (bound.operation.kind === "action" ? dataAction : dataMutate).parse(context, args);
    outcome.plan = await proposeAndReport(
      context,
      single({ ...item, dedupe_key: call.dedupe_key ?? undefined }),
      call.timeout_ms ?? 0,
    );
  }
  if (!call.durable) return outcome;
  const kept = outcome.plan ? { planId: outcome.plan.id } : { result: stringifyJson(outcome.result ?? null) };
  const handle = await context.db.handle.create({
    data: { ...kept, runId: context.run.id, binding: binding.name, operation: call.operation },
  });
  return { ...outcome, handle: handle.id };
}

export async function readHandle(toolContext: ToolContext, id: string): Promise<Outcome> {
  const handle = await toolContext.db.handle.findFirst({ where: { id, run: toolContext.caller.ids } });
  if (!handle) throw new Problem("not_found", "There is no such handle for this token. Check its id.");
  if (handle.planId !== null) {
    toolContext.subject.planId = handle.planId;
    return {
      plan: await reportPlan(toolContext, await findOwnPlan(toolContext, handle.planId), {
        bytes: toolContext.resultBytes,
      }),
    };
  }
  // A kept result is given only to a caller who could still make the call.
  const context = await inRun({ ...toolContext, runId: handle.runId });
  const [resourceKey, key = ""] = handle.operation.split(".");
  const { binding, resource } = resolveResource(context, `${handle.binding}.${resourceKey}`);
  authorize(context.caller, binding, resource, operationOf(resource, key));
  return { result: dropHidden(resource.dropped, parseJson(handle.result ?? "null")) };
}
