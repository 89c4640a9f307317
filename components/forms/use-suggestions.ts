import { keepPreviousData } from "@tanstack/react-query";
import type { Readable } from "@/components/api/routes";
import { useTenant } from "@/components/api/tenant";
import { useApi } from "@/components/api/use-api";
import type { Permission } from "@/lib/access/permissions";
import type { AppOutline } from "@/lib/admin/views/app-outlines";
import type { ConnectionView } from "@/lib/admin/views/connections";
import type { Suggestion } from "./suggest-input";

/** The first matches of a list. None for a member who may not read it: they type the name. */
export function useMatches<Answer>(list: Readable<Answer>, permission: Permission): Answer | undefined {
  return useApi(list, { enabled: useTenant().can(permission), placeholderData: keepPreviousData }).data;
}

export function useCustomerSuggestions(search: string): Suggestion[] {
  const { api, customers: own } = useTenant();
  const found = useMatches(api("GET /customers", { search }), "config.apply")?.customers ?? [];
  return own.length > 0 ? own.map((value) => ({ value })) : found.map(({ key, name }) => ({ value: key, label: name }));
}

export function useMemberSuggestions(search: string): Suggestion[] {
  const found = useMatches(useTenant().api("GET /members", { search }), "members.manage")?.members ?? [];
  return found.map(({ email }) => ({ value: email }));
}

export function useConnectionMatches(search: string, app?: string): ConnectionView[] {
  return useMatches(useTenant().api("GET /connections", { search, app }), "config.apply")?.connections ?? [];
}

/** Undefined until they have loaded. */
export function useAppOutlines(): AppOutline[] | undefined {
  const { api, can } = useTenant();
  return useApi(api("GET /app-outlines"), { enabled: can("config.apply") }).data?.apps;
}

/** "*", then for each family of dotted names its pattern and its members: note.*, note.list, note.update. */
export function patternSuggestions(names: readonly string[]): Suggestion[] {
  const patterns = names.flatMap((name) => [name.replace(/[^.]+$/, "*"), name]);
  return [...new Set(["*", ...patterns])].map((value) => ({ value }));
}
