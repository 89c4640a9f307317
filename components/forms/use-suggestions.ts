import { keepPreviousData } from "@tanstack/react-query";
import { withQuery } from "@/components/api/client";
import { useTenant } from "@/components/api/tenant";
import { useApi } from "@/components/api/use-api";
import type { Permission } from "@/lib/access/permissions";
import type { AppOutline } from "@/lib/admin/views/app-outlines";
import type { ConnectionView } from "@/lib/admin/views/connections";
import type { CustomerView } from "@/lib/admin/views/customers";
import type { MemberView } from "@/lib/admin/views/members";
import type { Suggestion } from "./suggest-input";

/** The first matches of a list. None for a member who may not read it: they type the name. */
export function useMatches<Item>(
  list: string,
  permission: Permission,
  query: Record<string, string | undefined>,
): Item[] {
  const { api, can } = useTenant();
  const options = { enabled: can(permission), placeholderData: keepPreviousData };
  return useApi<Record<string, Item[]>>(withQuery(`${api}/${list}`, query), options).data?.[list] ?? [];
}

export function useCustomerSuggestions(search: string): Suggestion[] {
  const { customers: own } = useTenant();
  const found = useMatches<CustomerView>("customers", "config.apply", { search });
  return own.length > 0 ? own.map((value) => ({ value })) : found.map(({ key, name }) => ({ value: key, label: name }));
}

export function useMemberSuggestions(search: string): Suggestion[] {
  return useMatches<MemberView>("members", "members.manage", { search }).map(({ email }) => ({ value: email }));
}

export function useConnectionMatches(search: string, app?: string): ConnectionView[] {
  return useMatches<ConnectionView>("connections", "config.apply", { search, app });
}

/** Undefined until they have loaded. */
export function useAppOutlines(): AppOutline[] | undefined {
  const { api, can } = useTenant();
  return useApi<{ apps: AppOutline[] }>(`${api}/app-outlines`, { enabled: can("config.apply") }).data?.apps;
}

/** "*", then for each family of dotted names its pattern and its members: note.*, note.list, note.update. */
export function patternSuggestions(names: readonly string[]): Suggestion[] {
  const patterns = names.flatMap((name) => [name.replace(/[^.]+$/, "*"), name]);
  return [...new Set(["*", ...patterns])].map((value) => ({ value }));
}
