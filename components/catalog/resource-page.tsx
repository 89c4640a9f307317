"use client";

import { keepPreviousData } from "@tanstack/react-query";
import { SquareTerminal } from "lucide-react";
import type { ReactNode } from "react";
import { withQuery } from "@/components/api/client";
import { useTenant } from "@/components/api/tenant";
import { useApi } from "@/components/api/use-api";
import { useUrlFilters } from "@/components/api/use-url-filters";
import { SchemaFields } from "@/components/reference/schema-fields";
import { ButtonLink } from "@/components/ui/button";
import { Card, CardBody, CardHeader } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code-block";
import { Fact, Facts } from "@/components/ui/facts";
import { Select } from "@/components/ui/field";
import { Page, PageHeader } from "@/components/ui/page-header";
import { QueryState } from "@/components/ui/query-state";
import type { ResourceView } from "@/lib/catalog/resources";
import { FieldTable } from "./field-table";
import { Code, ResourceLink } from "./marks";
import { OperationList, Reasons } from "./operation-list";

function Placement({ view: { app, describe, children } }: { view: ResourceView }): ReactNode {
  const { id, parent } = describe;
  return (
    <Facts className="gap-y-1 empty:hidden">
      {id && (
        <Fact name="Id">
          <Code>{id.fields.join(" / ")}</Code>
        </Fact>
      )}
      {parent && (
        <Fact name="Parent">
          {parent.resource && <ResourceLink name={parent.resource} />}{" "}
          <span className="text-muted">
            given as <Code>{parent.params.join(", ")}</Code>
          </span>
        </Fact>
      )}
      {children.length > 0 && (
        <Fact name="Holds">
          <span className="flex flex-wrap gap-x-3">
            {children.map((key) => (
              <ResourceLink key={key} name={`${app.key}.${key}`} />
            ))}
          </span>
        </Fact>
      )}
    </Facts>
  );
}

function Listing({ filters, sorts, search }: ResourceView["describe"]): ReactNode {
  const properties = filters.map(({ name, description, schema }) => [name, { description, ...schema }]);
  return (
    <Card>
      <CardHeader title="Filters, sorts and search" description="Any other is refused." />
      <CardBody>
        <Facts>
          <Fact name="Filters">
            {filters.length > 0 ? (
              <SchemaFields schema={{ properties: Object.fromEntries(properties) }} named={{}} />
            ) : (
              "None"
            )}
          </Fact>
          <Fact name="Sorts">{sorts.length > 0 ? <Code>{sorts.join(", ")}</Code> : "None"}</Fact>
          <Fact name="Search">{search ? "Supported" : "Not supported"}</Fact>
        </Facts>
      </CardBody>
    </Card>
  );
}

function Sections({ view: { operations, describe }, isTools }: { view: ResourceView; isTools: boolean }): ReactNode {
  const standard = operations.filter(({ key }) => Object.hasOwn(describe.operations, key));
  const actions = operations.filter((operation) => !standard.includes(operation));
  const unsupported = Object.entries(describe.operations).flatMap(([key, { reason }]) =>
    reason ? [{ key, reason: `Not supported. ${reason}` }] : [],
  );
  return (
    <>
      {describe.fields.length > 0 && (
        <Card>
          <CardHeader title="Fields" />
          <FieldTable {...describe} />
        </Card>
      )}
      {!isTools && (
        <Card className="[&>ul:not(:empty)+ul:not(:empty)]:border-t">
          <CardHeader title="Operations" />
          <OperationList operations={standard} />
          <Reasons reasons={unsupported} />
        </Card>
      )}
      {actions.length > 0 && (
        <Card>
          <CardHeader title="Actions" />
          <OperationList operations={actions} />
        </Card>
      )}
      {describe.operations.list.supported && <Listing {...describe} />}
      <Card>
        <CardHeader
          title="What an agent sees"
          description="The answer of data_describe, for a caller who may call everything."
        />
        <CardBody>
          <CodeBlock code={JSON.stringify(describe, null, 2)} copyLabel="Copy the answer of data_describe" />
        </CardBody>
      </Card>
    </>
  );
}

export function ResourcePage({ appKey, resourceKey }: { appKey: string; resourceKey: string }): ReactNode {
  const tenant = useTenant();
  const [{ locale }, change] = useUrlFilters({ locale: "" });
  const resource = tenant.api("GET /apps/{key}/resources/{resource}", { key: appKey, resource: resourceKey, locale });
  const query = useApi(resource, { placeholderData: keepPreviousData });
  const actionsFor = ({ app, describe }: ResourceView): ReactNode => {
    const tool = describe.operations.list.supported ? "data_query" : "data_describe";
    return (
      <>
        {app.locales.length > 0 && (
          <Select aria-label="Locale" value={locale} onChange={(event) => change({ locale: event.target.value })}>
            <option value="">No locale</option>
            {app.locales.map((each) => (
              <option key={each}>{each}</option>
            ))}
          </Select>
        )}
        <ButtonLink href={withQuery(`${tenant.base}/playground`, { tool, resource: describe.resource })}>
          <SquareTerminal />
          Try it
        </ButtonLink>
      </>
    );
  };
  return (
    <Page>
      <QueryState query={query}>
        {(view) => (
          <>
            <PageHeader
              back={{ href: `${tenant.base}/apps/${view.app.key}`, label: view.app.name }}
              title={view.describe.title}
              badge={<Code className="text-muted">{view.describe.resource}</Code>}
              description={view.describe.description}
              actions={actionsFor(view)}
            />
            <Placement view={view} />
            <Sections view={view} isTools={resourceKey === "tool"} />
          </>
        )}
      </QueryState>
    </Page>
  );
}
