import type { CallerContext } from "@/lib/bindings/admit";
import type { Run } from "@/lib/bindings/run";
import type { Services } from "@/lib/services";

/** A request with an agent token. */
export interface AgentContext extends Services, CallerContext {}

/** What a call turned out to be about, filled in as it is resolved, for its audit event. */
export type Subject = { runId?: string; planId?: string; connection?: string; operation?: string; recordId?: string };

/** An agent's call, admitted into a Run. */
export interface CallContext extends AgentContext {
  readonly run: Run;
  /** The Tool of the manifest that the call names. */
  readonly tool: string | null;
  /** How large the result may be. */
  readonly resultBytes: number;
  readonly subject: Subject;
}
