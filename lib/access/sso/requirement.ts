import type { TenantRow } from "@/lib/platform/database/rows";
import type { Platform } from "@/lib/platform/platform";
import { secondsAfter } from "@/lib/platform/time";

export type Requirement = Pick<Platform, "config"> & {
  readonly tenant: Pick<TenantRow, "slug" | "requireSingleSignOn">;
};
export type Holder = { readonly email: string; readonly lastSingleSignOnAt: Date | null };

export function signInUrl({ config, tenant }: Requirement): string {
  return `${config.publicUrl}/sign-in?tenant=${tenant.slug}`;
}

/**
 * A provider does not report who has left, so it must vouch for each member again from time to time. A sign-in raises
 * the tenant's version, so cached rows and the clock are enough to tell.
 */
export function areTokensPaused({ config, tenant }: Requirement, { lastSingleSignOnAt: last }: Holder): boolean {
  if (!tenant.requireSingleSignOn) return false;
  return last === null || secondsAfter(last, config.limits.single_sign_on_idle_seconds) <= new Date();
}

/** Null unless the member's tokens are paused. */
export function whyTokensPaused(context: Requirement, member: Holder): string | null {
  if (!areTokensPaused(context, member)) return null;
  const cause = `This tenant requires single sign-on, which ${member.email} has not used ${member.lastSingleSignOnAt ? "lately" : "yet"}`;
  return `${cause}, so their tokens are paused. They work again once that member signs in at ${signInUrl(context)}`;
}
