import { KeyRound } from "lucide-react";
import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { usePages } from "@/components/api/use-pages";
import { NameLink } from "@/components/listing/cells";
import { ListCard } from "@/components/listing/list-card";
import type { OpenDialog } from "@/components/listing/use-dialogs";
import { PageLink } from "@/components/shell/page-link";
import { EmptyState } from "@/components/ui/empty-state";
import { Td, Tr } from "@/components/ui/table";
import { visible } from "@/components/ui/visible-text";
import type { AgentTokenView } from "@/lib/admin/views/agent-tokens";
import { TOKEN_COLUMNS, TokenCells } from "./token-cells";

type Props = { query: { agent?: string; principal?: string; search?: string }; advice: string; open: OpenDialog };

function notesOn({ customer, client, principal, created_by }: AgentTokenView): string {
  const notes = [
    customer && `For ${customer}`,
    client && `Authorized in ${visible(client)}`,
    created_by !== principal && `Issued by ${created_by}`,
  ];
  return notes.filter(Boolean).join(" · ");
}

/** The tokens of one agent, or of one principal. */
export function AgentTokenList({ query, advice, open }: Props): ReactNode {
  const list = usePages(useTenant().api("GET /tokens", query), "tokens");
  return (
    <ListCard
      label="Agent tokens"
      columns={[query.agent ? "Acts for" : "Agent", ...TOKEN_COLUMNS]}
      list={list}
      narrowed={Boolean(query.search)}
      empty={
        <EmptyState icon={KeyRound} title="No agent tokens">
          {advice}
        </EmptyState>
      }
    >
      {(token) => (
        <Tr key={token.id}>
          <Td className="wrap-anywhere">
            {query.agent ? (
              <span className="font-medium">{token.principal}</span>
            ) : (
              <NameLink to={`/agents/${token.agent}`}>{token.agent}</NameLink>
            )}
            <p className="text-muted text-xs">{notesOn(token)}</p>
            {token.paused && <p className="text-warning text-xs">Paused until they use single sign-on</p>}
            {token.troubles.map(
              (trouble) =>
                trouble.code !== "expired" &&
                trouble.code !== "awaits_sign_in" && (
                  <p key={trouble.detail} className="mt-1 text-xs">
                    <PageLink to={trouble.page} className="text-warning hover:underline">
                      {visible(trouble.detail)}
                    </PageLink>
                  </p>
                ),
            )}
          </Td>
          <TokenCells
            token={token}
            name={`the token of ${token.agent} for ${token.principal}`}
            consequence="It stops working at once, and the open Plans that it proposed are cancelled."
            open={open}
          />
        </Tr>
      )}
    </ListCard>
  );
}
