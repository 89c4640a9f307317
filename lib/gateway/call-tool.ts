import { namesOf } from "@/lib/bindings/caller";
import type { AgentContext, Subject } from "@/lib/calls/context";
import { adviseChoices, quote } from "@/lib/platform/choices";
import { asProblem } from "@/lib/platform/database/failures";
import { Problem } from "@/lib/platform/errors";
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

export type CallOptions = { runId?: string | undefined; resultBytes?: number };

/** Runs an agent's call and audits it, whether it is answered or refused. */
export async function audited<Result>(
  context: AgentContext,
  name: string,
  { runId, resultBytes = Number.POSITIVE_INFINITY }: CallOptions,
  work: (context: ToolContext) => Promise<Result>,
): Promise<Result> {
  const { callLog, tenant, caller, actor } = context;
  await callLog.ensureWritable();
  const subject: Subject = {};
  const started = performance.now();
  let outcome = "ok";
  try {
    return await work({ ...context, runId, resultBytes, subject });
  } catch (error) {
    outcome = asProblem(error).code;
    throw error;
  } finally {
    const data = { tool: name, ms: Math.round(performance.now() - started) };
    callLog.add(tenant.id, { type: "call", actor, ...namesOf(caller), ...subject, outcome, data });
  }
}

/** Where MCP and HTTP meet. A name may be spelt with dots: `data.mutate_batch`. */
export function callTool(context: AgentContext, name: string, args: Json, options: CallOptions): Promise<object> {
  const tool = TOOLS.find((each) => each.name === name.replaceAll(".", "_"));
  return audited(context, tool?.name ?? "unknown", options, async (call) => {
    if (tool) return tool.call(call, args);
    throw new Problem(
      "not_found",
      `There is no tool ${quote(name)}. ${adviseChoices(
        name,
        TOOLS.map((each) => each.name),
      )}`,
    );
  });
}
