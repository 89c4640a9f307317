import { useTenant } from "@/components/api/tenant";
import { useApi } from "@/components/api/use-api";
import { useAppOutlines } from "@/components/forms/use-suggestions";
import type { ConnectionDetail } from "@/lib/admin/views/connections";
import type { BindingDraft } from "./manifest-draft";

/** The names of the operations of the App behind a binding. */
export function useOperations(binding: BindingDraft | undefined): readonly string[] {
  const name = binding && !binding.scope ? binding.connection : "";
  const path = `${useTenant().api}/connections/${encodeURIComponent(name)}`;
  const fixed = useApi<{ connection: ConnectionDetail }>(path, { enabled: name !== "" }).data?.connection;
  return useAppOutlines()?.find(({ key }) => key === (fixed?.app ?? binding?.app))?.operations ?? [];
}
