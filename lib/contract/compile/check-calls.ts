import type { Operation, Resource } from "@/lib/contract/catalog";
import { inputNameOf } from "@/lib/contract/records/written-values";
import { propertiesOf } from "@/lib/contract/schema/json-schema";
import { MARKER_PARAM, paramNames } from "@/lib/contract/template";
import { adviseChoices, quote } from "@/lib/platform/choices";
import { type Issue, pointer } from "@/lib/platform/errors";
import { queryParamNames } from "./build-operation";
import { parentGap } from "./support";

export function* unknownParams(path: string, used: readonly string[], known: readonly string[]): Generator<Issue> {
  for (const name of used.filter((each) => !known.includes(each))) {
    yield { path, message: `Nothing fills {${name}}. ${adviseChoices(name, known)}` };
  }
}

function* methodIssues({ kind, method, effect, body, inputIn, sets }: Operation): Generator<Issue> {
  const isRead = kind === "list" || kind === "detail";
  if (isRead && method !== "GET") yield { path: "/method", message: `A ${kind} only reads. Use GET.` };
  if (isRead && effect !== "read-only") yield { path: "/effect", message: `A ${kind} is read-only. Leave this out.` };
  if (!isRead && kind !== "action") {
    if (method === "GET") yield { path: "/method", message: `A ${kind} writes. Use POST, PUT, PATCH or DELETE.` };
    if (effect === "read-only") {
      yield { path: "/effect", message: `A ${kind} writes, so it cannot be read-only. Choose another effect.` };
    }
  }
  if (kind === "action" && effect === "read-only" && (sets || (method !== "GET" && method !== "POST"))) {
    const cause = sets ? "sets fields" : `uses ${method}`;
    yield { path: "/effect", message: `It ${cause}, and read-only would let it skip approval. Choose another effect.` };
  }
  if (method === "GET" && (inputIn === "body" || Object.keys(body).length > 0)) {
    yield { path: "/method", message: "A GET has no body. Use query, or another method." };
  }
}

function* effectIssues(resource: Resource, operation: Operation): Generator<Issue> {
  const { effect, kind, probe, markerField } = operation;
  if (effect === "idempotent" && !operation.idempotency) {
    yield {
      path: "/effect",
      message: "A repeat is safe only with a key. Add idempotency: {header, retention_seconds}.",
    };
  }
  const canReadBack = operation.sets !== null && operation.takesId && resource.operations.detail.supported;
  if (probe && !markerField) yield { path: "/probe", message: "A probe looks for a marker. Add marker_field." };
  if (effect === "reconcilable" && !probe && (kind === "create" || (kind === "action" && !canReadBack))) {
    const other = kind === "action" ? ", or sets on a record that has a detail" : "";
    yield { path: "/effect", message: `Nothing could show that it was applied. Add marker_field and probe${other}.` };
  }
}

function* versionIssues(resource: Resource, { versionField, onRecord }: Operation): Generator<Issue> {
  if (versionField === null) return;
  const path = "/version_field";
  if (!resource.fields.has(versionField)) {
    yield {
      path,
      message: `Unknown field ${quote(versionField)}. ${adviseChoices(versionField, [...resource.fields.keys()])}`,
    };
  } else if (!onRecord || !resource.operations.detail.supported) {
    yield { path, message: "A version is read from the record, so this needs an existing record with a detail." };
  }
}

function* paramIssues(resource: Resource, operation: Operation): Generator<Issue> {
  const { probe } = operation;
  const inPath = paramNames(operation.path);
  for (const name of inPath.filter((each, at) => inPath.indexOf(each) < at && !resource.contextParams.includes(each))) {
    yield { path: "/path", message: `{${name}} appears twice. Give each parameter a name of its own.` };
  }
  const known = [...resource.contextParams, ...operation.parentParams, ...(operation.takesId ? resource.idParams : [])];
  yield* unknownParams("/query", queryParamNames(operation.query), known);
  if (!probe) return;
  const [inProbePath, inProbeQuery] = [paramNames(probe.path), queryParamNames(probe.query)];
  yield* unknownParams("/probe/path", inProbePath, [...known, MARKER_PARAM]);
  yield* unknownParams("/probe/query", inProbeQuery, [...known, MARKER_PARAM]);
  if (probe.conclusive && ![...inProbePath, ...inProbeQuery].includes(MARKER_PARAM)) {
    const message = "A probe reads one page, so it is conclusive only if it asks for {marker}. Send that in its query.";
    yield { path: "/probe/conclusive", message };
  }
}

function* actionIssues(resource: Resource, action: Operation): Generator<Issue> {
  const gap = parentGap(resource, action, resource.operations.detail.supported);
  if (gap) yield { path: "/path", message: gap };
  const properties = propertiesOf(action.inputSchema);
  const fillable = [...resource.contextParams, ...action.parentParams, ...resource.idParams, ...properties];
  yield* unknownParams("/path", action.inputParams, fillable);
  for (const [field, value] of Object.entries(action.sets ?? {})) {
    const name = inputNameOf(value);
    if (name !== null && !properties.includes(name)) {
      yield {
        path: pointer("sets", field),
        message: `The input has no ${quote(name)}. ${adviseChoices(name, properties)}`,
      };
    }
  }
}

/** The faults of one operation, action or tool, with paths from its declaration. */
export function checkCall(resource: Resource, operation: Operation): Issue[] {
  return [
    ...methodIssues(operation),
    ...effectIssues(resource, operation),
    ...versionIssues(resource, operation),
    ...paramIssues(resource, operation),
    ...(operation.kind === "action" ? actionIssues(resource, operation) : []),
  ];
}
