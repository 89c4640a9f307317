import { type ReactNode, useState } from "react";
import { Badge, type Tone } from "@/components/ui/badge";
import { CodeBlock } from "@/components/ui/code-block";
import type { OpenApiDocument } from "@/lib/admin/openapi/document";
import type { Schema } from "@/lib/admin/openapi/schemas";
import { curlOf, type ListedRoute } from "./curl";
import { SchemaFields } from "./schema-fields";

type Props = { route: ListedRoute; api: OpenApiDocument };

const METHOD_TONES: Record<string, Tone> = { GET: "success", POST: "accent", DELETE: "danger" };

function Details({ route, api }: Props): ReactNode {
  const parameters: Schema = {
    properties: Object.fromEntries(
      route.parameters.map(({ name, in: place, schema }) => [
        name,
        { ...schema, description: `In the ${place}. ${schema.description ?? ""}` },
      ]),
    ),
    required: route.parameters.filter(({ required }) => required).map(({ name }) => name),
  };
  const parts: [string, Schema | undefined][] = [
    ["Parameters", parameters],
    ["Body", Object.values(route.requestBody?.content ?? {})[0]?.schema],
    ["Answer", route.responses[200]?.content?.["application/json"]?.schema],
  ];
  return (
    <div className="flex flex-col gap-4 px-3 pt-1 pb-4">
      <p className="whitespace-pre-line text-muted">
        {route.description} {route.responses[204] && "Answers 204."}
      </p>
      {parts.map(
        ([title, schema]) =>
          Object.keys(schema?.properties ?? {}).length > 0 && (
            <div key={title}>
              <h3 className="mb-1 font-medium">{title}</h3>
              <SchemaFields schema={schema ?? {}} named={api.components.schemas} />
            </div>
          ),
      )}
      <CodeBlock code={curlOf(route, api)} copyLabel="Copy the command" />
    </div>
  );
}

export function RouteEntry({ route, api }: Props): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="grid cursor-pointer grid-cols-[3.75rem_1fr] gap-x-2 px-3 py-2 hover:bg-subtle">
        <Badge tone={METHOD_TONES[route.method]} className="justify-center">
          {route.method}
        </Badge>
        <span className="wrap-anywhere font-mono text-xs leading-5">{route.path}</span>
        <span className="col-start-2 text-muted">{route.summary}</span>
      </summary>
      {open && <Details route={route} api={api} />}
    </details>
  );
}
