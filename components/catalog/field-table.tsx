import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { humanize } from "@/components/ui/format";
import { Table, Td, Th, Tr } from "@/components/ui/table";
import { VisibleText } from "@/components/ui/visible-text";
import type { BoundDescription } from "@/lib/calls/describe-resource";
import { Code, ResourceLink } from "./marks";

export function FieldTable({ fields, id }: Pick<BoundDescription, "fields" | "id">): ReactNode {
  return (
    <Table label="Fields" className="min-w-xl">
      <thead>
        <Tr>
          <Th>Field</Th>
          <Th>Type</Th>
          <Th>About</Th>
          <Th>Source</Th>
        </Tr>
      </thead>
      <tbody>
        {fields.map((field) => (
          <Tr key={field.name}>
            <Td className="w-1/3">
              <span className="wrap-anywhere mr-2 font-medium">{field.label ?? humanize(field.name)}</span>
              <Code className="inline-block text-muted">{field.name}</Code>
            </Td>
            <Td className="whitespace-nowrap">
              {field.format ?? field.type}
              {field.nullable && <span className="text-muted"> or null</span>}
            </Td>
            <Td className="wrap-anywhere text-muted">
              <span className="flex flex-wrap items-center gap-x-2 gap-y-1">
                {id?.fields.includes(field.name) && <Badge tone="accent">id</Badge>}
                {field.volatile && (
                  <Badge title="The App changes it by itself, so a check of the whole record for changes ignores it.">
                    volatile
                  </Badge>
                )}
                {field.write_only && <Badge>write only</Badge>}
                {field.references && (
                  <span>
                    Refers to <ResourceLink name={field.references} />.
                  </span>
                )}
                {field.description && (
                  <span>
                    <VisibleText text={field.description} />
                  </span>
                )}
                {field.note && (
                  <span>
                    <VisibleText text={field.note} />
                  </span>
                )}
                {field.enum && <Code>{field.enum.map(String).join(" | ")}</Code>}
              </span>
            </Td>
            <Td className="text-muted">{field.field_source}</Td>
          </Tr>
        ))}
      </tbody>
    </Table>
  );
}
