import type { RawRecord, Write } from "@/lib/connectors/connector";
import { readField } from "@/lib/contract/records/fields";
import { textOf } from "@/lib/contract/values";
import { Problem } from "@/lib/platform/errors";
import { stringifyJson } from "@/lib/platform/json";
import type { AppRequest } from "@/lib/upstream/messages";

/** Stands for the record's version in a stored request. An agent cannot know the marker, so no input can look like it. */
export function versionPlaceholder(marker: string): string {
  return `version-when-sent-${marker.slice(0, 8)}`;
}

/** Fills in the one value that approval does not cover: the version of the record that passed the stale check. */
export function withVersion(
  request: AppRequest,
  { resource, operation, marker }: Write,
  current: RawRecord | null,
): AppRequest {
  const { versionField } = operation;
  if (!versionField) return request;
  const version = (current && readField(resource, current.raw, versionField)) ?? null;
  const text = textOf(version);
  if (text === null) {
    const fault = `The ${resource.key} holds no value in ${versionField}, so the write cannot name its version.`;
    throw new Problem("unsupported_operation", `${fault} An owner must check version_field in the Contract.`);
  }
  const placeholder = versionPlaceholder(marker);
  const { query, body } = request;
  const [from, to] =
    operation.http.format === "form"
      ? [placeholder, encodeURIComponent(text)]
      : [`"${placeholder}"`, stringifyJson(version)];
  return {
    ...request,
    query: query.map(([name, value]) => [name, value === placeholder ? text : value]),
    body: body && { ...body, text: body.text.replaceAll(from, () => to) },
  };
}
