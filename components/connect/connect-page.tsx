"use client";

import { Lock } from "lucide-react";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { EmptyState } from "@/components/ui/empty-state";
import { Page } from "@/components/ui/page-header";
import { ImportAgain } from "./import-again";
import { Wizard } from "./wizard";

export function ConnectPage(): ReactNode {
  const { can } = useTenant();
  const app = useSearchParams().get("app");
  // A new App comes with a role.
  const needed = app ? (["config.apply"] as const) : (["config.apply", "members.manage"] as const);
  return (
    <Page className="max-w-3xl">
      {!needed.every(can) ? (
        <EmptyState icon={Lock} title="You may not connect Apps">
          That takes {needed.join(" and ")}. Ask an owner.
        </EmptyState>
      ) : app ? (
        <ImportAgain key={app} app={app} />
      ) : (
        <Wizard />
      )}
    </Page>
  );
}
