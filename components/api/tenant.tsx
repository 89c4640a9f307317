"use client";

import { createContext, type ReactNode, use, useMemo } from "react";
import { holds, type Permission } from "@/lib/access/permissions";
import type { Me, Membership } from "./me";
import { type TenantApi, tenantApi } from "./routes";

export type Tenant = Membership & {
  /** Where its pages are: `/t/acme`. */
  base: string;
  api: TenantApi;
  me: Me;
  /** Only for choosing what to show: the server checks each request. */
  can: (permission: Permission) => boolean;
};

const TenantContext = createContext<Tenant | null>(null);

type Props = { me: Me; membership: Membership; children: ReactNode };

export function TenantProvider({ me, membership, children }: Props): ReactNode {
  const tenant = useMemo<Tenant>(
    () => ({
      ...membership,
      base: `/t/${membership.slug}`,
      api: tenantApi(membership.slug),
      me,
      can: (permission) => holds(membership, permission),
    }),
    [me, membership],
  );
  return <TenantContext value={tenant}>{children}</TenantContext>;
}

export function useTenant(): Tenant {
  const tenant = use(TenantContext);
  if (!tenant) throw new Error("useTenant() works only in pages under /t/[slug].");
  return tenant;
}
