import Link from "next/link";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { DisableDialog } from "@/components/forms/disable-dialog";
import { RemoveDialog } from "@/components/forms/remove-dialog";
import { ActionsMenu } from "@/components/listing/cells";
import type { OpenDialog } from "@/components/listing/use-dialogs";
import { AgentTokenDialog } from "@/components/tokens/agent-token-dialog";
import { Button } from "@/components/ui/button";
import { MenuItem, MenuSeparator } from "@/components/ui/dropdown-menu";
import type { AgentView } from "@/lib/admin/views/agents";
import { EditAgentDialog } from "./agent-dialogs";
import { StopDialog } from "./stop-dialog";
import { useAmendAgent } from "./use-amend-agent";

export function AgentActions({ agent, open }: { agent: AgentView; open: OpenDialog }): ReactNode {
  const { base, can } = useTenant();
  const router = useRouter();
  const { name, manifest } = agent;
  const pages = { Plans: "plans", ...(can("audit.read") && { Runs: "runs", "Audit log": "audit" }) };
  const removal = (onClose: () => void): ReactNode => (
    <RemoveDialog
      section="agents"
      name={name}
      entry={agent}
      onClose={onClose}
      onRemoved={() => router.replace(`${base}/agents`)}
    >
      All its tokens are revoked, and nothing more of its Plans is sent. To stop it for a while, disable it instead.
    </RemoveDialog>
  );
  return (
    <>
      {manifest && (
        <Button variant="danger" onClick={() => open((onClose) => <StopDialog name={name} onClose={onClose} />)}>
          Stop and undo
        </Button>
      )}
      {manifest && (
        <Button onClick={() => open((onClose) => <EditAgentDialog agent={agent} onClose={onClose} />)}>Edit</Button>
      )}
      <Button variant="primary" onClick={() => open((onClose) => <AgentTokenDialog agent={agent} onClose={onClose} />)}>
        Issue a token
      </Button>
      {manifest && (
        <ActionsMenu name={name}>
          {Object.entries(pages).map(([label, page]) => (
            <MenuItem key={page} asChild>
              <Link href={`${base}/${page}?agent=${name}`}>{label}</Link>
            </MenuItem>
          ))}
          <MenuSeparator />
          <MenuItem
            onSelect={() =>
              open((onClose) => <DisableDialog subject={agent} useAmend={useAmendAgent} onClose={onClose} />)
            }
          >
            {agent.disabled ? "Enable" : "Disable"}
          </MenuItem>
          <MenuItem danger onSelect={() => open(removal)}>
            Remove
          </MenuItem>
        </ActionsMenu>
      )}
    </>
  );
}
