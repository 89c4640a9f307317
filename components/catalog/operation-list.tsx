import type { ReactNode } from "react";
import { SchemaFields } from "@/components/reference/schema-fields";
import { CodeBlock } from "@/components/ui/code-block";
import { VisibleText } from "@/components/ui/visible-text";
import type { OperationView } from "@/lib/catalog/resources";
import type { JsonObject } from "@/lib/platform/json";
import { Code, EffectBadge } from "./marks";

const ROW = "grid gap-x-4 gap-y-1 px-4 py-2.5 md:grid-cols-[10rem_minmax(0,1fr)_auto]";

function InputSchema({ schema }: { schema: JsonObject }): ReactNode {
  const hasFields = Object.keys(schema.properties ?? {}).length > 0;
  if (!hasFields && schema.additionalProperties === false) return null;
  return (
    <details>
      <summary className="w-fit text-accent text-xs leading-6">Input</summary>
      {hasFields ? <SchemaFields schema={schema} named={{}} /> : <CodeBlock code={JSON.stringify(schema, null, 2)} />}
    </details>
  );
}

export function OperationList({ operations }: { operations: readonly OperationView[] }): ReactNode {
  return (
    <ul className="divide-y">
      {operations.map(
        ({ key, description, method, path, tool, arguments: given, permissions, effect, input_schema, sets }) => (
          <li key={key} className={ROW}>
            <span className="wrap-anywhere font-medium">{key}</span>
            <div className="wrap-anywhere flex min-w-0 flex-col gap-0.5">
              <Code className="leading-5">
                <span className="font-semibold">
                  <VisibleText text={tool ?? method} />
                </span>{" "}
                <VisibleText text={Object.keys(given ?? {}).length > 0 ? JSON.stringify(given) : path} />
              </Code>
              {description && (
                <p className="text-muted">
                  <VisibleText text={description} />
                </p>
              )}
              {sets && (
                <p className="text-muted">
                  Sets{" "}
                  <Code>
                    {Object.entries(sets)
                      .map(([field, value]) => `${field}: ${JSON.stringify(value)}`)
                      .join(", ")}
                  </Code>
                </p>
              )}
              {input_schema && <InputSchema schema={input_schema} />}
            </div>
            <div className="flex flex-wrap items-center gap-x-3 self-start">
              <Code className="text-muted">
                <span className="sr-only">Needs </span>
                {permissions.join(", ")}
              </Code>
              <span className="flex md:w-28 md:justify-end">
                <EffectBadge effect={effect} />
              </span>
            </div>
          </li>
        ),
      )}
    </ul>
  );
}

/** What is not there, each with the reason. */
export function Reasons({ reasons }: { reasons: readonly { key: string; reason: string }[] }): ReactNode {
  return (
    <ul className="wrap-anywhere divide-y text-muted">
      {reasons.map(({ key, reason }) => (
        <li key={key} className={ROW}>
          <span className="font-medium">{key}</span>
          <span>{reason}</span>
        </li>
      ))}
    </ul>
  );
}
