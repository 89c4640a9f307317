import { z } from "zod";
import { TOOL_KEY } from "@/lib/contract/catalog";
import { supportedOperations } from "@/lib/contract/compile/build-app";
import { EFFECTS } from "@/lib/contract/schema/effects";
import { unique } from "@/lib/contract/values";
import { isAllowed } from "./authorize";
import type { CallContext } from "./context";
import { cursorsFor } from "./cursor";
import { byteSize, pageSize, roomFor } from "./page-size";
import { type Found, rank, rankNotOffered } from "./rank";
import { type BoundResource, openBindings, readableResources } from "./resolve";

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

export const catalogPageSchema = z.object({
  resources: z.array(entrySchema),
  next_cursor: z.string().nullable(),
  not_offered: z
    .array(z.object({ binding: z.string(), name: z.string(), description: z.string().optional(), reason: z.string() }))
    .optional()
    .describe("What fits the search and cannot be done through the gateway."),
  note: z.string().optional().describe("Given where a search finds no Resource."),
});

const MOST_MATCHES = 5;
const MOST_NOT_OFFERED = 3;
const NOTHING_FOUND =
  "Nothing that you may use matches. Try other words, or leave search out to see all. What is not there is left out of the App's Contract, or closed to this token: tell the user that an owner must add it.";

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
  const closed = unique(entries.map(({ binding }) => binding)).flatMap(({ name, app }) =>
    app.notOffered.map((each) => ({ binding: name, ...each })),
  );
  const notOffered = start === 0 ? rankNotOffered(closed, search, found[0]).slice(0, MOST_NOT_OFFERED) : [];
  const resources = found
    .slice(start, start + pageSize(context.config.limits, limit))
    .map((each) => entryOf(context, each))
    .filter(roomFor(context.resultBytes - byteSize(notOffered)));
  const end = start + resources.length;
  return {
    resources,
    next_cursor: end < found.length ? cursors.seal(end) : null,
    not_offered: notOffered.length > 0 ? notOffered : undefined,
    note: found.length === 0 && search.trim() !== "" ? NOTHING_FOUND : undefined,
  };
}
