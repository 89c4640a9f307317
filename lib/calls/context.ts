import type { CallerContext } from "@/lib/bindings/admit";
import type { Run } from "@/lib/bindings/run";
import type { Services } from "@/lib/services";
import type { Subject } from "./subject";

/** A request with an agent token. */
export interface AgentContext extends Services, CallerContext {
  /** As the request arrived. Without one, a read need not look for the caller's waiting writes. */
  readonly hasOpenPlans?: boolean;
}

/** An agent's call, admitted into a Run. */
export interface CallContext extends AgentContext {
  readonly run: Run;
  /** The Tool of the manifest that the call names. */
  readonly tool: string | null;
  /** How large the result may be. */
  readonly resultBytes: number;
  readonly subject: Subject;
}
