import { type ReactNode, useState } from "react";
import type { Schema } from "@/lib/admin/openapi/schemas";

type Named = Record<string, Schema>;

function nameOf({ $ref }: Schema): string | undefined {
  return $ref?.split("/").at(-1);
}

function choicesOf(schema: Schema): Schema[] | undefined {
  return schema.anyOf ?? schema.oneOf;
}

function typeOf(schema: Schema): string {
  const choices = choicesOf(schema)?.map(typeOf);
  if (choices) return [...new Set(choices)].join(" or ");
  const values = schema.enum ?? (schema.const === undefined ? null : [schema.const]);
  if (values) return values.map((value) => JSON.stringify(value)).join(" | ");
  if (schema.items) return `list of ${typeOf(schema.items as Schema)}`;
  return nameOf(schema) ?? schema.format ?? [schema.type ?? "any JSON"].flat().join(" or ");
}

/** The objects that a value can be or hold. */
function objectsIn(schema: Schema, named: Named): Schema[] {
  const inner = choicesOf(schema) ?? [named[nameOf(schema) ?? ""], schema.items, schema.additionalProperties];
  const below = inner.flatMap((each) => (typeof each === "object" ? objectsIn(each as Schema, named) : []));
  return schema.properties ? [schema] : below;
}

function Nested({ objects, named }: { objects: Schema[]; named: Named }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <details className="mt-0.5" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="w-fit cursor-pointer text-accent text-xs">
        {objects.length > 1 ? `Fields of its ${objects.length} forms` : "Fields"}
      </summary>
      {open && (
        <div className="mt-1 flex flex-col gap-2">
          {objects.map((object) => (
            <SchemaFields key={JSON.stringify(object)} schema={object} named={named} />
          ))}
        </div>
      )}
    </details>
  );
}

export function SchemaFields({ schema, named }: { schema: Schema; named: Named }): ReactNode {
  const fields = Object.entries(schema.properties ?? {}) as [string, Schema][];
  return (
    <ul className="divide-y rounded-md border">
      {fields.map(([name, field]) => {
        const objects = objectsIn(field, named);
        return (
          <li key={name} className="wrap-anywhere px-2.5 py-1.5">
            <span className="mr-2 font-medium font-mono text-xs">{name}</span>
            <span className="text-muted text-xs">
              {typeOf(field)}
              {!schema.required?.includes(name) && ", optional"}
              {field.default !== undefined && `, ${JSON.stringify(field.default)} by default`}
            </span>
            {field.description && <p className="text-muted">{field.description}</p>}
            {objects.length > 0 && <Nested objects={objects} named={named} />}
          </li>
        );
      })}
    </ul>
  );
}
