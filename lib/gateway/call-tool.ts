import { enterRun, ownRun } from "@/lib/bindings/admit";
import { namesOf } from "@/lib/bindings/caller";
import type { AgentContext } from "@/lib/calls/context";
import { byteSize } from "@/lib/calls/page-size";
import { asFullName, eventPartsOf, type Subject } from "@/lib/calls/subject";
import { adviseChoices, quote } from "@/lib/platform/choices";
import { asProblem } from "@/lib/platform/database/failures";
import { Problem } from "@/lib/platform/errors";
import { extend } from "@/lib/platform/extend";
import { isObject, type Json } from "@/lib/platform/json";
import { planCancel, planList, planStatus } from "./plan-tools";
import {
  appNavigationRead,
  dataAggregate,
  dataCatalog,
  dataDescribe,
  dataDetail,
  dataPreview,
  dataQuery,
} from "./read-tools";
import type { Tool, ToolContext } from "./tool";
import { dataAction, dataMutate, dataMutateBatch, dataVerify } from "./write-tools";

/** The same for every agent, whatever its Apps. */
export const TOOLS: readonly Tool[] = [
  dataCatalog,
  dataDescribe,
  dataQuery,
  dataAggregate,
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

/** The Run on whose page a call belongs that was refused before it entered one. There may be none. */
async function runOfRefused(context: AgentContext, named: string | undefined): Promise<string | undefined> {
  const run = await (named === undefined ? enterRun(context, named) : ownRun(context, named)).catch(() => null);
  return run?.id;
}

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
    let failure: Problem | null = null;
    try {
      return await work(extend(context, { runId, resultBytes, subject }));
    } catch (error) {
      failure = asProblem(error);
      if (!failure.cause) subject.runId ??= await runOfRefused(context, runId);
      throw error;
    } finally {
      const ms = performance.now() - started;
      const outcome = failure?.code ?? "ok";
      const parts = eventPartsOf(subject, failure);
      const data = { tool: name, ms: Math.round(ms), ...parts.data };
      callLog.add({
        tenantId: tenant.id,
        requestId: actor.requestId,
        ...namesOf(caller),
        ...parts.columns,
        outcome,
        data,
      });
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
  return audited(context, tool?.name ?? "unknown", options, async (call) => {
    if (!tool)
      throw new Problem("not_found", `There is no tool ${quote(name)}. ${adviseChoices(name, [...BY_NAME.keys()])}`);
    call.subject.resource = asFullName(isObject(args) && args.resource);
    const result = await tool.call(call, args);
    // A Plan has been stored by now, so its agent must learn of it whatever its size.
    if (!Number.isFinite(call.resultBytes) || "plan" in result || byteSize(result) <= call.resultBytes) return result;
    const cure = tool.smaller ?? "Tell the user that an operator must raise mcp_result_bytes.";
    throw new Problem("too_large", `The result is over the limit of ${call.resultBytes} bytes. ${cure}`);
  });
}
