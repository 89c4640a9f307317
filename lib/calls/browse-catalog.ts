import { z } from "zod";
import { type App, TOOL_KEY } from "@/lib/contract/catalog";
import { supportedOperations } from "@/lib/contract/compile/build-app";
import { type DescribeOptions, describeResource, descriptionSchema } from "@/lib/contract/records/describe";
import { EFFECTS } from "@/lib/contract/schema/effects";
import { isAllowed, isReadable } from "./authorize";
import type { CallContext } from "./context";
import { cursorsFor } from "./cursor";
import { pageSize, roomFor } from "./page-size";
import { type Found, rank } from "./rank";
import { type BoundResource, openBindings, readableResources, resolveResource } from "./resolve";
import { fixedParams } from "./target";

const entrySchema = z.object({
  resource: z.string(),
  title: z.string(),
  description: z.string(),
  operations: z.array(z.string()),
  matches: z
    .array(z.object({ action: z.string(), description: z.string(), effect: z.enum(EFFECTS) }))
    .optional()
    .describe("The actions that fit the search, best first."),
});

export const catalogPageSchema = z.object({ resources: z.array(entrySchema), next_cursor: z.string().nullable() });

export const boundDescriptionSchema = descriptionSchema.extend({ resource: z.string() });
export type BoundDescription = z.output<typeof boundDescriptionSchema>;

const MOST_MATCHES = 5;

function entryOf(
  { caller }: CallContext,
  { entry, actions, isNamed }: Found<BoundResource>,
): z.output<typeof entrySchema> {
  const { name, binding, resource } = entry;
  const best = actions.slice(0, MOST_MATCHES);
  // An App's tools have nothing in common, so those that do not fit the search would only hide the one that does.
  const operations =
    resource.key === TOOL_KEY && !isNamed && best.length > 0
      ? best
      : supportedOperations(resource).filter((each) => isAllowed(caller, binding, resource, each));
  const matches = best.map(({ key, description, effect }) => ({ action: key, description, effect }));
  return {
    resource: name,
    title: resource.title,
    description: resource.description,
    operations: operations.map((operation) => operation.name),
    ...(matches.length > 0 && { matches }),
  };
}

export function browseCatalog(
  context: CallContext,
  { search = "", limit, cursor }: { search?: string; limit?: number; cursor?: string },
): z.output<typeof catalogPageSchema> {
  const cursors = cursorsFor<number>(context, ["catalog", search]);
  const start = cursor === undefined ? 0 : cursors.open(cursor);
  const entries = openBindings(context).flatMap((binding) => readableResources(context, binding));
  const found = rank(entries, search, ({ binding, resource }, action) =>
    isAllowed(context.caller, binding, resource, action),
  );
  const resources = found
    .slice(start, start + pageSize(context.config.limits, limit))
    .map((each) => entryOf(context, each))
    .filter(roomFor(context.resultBytes));
  const end = start + resources.length;
  return { resources, next_cursor: end < found.length ? cursors.seal(end) : null };
}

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

export function describeForCaller(context: CallContext, args: { resource: string; locale?: string }): BoundDescription {
  const { binding, resource } = resolveResource(context, args.resource);
  return describeUnder(binding.name, binding.app, resource, {
    locale: args.locale,
    fixedParams: fixedParams(binding),
    allowed: (operation) => isAllowed(context.caller, binding, resource, operation),
    isVisible(key) {
      const other = binding.app.resources.get(key);
      return other !== undefined && isReadable(context.caller, binding, other);
    },
  });
}
