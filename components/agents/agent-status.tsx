import Link from "next/link";
import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { HealthBadge } from "@/components/health/health";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { FormError, Notice } from "@/components/ui/notice";
import type { AgentView } from "@/lib/admin/views/agents";
import { useAmendAgent } from "./use-amend-agent";

export function AgentStatus({ agent }: { agent: AgentView }): ReactNode {
  return (
    <span className="inline-flex flex-wrap gap-1">
      <HealthBadge troubles={agent.troubles} />
      {agent.newer_contracts.length > 0 && <Badge tone="accent">Newer Contract</Badge>}
    </span>
  );
}

export function RedeployNotice({ agent }: { agent: AgentView }): ReactNode {
  const { base } = useTenant();
  const redeploy = useAmendAgent(agent.name, `Redeployed ${agent.name}.`);
  if (agent.newer_contracts.length === 0) return null;
  return (
    <>
      <Notice
        tone="accent"
        title="A newer Contract exists"
        action={
          <Button size="sm" busy={redeploy.isPending} onClick={() => redeploy.mutate({ keep_contracts: false })}>
            Redeploy
          </Button>
        }
      >
        The agent uses the older one until you redeploy it. Its Policies may then allow new operations. See what changed
        in
        {agent.newer_contracts.map((app) => (
          <Link key={app} href={`${base}/apps/${app}`} className="link ml-1">
            {app}
          </Link>
        ))}
        .
      </Notice>
      <FormError error={redeploy.error} />
    </>
  );
}
