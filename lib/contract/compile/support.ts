import type { Operation } from "@/lib/contract/catalog";
import { propertiesOf } from "@/lib/contract/schema/json-schema";
import { paramNames } from "@/lib/contract/template";
import type { JsonObject } from "@/lib/platform/json";
import { lackedParams, type ResourceBase, sentParams } from "./build-operation";

function braces(names: readonly string[]): string {
  return names.map((name) => `{${name}}`).join(", ");
}

function placeOf({ tool }: Operation): string {
  return tool === null ? "route" : '"arguments" key';
}

/** Why a call on this route could reach a record under another parent, if it could. */
export function parentGap(resource: ResourceBase, operation: Operation, canReadRecord: boolean): string | null {
  const lacked = lackedParams(resource, operation);
  if (lacked.length === 0) return null;
  const place = placeOf(operation);
  const fault = `Its ${place} lacks the parent's ${braces(lacked)}`;
  if (resource.parentMatch.length === 0) return `${fault}. Add that to the ${place}, or declare parent_match.`;

  const isCreate = operation.kind === "create";
  const ways = isCreate ? [operation.parentFields] : resource.parentMatch;
  const matched = lacked.filter((name) => ways.every((way) => way.some(([, text]) => paramNames(text).includes(name))));
  // The parent's own parameters are checked when the parent is read.
  const unmatched = lacked.filter((name) => !matched.includes(name) && !resource.parent?.parentParams.includes(name));
  if (unmatched.length > 0) {
    return `${fault}. Name ${braces(unmatched)} in parent_match${isCreate ? ", in a pattern with no *" : ""}.`;
  }
  const isChecked = isCreate || operation.kind === "list" || (operation.takesId && canReadRecord);
  return isChecked ? null : `${fault}, and there is no record to check parent_match on. Add that to the ${place}.`;
}

/** Why a detail, update or delete would not reach exactly the record that its id names, if it would not. */
export function idGap(resource: ResourceBase, operation: Operation, hasList: boolean): string | null {
  if (operation.kind === "list" || operation.kind === "create") return null;
  if (resource.idParams.length === 0 && hasList) {
    return `Its ${placeOf(operation)} has no parameter for the record's id. Give it one whose name differs from its parent's.`;
  }
  if (operation.inList) return null;
  const carried = sentParams(operation);
  const lacked = resource.idParams.filter((name) => !carried.includes(name));
  return lacked.length > 0
    ? `Its ${placeOf(operation)} lacks ${braces(lacked)}. Name its parameters as the detail's ${placeOf(operation)} does.`
    : null;
}

/** Why a replacing update would clear a field that nobody asked to change, if it would. */
export function replaceGap(
  resource: ResourceBase,
  operation: Operation,
  declaredSchema: JsonObject | null,
  canReadRecord: boolean,
): string | null {
  if (!operation.replaces) return null;
  const fault = "It replaces the whole record, and";
  if (!canReadRecord) return `${fault} there is no detail from which to carry the other fields over.`;
  const writable = propertiesOf(declaredSchema).filter(
    (name) =>
      ![
        ...Object.keys({ ...operation.body, ...operation.addressFields }),
        ...operation.options,
        operation.markerField,
      ].includes(name),
  );
  if (writable.length === 0) return `${fault} its input schema declares no properties to carry over.`;
  // Such a field is not named: this reason is shown to agents.
  if (writable.some((name) => resource.hidden.has(name))) {
    return `${fault} a writable field is hidden, so it cannot be carried over.`;
  }
  const unreadable = writable.filter((name) => {
    const field = resource.fields.get(name);
    return field ? field.declared.write_only && !field.declared.appends : resource.http.declared_only;
  });
  return unreadable.length > 0
    ? `${fault} ${unreadable.join(", ")} cannot be read, so it cannot be carried over.`
    : null;
}
