import { contextFor } from "@/lib/bindings/connection";
import type { Binding } from "@/lib/bindings/run";
import type { TemplateValues } from "@/lib/bindings/template";
import type { Resource, Target } from "@/lib/contract/catalog";
import { foldCase, resolveParent } from "@/lib/contract/records/target";
import { textOf } from "@/lib/contract/values";
import { invalidInput, Problem } from "@/lib/platform/errors";
import { own } from "@/lib/platform/json";
import type { BoundOperation } from "./resolve";

/** Where a caller says that a call should point. */
export type Address = { id?: string | undefined; parent?: Readonly<Record<string, string>> | undefined };

/** The names in the Connection's context that are not the Contract's own: the parent parameters that it fixes. */
export function fixedParams({ connection, app }: Binding): string[] {
  return Object.keys(connection.settings.context).filter((name) => !app.context.includes(name));
}

/** A Connection that fixes a parent is confined to it, also when that parent is called as a Resource itself. */
export function isWithinConnection(binding: Binding, resource: Resource, target: Target): boolean {
  const parts = resource.idParams.length === 1 ? [target.id] : (target.id?.split("/") ?? []);
  const fixed = fixedParams(binding);
  return resource.idParams.every(
    (name, at) =>
      !fixed.includes(name) ||
      foldCase(resource, name, textOf(own(target.context, name)) ?? "") === foldCase(resource, name, parts[at] ?? "/"),
  );
}

export function noSuchRecord(resource: Resource, check = '"id" and "parent"'): Problem {
  return new Problem("not_found", `There is no such ${resource.key}. Check ${check}; data_query lists what there is.`);
}

export function targetOf(
  values: TemplateValues,
  { binding, resource, operation }: BoundOperation,
  address: Address,
): Target {
  const id = address.id === undefined ? null : foldCase(resource, resource.idParams[0] ?? "", address.id);
  if (operation.takesId !== (id !== null)) {
    const message = operation.takesId
      ? `Missing. ${operation.name} needs the id of a ${resource.key}.`
      : `${operation.name} takes no id. Leave it out.`;
    throw invalidInput([{ path: "/id", message }]);
  }
  const context = contextFor(binding.connection, values);
  const folded = (entries: [string, string][]): Record<string, string> =>
    Object.fromEntries(entries.map(([name, value]) => [name, foldCase(resource, name, value)]));
  const fixed = folded(fixedParams(binding).map((name) => [name, textOf(own(context, name)) ?? ""]));
  const target = { context, parent: resolveParent(operation, folded(Object.entries(address.parent ?? {})), fixed), id };
  if (id !== null && !isWithinConnection(binding, resource, target)) throw noSuchRecord(resource);
  return target;
}
