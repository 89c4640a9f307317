import { z } from "zod";

export const troubleSchema = z.object({
  code: z.enum([
    "disabled",
    "connection_disabled",
    "app_disabled",
    "connection_removed",
    "app_removed",
    "needs_authorization",
    "no_credential",
    "credential_refused",
    "unreadable_secret",
    "bad_settings",
    "tools_paused",
    "awaits_tools",
    "unassigned",
    "wrong_customer",
    "wrong_app",
    "missing_value",
    "no_access",
    "not_admitted",
    "awaits_sign_in",
    "expired",
    "lapsed_rule",
    "idle_name",
  ]),
  detail: z.string().describe("What is wrong, and who must do what."),
  page: z.string().describe("The console's page that holds the cure, below /t/{slug}."),
});
/** Something that is known to keep calls from working. A thing with none is healthy. */
export type Trouble = z.output<typeof troubleSchema>;

export const troublesSchema = z.array(troubleSchema).describe("Empty where nothing is known to be wrong.");

/** Someone chose this, so it is no fault in itself. */
export function isPause({ code }: Trouble): boolean {
  return code === "disabled" || code === "connection_disabled" || code === "app_disabled";
}

/** The gateway would still send the call, and the App is not expected to take it. */
export function isAppsToRefuse({ code }: Trouble): boolean {
  return code === "no_credential" || code === "credential_refused";
}

export function distinct(troubles: readonly Trouble[]): Trouble[] {
  return [...new Map(troubles.map((trouble) => [trouble.detail, trouble])).values()];
}

export function searchPage(page: "members" | "customers" | "policies", search: string): string {
  return `/${page}?${new URLSearchParams({ search })}`;
}

export function assignmentPage({ scope, owner }: { scope: string; owner?: string | undefined }): string {
  return `/bindings?${new URLSearchParams({ scope, ...(owner && { search: owner }) })}`;
}
