"use client";

import { Bot } from "lucide-react";
import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { useApi } from "@/components/api/use-api";
import { useUrlFilters } from "@/components/api/use-url-filters";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Field, Select } from "@/components/ui/field";
import { Page, PageHeader } from "@/components/ui/page-header";
import { QueryState } from "@/components/ui/query-state";
import type { Playground } from "@/lib/catalog/playground";
import { ToolForm } from "./tool-form";
import type { Caller } from "./use-tools";

function Bench({ agents, principals, customers, tools }: Playground): ReactNode {
  const tenant = useTenant();
  const [{ tool: toolName, ...caller }, change] = useUrlFilters({
    agent: (agents.length === 1 && agents[0]) || "",
    principal: tenant.me.email,
    customer: tenant.customers[0] ?? "",
    tool: "",
  });
  const tool = tools.find(({ name }) => name === toolName) ?? tools[0];
  const choice = (name: keyof Caller, label: string, options: string[][]): ReactNode => (
    <Field label={label}>
      <Select value={caller[name]} onChange={(event) => change({ [name]: event.target.value })}>
        {options.map(([value, text = value]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </Select>
    </Field>
  );
  return (
    <>
      <Card className="grid grid-cols-1 gap-3 bg-subtle p-3 sm:grid-cols-3">
        {choice("agent", "Agent", [
          ...(caller.agent ? [] : [["", "Choose an agent"]]),
          ...agents.map((name) => [name]),
        ])}
        {choice(
          "principal",
          "Acting for",
          principals.map((email) => [email]),
        )}
        {customers.length > 0 &&
          choice("customer", "Customer", [["", "None"], ...customers.map(({ key, name }) => [key, name])])}
      </Card>
      {caller.agent && tool ? (
        <ToolForm caller={caller} tool={tool} tools={tools} />
      ) : (
        <EmptyState icon={Bot} title="Choose an agent">
          Calls are made with its Policies and bindings, and the rights of the member for whom it acts.
        </EmptyState>
      )}
    </>
  );
}

export function PlaygroundPage(): ReactNode {
  const tenant = useTenant();
  const query = useApi(tenant.api("GET /playground"));
  return (
    <Page>
      <PageHeader
        title="Playground"
        description="Call the tools as an agent does. Reads are real, and a write makes an ordinary Plan."
      />
      <QueryState query={query}>
        {(playground) =>
          playground.agents.length > 0 ? (
            <Bench {...playground} />
          ) : (
            <Card>
              <EmptyState
                icon={Bot}
                title="No agent yet"
                action={<ButtonLink href={`${tenant.base}/agents`}>Go to agents</ButtonLink>}
              >
                Add an agent and bind it to a Connection. Then try its tools here.
              </EmptyState>
            </Card>
          )
        }
      </QueryState>
    </Page>
  );
}
