import type { UseMutationResult } from "@tanstack/react-query";
import { useTenant } from "@/components/api/tenant";
import { applyDocument, useApplying } from "@/components/forms/use-apply";

/** Applies changes over the agent as it is at that moment. It stays on its Contract revisions. */
export function useAmendAgent(name: string, done: string): UseMutationResult<unknown, Error, object> {
  const tenant = useTenant();
  return useApplying(async (changes: object) => {
    const { manifest, disabled, version } = (await tenant.api("GET /agents/{agent}", { agent: name }).send()).agent;
    return applyDocument(tenant.api, {
      agents: [{ name, ...manifest, disabled, keep_contracts: true, ...changes, version }],
    });
  }, done);
}
