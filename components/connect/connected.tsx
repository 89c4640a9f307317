import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { useApi } from "@/components/api/use-api";
import { TroubleNotices } from "@/components/health/health";
import { PageButton, PageLink } from "@/components/shell/page-link";
import { McpSettings } from "@/components/tokens/mcp-settings";
import { ButtonLink } from "@/components/ui/button";
import { Card, CardBody, CardHeader } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code-block";
import { humanize } from "@/components/ui/format";
import type { ConfigChange } from "@/lib/apply/applying";

const PAGES: Partial<Record<ConfigChange["kind"], (name: string) => string>> = {
  app: (name) => `/apps/${name}`,
  connection: (name) => `/connections/${name}`,
  role: () => "/roles",
  member: () => "/members",
  policy: () => "/policies",
  agent: (name) => `/agents/${name}`,
};

type Props = {
  agent: string;
  changes: readonly ConfigChange[];
  /** The attributes by which the Connection names a person. */
  attributes: readonly string[];
};

export function Connected({ agent, changes, attributes }: Props): ReactNode {
  const { api, base } = useTenant();
  const troubles = useApi(api("GET /agents/{agent}", { agent })).data?.agent.troubles ?? [];
  const more =
    attributes.length > 0 ? ` Each also needs their own ${attributes.join(" and ")} among their attributes.` : "";
  return (
    <>
      <TroubleNotices troubles={troubles} />
      <Card>
        <CardHeader
          title="Paste this address into an MCP client"
          description={`The client opens your browser, where you let it act as ${agent}.`}
        />
        <CardBody className="flex flex-col gap-4">
          <CodeBlock code={`${location.origin}/api/mcp`} copyLabel="Copy the address" />
          <McpSettings agent={agent} />
        </CardBody>
      </Card>
      <Card>
        <CardHeader
          title="What was set up"
          description={`Give the role to each other member whom the agent should act for.${more}`}
        />
        <ul className="divide-y">
          {changes.map(({ kind, name }) => (
            <li key={kind} className="flex gap-3 px-4 py-2">
              <span className="w-24 shrink-0 text-muted">{humanize(kind)}</span>
              <PageLink to={PAGES[kind]?.(name) ?? ""} className="wrap-anywhere text-accent hover:underline">
                {name}
              </PageLink>
            </li>
          ))}
        </ul>
      </Card>
      <div className="flex justify-end gap-2">
        <PageButton to="/playground">Try it in the playground</PageButton>
        <ButtonLink variant="primary" href={`${base}/plans`}>
          Go to the queue
        </ButtonLink>
      </div>
    </>
  );
}
