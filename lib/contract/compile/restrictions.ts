import { TOOL_KEY } from "@/lib/contract/catalog";
import type { Place } from "@/lib/contract/hidden";
import type { Contract, DeclaredAction, DeclaredResource } from "@/lib/contract/schema/contract";
import { segmentsOf, unique } from "@/lib/contract/values";

/** What one or more revisions of a Contract require and hide. Each revision can only add to it. */
export interface Restrictions {
  /** By an operation's full name. A Resource's read permissions are those of its list. */
  readonly permissions: ReadonlyMap<string, readonly string[]>;
  /** By a Resource's key. */
  readonly hidden: ReadonlyMap<string, readonly Place[]>;
}

function hiddenPlaces(resource: DeclaredResource, hiddenNames: readonly string[]): Place[] {
  const fields = Object.entries(resource.descriptor?.fields ?? {});
  return fields.flatMap(([name, field]) =>
    hiddenNames.includes(name) ? [[name], ...(field.read_at ? [segmentsOf(field.read_at)] : [])] : [],
  );
}

export function restrictionsOf(revisions: readonly Contract[]): Restrictions {
  const permissions = new Map<string, string[]>();
  const need = (operation: string, permission: string | undefined): void => {
    if (permission) permissions.set(operation, unique([...(permissions.get(operation) ?? []), permission]));
  };
  const needActions = (key: string, actions: readonly DeclaredAction[] = []): void => {
    for (const action of actions) need(`${key}.${action.key}`, action.permission);
  };
  for (const revision of revisions) needActions(TOOL_KEY, revision.tools);

  const resources = revisions.flatMap((revision) => revision.resources ?? []);
  const hiddenNames = new Map<string, string[]>();
  for (const { key, permissions: declared, descriptor } of resources) {
    for (const kind of ["list", "detail"]) need(`${key}.${kind}`, declared?.read);
    for (const kind of ["create", "update", "delete"] as const) need(`${key}.${kind}`, declared?.[kind]);
    needActions(key, descriptor?.actions);
    const names = Object.entries(descriptor?.fields ?? {}).flatMap(([name, field]) => (field.hidden ? [name] : []));
    hiddenNames.set(key, [...(hiddenNames.get(key) ?? []), ...names]);
  }

  // A field that one revision hides is hidden wherever any revision reads it.
  const hidden = new Map<string, Place[]>();
  for (const resource of resources) {
    const places = [
      ...(hidden.get(resource.key) ?? []),
      ...hiddenPlaces(resource, hiddenNames.get(resource.key) ?? []),
    ];
    // Each place once, or a pinned revision would seem to differ from one that hides the same.
    hidden.set(resource.key, [...new Map(places.map((place) => [JSON.stringify(place), place])).values()]);
  }
  return { permissions, hidden };
}
