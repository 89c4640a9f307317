import { namesOf } from "@/lib/bindings/caller";
import type { AgentContext, Subject } from "@/lib/calls/context";
import { adviseChoices, quote } from "@/lib/platform/choices";
import { asProblem } from "@/lib/platform/database/failures";
import { Problem } from "@/lib/platform/errors";
import { extend } from "@/lib/platform/extend";
import type { Json } from "@/lib/platform/json";
import { planCancel, planList, planStatus } from "./plan-tools";
import { appNavigationRead, dataCatalog, dataDescribe, dataDetail, dataPreview, dataQuery } from "./read-tools";
import type { Tool, ToolContext } from "./tool";
import { dataAction, dataMutate, dataMutateBatch, dataVerify } from "./write-tools";

/** The same for every agent, whatever its Apps. */
export const TOOLS: readonly Tool[] = [
  dataCatalog,
  dataDescribe,
  dataQuery,
  dataDetail,
  dataPreview,
  dataVerify,
  dataMutate,
  dataAction,
  dataMutateBatch,
  planStatus,
  planList,
  planCancel,
  appNavigationRead,
];

const BY_NAME = new Map(TOOLS.map((tool) => [tool.name, tool]));

export type CallOptions = {
  runId?: string | undefined;
  resultBytes?: number;
  /** The agent's own span, where the message names one apart from its HTTP request. */
  traceparent?: string | undefined;
};

/** Runs an agent's call, and audits, counts and traces it, whether it is answered or refused. */
export function audited<Result>(
  context: AgentContext,
  name: string,
  { runId, resultBytes = Number.POSITIVE_INFINITY, traceparent }: CallOptions,
  work: (context: ToolContext) => Promise<Result>,
): Promise<Result> {
  const { callLog, metrics, tracing, tenant, caller, actor } = context;
  return tracing.span(`call ${name}`, { parent: traceparent }, async (span) => {
    await callLog.ensureWritable();
    const subject: Subject = {};
    const started = performance.now();
    let outcome = "ok";
    try {
      return await work(extend(context, { runId, resultBytes, subject }));
    } catch (error) {
      outcome = asProblem(error).code;
      throw error;
    } finally {
      const ms = performance.now() - started;
      const data = { tool: name, ms: Math.round(ms) };
      callLog.add(tenant.id, { type: "call", actor, ...namesOf(caller), ...subject, outcome, data });
      metrics.calls.observe({ tool: name, outcome }, ms / 1000);
      span.set({
        "countersign.request_id": actor.requestId,
        "countersign.tenant": tenant.slug,
        "countersign.agent": caller.agent.name,
        "countersign.run_id": subject.runId,
        "countersign.plan_id": subject.planId,
        "countersign.operation": subject.operation,
      });
    }
  });
}

/** Where MCP and HTTP meet. A name may be spelt with dots: `data.mutate_batch`. */
export function callTool(context: AgentContext, name: string, args: Json, options: CallOptions): Promise<object> {
  const tool = BY_NAME.get(name.replaceAll(".", "_"));
  return audited(context, tool?.name ?? "unknown", options, (call) => {
    if (tool) return tool.call(call, args);
    throw new Problem("not_found", `There is no tool ${quote(name)}. ${adviseChoices(name, [...BY_NAME.keys()])}`);
  });
}
