import { ByteBudget } from "./byte-budget";
import type { Limits } from "./limits";
import { Rate } from "./rate";

/** The limits that need a memory of what came before. Each instance counts for itself. */
export interface Allowances {
  /** For each token. */
  readonly requests: Rate;
  readonly proposals: Rate;
  /** For all tenants together: the requests in Slack's name that fail their check, and whose sender is told so. */
  readonly slackRefusals: Rate;
  /** The large bodies that each tenant has on their way in, or being worked on. */
  readonly uploads: ByteBudget;
}

export function allowancesFor(limits: Limits): Allowances {
  return {
    requests: new Rate("requests", limits.requests_per_second),
    proposals: new Rate("proposals", limits.proposals_per_second, limits.proposal_burst),
    slackRefusals: new Rate("refused requests", 1, 20),
    uploads: new ByteBudget(Math.max(limits.tenant_upload_bytes, limits.document_bytes, limits.request_bytes)),
  };
}
