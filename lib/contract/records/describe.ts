import { z } from "zod";
import type { App, Field, Operation, Resource, StandardOperation } from "@/lib/contract/catalog";
import { DEFAULT_LOCALE } from "@/lib/contract/compile/build-fields";
import { EFFECTS } from "@/lib/contract/schema/effects";
import { segmentsOf } from "@/lib/contract/values";
import { own } from "@/lib/platform/json";
import { idFormat } from "./target";

const jsonSchema = z.record(z.string(), z.unknown());

const fieldSchema = z.object({
  name: z.string(),
  type: z.string(),
  field_source: z.enum(["descriptor", "transfer", "schema"]),
  label: z.string().optional(),
  description: z.string().optional(),
  format: z.string().optional(),
  enum: z.array(z.unknown()).optional(),
  nullable: z.boolean().optional(),
  references: z.string().optional(),
  note: z.string().optional().describe("Given where it is not written in the form in which it is read."),
  volatile: z.boolean().optional(),
  write_only: z.boolean().optional(),
  merge_by: z.string().optional().describe("Write only the items to change, each with this key. The others stay."),
  appends: z.boolean().optional().describe("What is written is added, and overwrites nothing."),
  null_clears: z.boolean().optional().describe("An update may give null to clear it, or a member of a merged item."),
});

const parentParams = z.array(z.string()).optional().describe("Given where they differ from the Resource's.");

const operationSchema = z.object({
  supported: z.boolean().describe("Whether the App offers it."),
  reason: z.string().optional().describe("Why it is not supported."),
  allowed: z.boolean().describe("Whether this caller may call it."),
  effect: z.enum(EFFECTS).nullable(),
  description: z.string().optional(),
  input_schema: jsonSchema.optional(),
  parent_params: parentParams,
});

export const descriptionSchema = z.object({
  title: z.string(),
  description: z.string(),
  id: z
    .object({ format: z.string(), fields: z.array(z.string()) })
    .nullable()
    .describe('An id is the values of these fields of a record, joined by "/".'),
  parent: z
    .object({ resource: z.string().nullable(), params: z.array(z.string()) })
    .nullable()
    .describe('The keys to give in "parent".'),
  fields: z.array(fieldSchema),
  operations: z.object({
    list: operationSchema,
    detail: operationSchema,
    create: operationSchema,
    update: operationSchema,
    delete: operationSchema,
  }),
  actions: z.array(
    z.object({
      key: z.string(),
      description: z.string(),
      permission: z.string(),
      allowed: z.boolean(),
      effect: z.enum(EFFECTS),
      takes_id: z.boolean(),
      input_schema: jsonSchema,
    }),
  ),
  filters: z.array(z.object({ name: z.string(), description: z.string().optional(), schema: jsonSchema })),
  sorts: z.array(z.string()),
  search: z.boolean(),
  references: z.array(z.object({ field: z.string(), resource: z.string() })),
});

export type Description = z.output<typeof descriptionSchema>;

export interface DescribeOptions {
  readonly locale?: string;
  allowed(operation: Operation): boolean;
  /** The parent parameters that the Connection fills. */
  readonly fixedParams: readonly string[];
}

type Translate = (key: string | null | undefined, text: string | null | undefined) => string | undefined;

/** Tries the locale, its language, the text as written, and then English. */
export function translator(app: App, locale = ""): Translate {
  const normal = (tag: string): string => tag.toLowerCase().replaceAll("_", "-");
  const textsOf = (tag: string) => Object.entries(app.translations).find(([each]) => normal(each) === tag)?.[1] ?? {};
  const wanted = { ...textsOf(normal(locale).split("-")[0] ?? ""), ...textsOf(normal(locale)) };
  const fallback = textsOf(DEFAULT_LOCALE);
  return (key, text) => own(wanted, key ?? "") ?? (text || own(fallback, key ?? ""));
}

function present<Value extends object>(value: Value): Value {
  return Object.fromEntries(Object.entries(value).filter(([, member]) => member !== undefined)) as Value;
}

/** An agent that sends back what it read would otherwise send the object. */
function formNote({ name, references, declared: { read_at, read_keys } }: Field): string | undefined {
  const [holder, ...inner] = segmentsOf(read_at ?? "");
  if (read_keys) return `Read with more keys than it is written with. Write only ${read_keys.join(", ")}.`;
  if (inner.length === 0 || (holder !== name && !references)) return undefined;
  const key = inner.filter((segment) => segment !== "*").join(".");
  const isList = inner.includes("*");
  if (holder !== name) return `Written as ${isList ? "ids" : "an id"}, and read from the App's object "${holder}".`;
  return isList
    ? `Read as a list of objects, and written as a list of each one's "${key}".`
    : `Read as an object, and written as that object's "${key}".`;
}

function describeField(field: Field, translate: Translate) {
  const { name, type, source, label, references, declared } = field;
  return present({
    name,
    type,
    field_source: source,
    label: translate(declared.label_key, label),
    description: translate(declared.description_key, declared.description),
    format: declared.format,
    enum: declared.enum,
    nullable: declared.nullable,
    references: references ?? undefined,
    note: formNote(field),
    volatile: declared.volatile,
    write_only: declared.write_only,
    merge_by: declared.merge_by,
    appends: declared.appends,
    null_clears: declared.clear_with === undefined ? undefined : true,
  });
}

/** The result of `data_describe`. Resources are named by their keys, without a binding. */
export function describeResource(app: App, resource: Resource, options: DescribeOptions): Description {
  const translate = translator(app, options.locale);
  const open = (params: readonly string[]): string[] => params.filter((name) => !options.fixedParams.includes(name));
  const params = open(resource.parentParams);
  const fields = [...resource.fields.values()];
  const idFields = resource.idFields.map(({ name, field }) => field ?? (resource.fields.has(name) ? name : "id"));

  const standard = (kind: StandardOperation): z.output<typeof operationSchema> => {
    const operation = resource.operations[kind];
    if (!operation.supported) return { supported: false, reason: operation.reason, allowed: false, effect: null };
    const needed = open(operation.parentParams);
    return present({
      supported: true,
      allowed: options.allowed(operation),
      effect: operation.effect,
      description: operation.description || undefined,
      input_schema: operation.inputSchema ?? undefined,
      parent_params: needed.length > params.length ? needed : undefined,
    });
  };

  return {
    title: translate(resource.titleKey, resource.title) ?? resource.key,
    description: translate(resource.descriptionKey, resource.description) ?? "",
    id: idFields.length > 0 ? { format: idFormat(resource), fields: idFields } : null,
    parent: resource.parent || params.length > 0 ? { resource: resource.parent?.key ?? null, params } : null,
    fields: fields.map((field) => describeField(field, translate)),
    operations: {
      list: standard("list"),
      detail: standard("detail"),
      create: standard("create"),
      update: standard("update"),
      delete: standard("delete"),
    },
    actions: [...resource.actions.values()].map((action) => ({
      key: action.key,
      description: action.description,
      permission: action.permissions[0] ?? "",
      allowed: options.allowed(action),
      effect: action.effect,
      takes_id: action.takesId,
      input_schema: action.inputSchema ?? {},
    })),
    filters: [...resource.list.filters].map(([name, { description, schema }]) =>
      present({ name, description: description ?? undefined, schema }),
    ),
    sorts: [...resource.list.sorts.keys()],
    search: resource.list.searchParam !== null,
    references: fields.flatMap(({ name, references }) => (references ? [{ field: name, resource: references }] : [])),
  };
}
