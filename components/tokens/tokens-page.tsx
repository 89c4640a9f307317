"use client";

import { KeyRound } from "lucide-react";
import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { useApi } from "@/components/api/use-api";
import { AddButton } from "@/components/listing/add-button";
import { ListCard } from "@/components/listing/list-card";
import { Section } from "@/components/listing/section";
import { useDialogs } from "@/components/listing/use-dialogs";
import { EmptyState } from "@/components/ui/empty-state";
import { Page, PageHeader } from "@/components/ui/page-header";
import { Td, Tr } from "@/components/ui/table";
import { visible } from "@/components/ui/visible-text";
import { AgentTokenList } from "./agent-token-list";
import { PersonalTokenDialog } from "./personal-token-dialog";
import { TOKEN_COLUMNS, TokenCells } from "./token-cells";

export function TokensPage(): ReactNode {
  const { api, me } = useTenant();
  const query = useApi(api("GET /personal-tokens"));
  const [dialog, open] = useDialogs();
  return (
    <Page>
      <PageHeader
        title="Tokens"
        description="Everything that can act in your name. Revoke what you no longer use."
        actions={
          <AddButton onClick={() => open((onClose) => <PersonalTokenDialog onClose={onClose} />)}>
            New personal token
          </AddButton>
        }
      />
      <Section title="Personal tokens" description="For the countersign command and the API.">
        <ListCard
          label="Personal tokens"
          columns={["Name", ...TOKEN_COLUMNS]}
          list={{ ...query, data: query.data?.tokens }}
          empty={
            <EmptyState icon={KeyRound} title="No personal tokens">
              Make one when a script or a pipeline should act as you.
            </EmptyState>
          }
        >
          {(token) => (
            <Tr key={token.id}>
              <Td className="wrap-anywhere font-medium">{visible(token.name)}</Td>
              <TokenCells
                token={token}
                name={visible(token.name)}
                consequence="Whatever uses it stops working at once."
                open={open}
              />
            </Tr>
          )}
        </ListCard>
      </Section>
      <Section
        title="Agents that act for you"
        description="They read with your rights, and propose writes for approval."
      >
        <AgentTokenList
          query={{ principal: me.email }}
          advice="To connect an MCP client, open an agent and issue a token."
          open={open}
        />
      </Section>
      {dialog}
    </Page>
  );
}
