import type { UseMutationResult } from "@tanstack/react-query";
import { api } from "@/components/api/client";
import { useTenant } from "@/components/api/tenant";
import { applyDocument, useChange } from "@/components/forms/use-apply";
import type { ConnectionDetail } from "@/lib/admin/views/connections";

/** Applies changes over the Connection as it is at that moment, so that a page left open undoes nobody's work. */
export function useAmendConnection(name: string, done: string): UseMutationResult<unknown, Error, object> {
  const tenant = useTenant();
  return useChange(async (changes: object) => {
    const { connection } = await api<{ connection: ConnectionDetail }>("GET", `${tenant.api}/connections/${name}`);
    const { app, customer, disabled, settings } = connection;
    return applyDocument(tenant.api, { connections: [{ name, app, customer, disabled, ...settings, ...changes }] });
  }, done);
}
