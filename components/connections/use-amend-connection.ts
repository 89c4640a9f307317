import type { UseMutationResult } from "@tanstack/react-query";
import { useTenant } from "@/components/api/tenant";
import { applyDocument, useApplying } from "@/components/forms/use-apply";
import type { ConnectionDetail } from "@/lib/admin/views/connections";

/** The entry that leaves a Connection as it is. */
export function entryOf({ name, app, customer, disabled, settings }: ConnectionDetail): object {
  return { name, app, customer, disabled, ...settings };
}

/** Applies changes over the Connection as it is at that moment, so that a page left open undoes nobody's work. */
export function useAmendConnection(name: string, done: string): UseMutationResult<unknown, Error, object> {
  const tenant = useTenant();
  return useApplying(async (changes: object) => {
    const { connection } = await tenant.api("GET /connections/{name}", { name }).send();
    return applyDocument(tenant.api, {
      connections: [{ ...entryOf(connection), ...changes, version: connection.version }],
    });
  }, done);
}
