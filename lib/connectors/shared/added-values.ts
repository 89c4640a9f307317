import type { RawRecord, Write } from "@/lib/connectors/connector";
import type { Operation, Resource, Target } from "@/lib/contract/catalog";
import { readField } from "@/lib/contract/records/fields";
import { asFieldType, typedValue } from "@/lib/contract/records/target";
import { fillTemplate } from "@/lib/contract/template";
import { textOf, withValue } from "@/lib/contract/values";
import { Problem } from "@/lib/platform/errors";
import { type Json, type JsonObject, stringifyJson } from "@/lib/platform/json";

// The fields that the gateway adds to a write's input.

/** Adds the fields by which a create names its parent. */
export function withParentFields(
  resource: Resource,
  operation: Operation,
  target: Target,
  values: JsonObject,
): JsonObject {
  if (operation.kind !== "create") return values;
  return operation.parentFields.reduce((result, [field, pattern]) => {
    const text = fillTemplate(pattern, (param) => String(typedValue(resource, target, param)));
    const value = asFieldType(resource, field, text);
    return withValue(result, resource.fields.has(field) ? [field] : field.split("."), value);
  }, values);
}

/** Stands for the record's version in a stored payload. An agent cannot know the marker, so no input can look like it. */
export function versionPlaceholder(marker: string): string {
  return `version-when-sent-${marker.slice(0, 8)}`;
}

/** The marker, and what stands for the version until the write is sent. */
export function markedFields({ markerField, versionField }: Operation, marker: string | undefined): JsonObject {
  if (marker === undefined) return {};
  return {
    ...(markerField && { [markerField]: marker }),
    ...(versionField && { [versionField]: versionPlaceholder(marker) }),
  };
}

/** The one value that approval does not cover: the version of the record that passed the stale check. */
export function versionToSend({ resource, operation: { versionField } }: Write, current: RawRecord | null): Json {
  if (!versionField) return null;
  const version = (current && readField(resource, current.raw, versionField)) ?? null;
  if (textOf(version) !== null) return version;
  const fault = `The ${resource.key} holds no value in ${versionField}, so the write cannot name its version.`;
  throw new Problem("unsupported_operation", `${fault} An owner must check version_field in the Contract.`);
}

export function withVersionInJson(text: string, marker: string, version: Json): string {
  return text.replaceAll(`"${versionPlaceholder(marker)}"`, () => stringifyJson(version));
}
