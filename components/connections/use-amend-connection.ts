import type { UseMutationResult } from "@tanstack/react-query";
import { useTenant } from "@/components/api/tenant";
import { applyDocument, useChange } from "@/components/forms/use-apply";

/** Applies changes over the Connection as it is at that moment, so that a page left open undoes nobody's work. */
export function useAmendConnection(name: string, done: string): UseMutationResult<unknown, Error, object> {
  const tenant = useTenant();
  return useChange(async (changes: object) => {
    const { connection } = await tenant.api("GET /connections/{name}", { name }).send();
    const { app, customer, disabled, settings } = connection;
    return applyDocument(tenant.api, { connections: [{ name, app, customer, disabled, ...settings, ...changes }] });
  }, done);
}
