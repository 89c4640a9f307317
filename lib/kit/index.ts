import type { z } from "zod";
import { fieldsOf, inputSchemaOf } from "./from-zod.js";
import type { Action, Contract, Descriptor, Field, List, Resource } from "./types.js";

export type { Action, Contract, Effect, Field, Http, Resource } from "./types.js";

export interface ActionDefinition extends Omit<Action, "input_schema"> {
  input?: z.ZodType;
}

type FieldName<Schema extends z.ZodObject> = keyof Schema["shape"] & string;

export interface ResourceDefinition<Schema extends z.ZodObject>
  extends Omit<Resource, "model" | "descriptor" | "list">,
    Descriptor<FieldName<Schema>> {
  /** The model's name: `Contact` pairs with `ContactController`. */
  model: string;
  /** A record as the API gives it. */
  record: Schema;
  /** What a schema cannot say of a field. A name that `record` lacks adds a field, such as a hidden one. */
  fields?: { [Name in FieldName<Schema>]?: Field } & { [name: string]: Field | undefined };
  create?: z.ZodType;
  update?: z.ZodType;
  list?: List<z.ZodType>;
}

/** Without the keys that hold undefined. */
function plain<Value>(value: Value): Value {
  return JSON.parse(JSON.stringify(value));
}

function mapValues<From, To>(object: Record<string, From>, map: (value: From, key: string) => To): Record<string, To> {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, map(value, key)]));
}

/** An action of a Resource, or one of an App's own tools. */
export function defineAction({ input, ...action }: ActionDefinition): Action {
  return plain({ ...action, input_schema: input && inputSchemaOf(input) });
}

export function defineResource<Schema extends z.ZodObject>(definition: ResourceDefinition<Schema>): Resource {
  const { key, parent, parent_match, ignore_case, permissions, http, operations, ...described } = definition;
  const { model, record, fields, create, update, list, ...descriptor } = described;
  const derived = fieldsOf(record);
  const filters =
    list?.filters &&
    mapValues(list.filters, (filter) => ({ ...filter, schema: filter.schema && inputSchemaOf(filter.schema) }));
  return plain({
    key,
    parent,
    parent_match,
    ignore_case,
    model: { name: model },
    permissions,
    descriptor: {
      ...descriptor,
      fields: mapValues({ ...derived, ...fields }, (field, name) => ({ ...derived[name], ...field })),
      mutation: (create || update) && {
        create_input_schema: create && inputSchemaOf(create),
        update_input_schema: update && inputSchemaOf(update),
      },
    },
    http,
    list: list && { ...list, filters },
    operations,
  });
}

/** A Contract as plain JSON, ready to be served or applied. `countersign check` reports its faults. */
export function defineApp(definition: Omit<Contract, "contract">): Contract {
  return plain({ contract: 1, ...definition });
}
