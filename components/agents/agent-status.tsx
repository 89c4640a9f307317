import Link from "next/link";
import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { DeployDialog } from "@/components/catalog/deploy-dialog";
import { HealthBadge } from "@/components/health/health";
import { useDialogs } from "@/components/listing/use-dialogs";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import type { AgentView } from "@/lib/admin/views/agents";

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
  const [dialog, open] = useDialogs();
  const redeploy = (app: string): void =>
    open((onClose) => <DeployDialog app={app} agent={agent.name} onClose={onClose} />);
  return (
    <>
      {agent.newer_contracts.map((app) => (
        <Notice
          key={app}
          tone="accent"
          title="A newer Contract exists"
          action={
            <Button size="sm" onClick={() => redeploy(app)}>
              Redeploy
            </Button>
          }
        >
          The agent stays on an earlier revision of{" "}
          <Link href={`${base}/apps/${app}`} className="link">
            {app}
          </Link>{" "}
          until you redeploy it. You see the impact first.
        </Notice>
      ))}
      {dialog}
    </>
  );
}
