import { useTenant } from "@/components/api/tenant";
import { useApi } from "@/components/api/use-api";
import { useAppOutlines } from "@/components/forms/use-suggestions";
import type { BindingDraft } from "./manifest-draft";

/** The names of the operations of the App behind a binding. */
export function useOperations(binding: BindingDraft | undefined): readonly string[] {
  const name = binding && !binding.scope ? binding.connection : "";
  const fixed = useApi(useTenant().api("GET /connections/{name}", { name }), { enabled: name !== "" }).data?.connection;
  return useAppOutlines()?.find(({ key }) => key === (fixed?.app ?? binding?.app))?.operations ?? [];
}
