import { authorize } from "@/lib/calls/authorize";
import type { CallContext } from "@/lib/calls/context";
import { type BoundOperation, operationOf, resolveResource } from "@/lib/calls/resolve";
import { dropHidden } from "@/lib/contract/hidden";
import { findOwnPlan, reportPlan } from "@/lib/plans/views/report";
import type { PlanView } from "@/lib/plans/views/schemas";
import { Problem } from "@/lib/platform/errors";
import { type Json, parseJson, stringifyJson } from "@/lib/platform/json";
import { inRun, type ToolContext } from "./tool";

/** Keeps a read's result for as long as its Run lives, and gives its handle. */
export async function keepResult(
  { db, run }: CallContext,
  { binding, operation }: BoundOperation,
  result: Json,
): Promise<string> {
  const data = { runId: run.id, binding: binding.name, operation: operation.name, result: stringifyJson(result) };
  return (await db.handle.create({ data, select: { id: true } })).id;
}

async function planOf(context: ToolContext, id: string): Promise<PlanView> {
  if ((await context.db.plan.count({ where: { ...context.caller.ids, id } })) === 0) {
    throw new Problem("not_found", "There is no such handle for this token. Check its id.");
  }
  return reportPlan(context, await findOwnPlan(context, id), { bytes: context.resultBytes });
}

export async function readHandle(toolContext: ToolContext, id: string): Promise<{ result: Json } | { plan: PlanView }> {
  const handle = await toolContext.db.handle.findFirst({ where: { id, run: toolContext.caller.ids } });
  if (!handle) return { plan: await planOf(toolContext, id) };
  if (handle.result === null)
    throw new Problem("not_found", "The result of this read has been erased. Make the call again.");
  // A kept result is given only to a caller who could still make the call.
  const context = await inRun({ ...toolContext, runId: handle.runId });
  const [resourceKey, key = ""] = handle.operation.split(".");
  const { binding, resource } = resolveResource(context, `${handle.binding}.${resourceKey}`);
  authorize(context.caller, binding, resource, operationOf(resource, key), context.subject);
  return { result: dropHidden(resource.dropped, parseJson(handle.result)) };
}
