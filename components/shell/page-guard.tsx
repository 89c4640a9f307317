import { Lock } from "lucide-react";
import { usePathname, useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { EmptyState } from "@/components/ui/empty-state";
import { Page, PageHeader } from "@/components/ui/page-header";
import { lackingToOpen } from "./navigation";

/** Shows no page, and so none of its buttons, to a member whose requests from it would be refused. */
export function PageGuard({ children }: { children: ReactNode }): ReactNode {
  const { base, can } = useTenant();
  const lacking = lackingToOpen(`${usePathname().slice(base.length)}?${useSearchParams()}`, can);
  if (!lacking) return children;
  return (
    <Page>
      <PageHeader title="You may not open this page" />
      <EmptyState icon={Lock} title={`It needs ${lacking}`}>
        Ask an owner for a role that allows it.
      </EmptyState>
    </Page>
  );
}
