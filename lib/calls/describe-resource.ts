import { z } from "zod";
import { type App, type Resource, STANDARD_OPERATIONS } from "@/lib/contract/catalog";
import { type DescribeOptions, describeResource, descriptionSchema } from "@/lib/contract/records/describe";
import { mapValues } from "@/lib/contract/values";
import { adviseChoices, quote } from "@/lib/platform/choices";
import { invalidInput } from "@/lib/platform/errors";
import type { JsonObject } from "@/lib/platform/json";
import { isAllowed, isReadable } from "./authorize";
import type { CallContext } from "./context";
import { foldToFit, partOf } from "./fold";
import { byteSize } from "./page-size";
import { type BoundResource, resolveResource } from "./resolve";
import { fixedParams } from "./target";

export const boundDescriptionSchema = descriptionSchema.extend({ resource: z.string() });
export type BoundDescription = z.output<typeof boundDescriptionSchema>;

/** Where a description does not fit, schemas over the first size are folded, and if need be those over the second. */
const FOLDED_ABOVE_BYTES = [2_048, 128];

/** A description in which Resources have the names that calls take, and those that `isVisible` denies do not appear. */
export function describeUnder(
  binding: string,
  app: App,
  resource: BoundResource["resource"],
  options: DescribeOptions & { isVisible(key: string): boolean },
): BoundDescription {
  const { parent, fields, references, ...rest } = describeResource(app, resource, options);
  const named = (key: string | null | undefined): string | undefined =>
    key && options.isVisible(key) ? `${binding}.${key}` : undefined;
  return {
    resource: `${binding}.${resource.key}`,
    ...rest,
    parent: parent && { ...parent, resource: named(parent.resource) ?? null },
    fields: fields.map((field) => ({ ...field, references: named(field.references) })),
    references: references.flatMap(({ field, resource: key }) => {
      const name = named(key);
      return name ? [{ field, resource: name }] : [];
    }),
  };
}

function narrowed(whole: BoundDescription, resource: Resource, given: string, bytes: number): BoundDescription {
  const key = given.startsWith(`${resource.key}.`) ? given.slice(resource.key.length + 1) : given;
  const choices = [...STANDARD_OPERATIONS, ...resource.actions.keys()];
  if (!choices.includes(key)) {
    const message = `${resource.key} has no operation or action ${quote(key)}. ${adviseChoices(key, choices)}`;
    throw invalidInput([{ path: "/operation", message }]);
  }
  const operations = mapValues(whole.operations, (each, name) =>
    name === key ? each : { ...each, input_schema: undefined },
  );
  const actions = whole.actions.filter((action) => action.key === key);
  const narrow = { ...whole, operations, actions, filters: key === "list" ? whole.filters : [] };
  // The schema is what was asked for, so the fields give way first.
  return byteSize(narrow) <= bytes ? narrow : { ...narrow, fields: [], references: [] };
}

function withSchemasFolded(whole: BoundDescription, aboveBytes: number): BoundDescription {
  const folded = <Schema>(operation: string, schema: Schema): Schema | { folded: string } =>
    schema && byteSize(schema) > aboveBytes ? { folded: `Call data_describe with operation ${operation}.` } : schema;
  return {
    ...whole,
    operations: mapValues(whole.operations, (each, key) => ({ ...each, input_schema: folded(key, each.input_schema) })),
    actions: whole.actions.map((each) => ({ ...each, input_schema: folded(each.key, each.input_schema) })),
    filters: whole.filters.map((each) => ({ ...each, schema: folded("list", each.schema) })),
  };
}

function fitted(whole: BoundDescription, bytes: number): BoundDescription {
  return FOLDED_ABOVE_BYTES.reduce(
    (shown, above) => (byteSize(shown) > bytes ? withSchemasFolded(whole, above) : shown),
    whole,
  );
}

/** It always fits in a result. Only over MCP does it depart from its type: notes then stand for what is folded. */
export function describeForCaller(
  context: CallContext,
  { operation, part, ...args }: { resource: string; operation?: string; part?: string; locale?: string },
): BoundDescription {
  const { caller, resultBytes } = context;
  const { name, binding, resource } = resolveResource(context, args.resource);
  const whole = describeUnder(binding.name, binding.app, resource, {
    locale: args.locale,
    fixedParams: fixedParams(binding),
    allowed: (each) => isAllowed(caller, binding, resource, each),
    isVisible(key) {
      const other = binding.app.resources.get(key);
      return other !== undefined && isReadable(caller, binding, other);
    },
  });
  const asked = (
    operation ? narrowed(whole, resource, operation, resultBytes) : fitted(whole, resultBytes)
  ) as JsonObject;
  if (!part) return foldToFit(asked, resultBytes) as BoundDescription;
  if (!Number.isFinite(resultBytes))
    throw invalidInput([{ path: "/part", message: "Over HTTP a description is whole. Leave this out." }]);
  const head = { resource: name, part };
  const shown: JsonObject = { ...head, value: partOf(asked, part, resultBytes - byteSize({ ...head, value: null })) };
  return shown as BoundDescription;
}
