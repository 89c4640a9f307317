import type { RawRecord, Write } from "@/lib/connectors/connector";
import { versionPlaceholder, versionToSend, withVersionInJson } from "@/lib/connectors/shared/added-values";
import type { AppRequest } from "@/lib/upstream/messages";

export function withVersion(request: AppRequest, write: Write, current: RawRecord | null): AppRequest {
  const version = versionToSend(write, current);
  if (version === null) return request;
  const placeholder = versionPlaceholder(write.marker);
  const fill = (text: string): string =>
    write.operation.http.format === "form"
      ? text.replaceAll(placeholder, () => encodeURIComponent(String(version)))
      : withVersionInJson(text, write.marker, version);
  const { query, body } = request;
  return {
    ...request,
    query: query.map(([name, value]) => [name, value === placeholder ? String(version) : value]),
    body: body && { ...body, text: fill(body.text) },
  };
}
