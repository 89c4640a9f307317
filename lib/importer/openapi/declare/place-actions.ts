import { TOOL_KEY } from "@/lib/contract/catalog";
import type { DeclaredAction } from "@/lib/contract/schema/contract";
import { type Endpoint, leftOut } from "@/lib/importer/openapi/document/endpoints";
import { paramCount, shapeOf } from "@/lib/importer/openapi/document/route-path";
import { type Found, isAbout } from "@/lib/importer/openapi/infer/found";
import { paramsOf } from "@/lib/importer/openapi/infer/names";
import type { Shape } from "@/lib/importer/shapes/shape";
import { actionKey, declareAction, type Owner, RESERVED_ACTION_KEYS } from "./declare-action";
import { guessAbout } from "./declare-resource";
import type { Importing } from "./importing";

export type Actions = { declared: DeclaredAction[]; shapes: Shape[]; keys: Set<string> };

export const noActions = (): Actions => ({ declared: [], shapes: [], keys: new Set(RESERVED_ACTION_KEYS) });

function ownersByRoute(resources: readonly Found[]): Map<string, NonNullable<Owner>> {
  const owners = new Map<string, NonNullable<Owner>>();
  for (const resource of resources) {
    const { collection, member } = resource;
    const { scope, id } = paramsOf(resource);
    if (paramCount(collection) === scope.length && collection.length > 0 && !owners.has(shapeOf(collection))) {
      owners.set(shapeOf(collection), { resource, start: collection, onRecord: false });
    }
    if (member && id.length > 0 && paramCount(member) === scope.length + id.length) {
      owners.set(shapeOf(member), { resource, start: member, onRecord: true });
    }
  }
  return owners;
}

/** The Resource whose route is the longest start of this one. */
function ownerOf({ path }: Endpoint, owners: ReadonlyMap<string, NonNullable<Owner>>): Owner {
  const starts = path.segments.map((_, at) => owners.get(shapeOf(path.segments.slice(0, at + 1))));
  return starts.findLast((owner) => owner && (!owner.onRecord || isAbout(path, owner.resource))) ?? null;
}

/** Why an operation should not be offered beside a standard one that does the same. */
function repeats(endpoint: Endpoint, owner: Owner, { settled }: Importing): string | null {
  if (endpoint.isDeprecated) return "It is deprecated.";
  const update = owner?.resource.routes.update;
  const isOnSameRoute =
    update && settled.has(update) && shapeOf(update.path.segments) === shapeOf(endpoint.path.segments);
  return isOnSameRoute && /^(PUT|PATCH)$/.test(endpoint.method) ? `${update.label} is used to update.` : null;
}

/** Makes an action or a tool of each operation that is still unsettled. Tools are under null. */
export function placeActions(importing: Importing, resources: readonly Found[]): Map<Found | null, Actions> {
  const { table, root, appKey, notes } = importing;
  const owners = ownersByRoute(resources);
  const placed = new Map<Found | null, Actions>();
  for (const endpoint of table.endpoints.filter((each) => !importing.settled.has(each))) {
    const owner = ownerOf(endpoint, owners);
    const ownerKey = (owner && importing.keys.get(owner.resource)) ?? TOOL_KEY;
    const reason = repeats(endpoint, owner, importing);
    const action = reason ? { reason } : declareAction(root, endpoint, owner, guessAbout(importing, ownerKey));
    if ("reason" in action) {
      notes.push(leftOut(endpoint, action.reason));
      if (!reason) importing.notOffered.push({ name: endpoint.label, description: endpoint.summary, ...action });
      continue;
    }
    const actions = placed.get(owner?.resource ?? null) ?? noActions();
    const key = actionKey(table, endpoint, owner, actions.keys);
    actions.declared.push({ key, permission: `${appKey}.${ownerKey}.${key}`, ...action });
    actions.shapes.push(...[endpoint.answer, endpoint.body?.shape].filter((shape) => shape != null));
    placed.set(owner?.resource ?? null, actions);
  }
  return placed;
}
