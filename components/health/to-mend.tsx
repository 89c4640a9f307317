import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { useApi } from "@/components/api/use-api";
import { AgentLinks } from "@/components/listing/cells";
import { Card, CardHeader } from "@/components/ui/card";
import { plural } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import { QueryState } from "@/components/ui/query-state";
import { VisibleText } from "@/components/ui/visible-text";
import type { TenantHealth } from "@/lib/admin/health/tenant-health";
import { CureButton, TroubleBadge } from "./health";

const SOME_TOKENS = "Only the newest tokens were checked. Each agent's page shows all of its own.";

function TroubleList({ troubles, total, all_tokens_checked }: TenantHealth): ReactNode {
  const limits = [
    troubles.length < total && `These are the first ${troubles.length}.`,
    !all_tokens_checked && SOME_TOKENS,
  ];
  const note = limits.filter(Boolean).join(" ");
  if (total === 0) {
    return (
      <Notice tone="success" title="Nothing is known to need mending">
        {note}
      </Notice>
    );
  }
  return (
    <Card>
      <CardHeader title={`${plural(total, "thing")} to mend`} description={note} />
      <ul aria-label="To mend" className="max-h-[28rem] divide-y overflow-y-auto">
        {troubles.map((trouble) => (
          <li key={trouble.detail} className="flex flex-wrap items-start gap-x-3 gap-y-1.5 px-4 py-2.5">
            <span className="flex w-full sm:w-36">
              <TroubleBadge troubles={[trouble]} />
            </span>
            <div className="wrap-anywhere min-w-0 flex-1 basis-64">
              <VisibleText text={trouble.detail} />
              {trouble.agents.length > 0 && (
                <p className="text-muted text-xs">
                  Affects <AgentLinks names={trouble.agents} />
                </p>
              )}
            </div>
            <CureButton trouble={trouble} />
          </li>
        ))}
      </ul>
    </Card>
  );
}

export function ToMend(): ReactNode {
  const query = useApi(useTenant().api("GET /overview/health"));
  return <QueryState query={query}>{(health) => <TroubleList {...health} />}</QueryState>;
}
