import Link from "next/link";
import type { ComponentProps, ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { ButtonLink } from "@/components/ui/button";
import { lackingToOpen } from "./navigation";

// `to` is one of the tenant's pages, under its base path.

/** Plain text for a member who may not open the page. */
export function PageLink({
  to,
  className,
  children,
}: {
  to: string;
  className: string;
  children: ReactNode;
}): ReactNode {
  const { base, can } = useTenant();
  if (lackingToOpen(to, can)) return <span className="wrap-anywhere font-medium">{children}</span>;
  return (
    <Link href={base + to} prefetch={false} className={className}>
      {children}
    </Link>
  );
}

/** Nothing for a member who may not open the page. */
export function PageButton({
  to,
  ...props
}: Omit<ComponentProps<typeof ButtonLink>, "href"> & { to: string }): ReactNode {
  const { base, can } = useTenant();
  return lackingToOpen(to, can) ? null : <ButtonLink href={base + to} {...props} />;
}
