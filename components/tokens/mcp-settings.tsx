"use client";

import type { ReactNode } from "react";
import { CodeBlock } from "@/components/ui/code-block";
import { Tab, TabList, TabPanel, Tabs } from "@/components/ui/tabs";

type Client = { name: string; where: string; code: string };

function json(value: object): string {
  return JSON.stringify(value, null, 2);
}

// An agent's name, an origin and a token hold nothing that a shell or TOML would need escaped.
function clientsFor(agent: string, url: string, token: string | undefined): Client[] {
  const bearer = `Bearer ${token}`;
  const headers = token ? { Authorization: bearer } : undefined;
  return [
    {
      name: "Claude Code",
      where: "Run this in a terminal.",
      code: `claude mcp add --transport http ${agent} "${url}"${token ? ` --header "Authorization: ${bearer}"` : ""}`,
    },
    {
      name: "Cursor",
      where: "Add this to ~/.cursor/mcp.json.",
      code: json({ mcpServers: { [agent]: { url, headers } } }),
    },
    {
      name: "VS Code",
      where: 'Add this to the file that "MCP: Open User Configuration" opens.',
      code: json({ servers: { [agent]: { type: "http", url, headers } } }),
    },
    {
      name: "Codex",
      where: `Add this to ~/.codex/config.toml${token ? "" : `, and run "codex mcp login ${agent}"`}.`,
      code: `[mcp_servers.${agent}]\nurl = "${url}"${token ? `\nhttp_headers = { Authorization = "${bearer}" }` : ""}`,
    },
    {
      name: "Other",
      where: `Any client that speaks Streamable HTTP needs this address${token ? " and this header" : ""}.`,
      code: json({ mcpServers: { [agent]: { type: "http", url, headers } } }),
    },
  ];
}

/** What to give an MCP client so that it acts with this token. Without one, it signs in by OAuth. */
export function McpSettings({ agent, token }: { agent: string; token?: string }): ReactNode {
  const clients = clientsFor(agent, `${location.origin}/api/mcp`, token);
  return (
    <Tabs defaultValue={clients[0]?.name}>
      <TabList aria-label="MCP clients">
        {clients.map(({ name }) => (
          <Tab key={name} value={name}>
            {name}
          </Tab>
        ))}
      </TabList>
      {clients.map(({ name, where, code }) => (
        <TabPanel key={name} value={name} className="pt-3">
          <p className="mb-2 text-muted">{where}</p>
          <CodeBlock code={code} copyLabel={`Copy the settings for ${name}`} />
        </TabPanel>
      ))}
    </Tabs>
  );
}
