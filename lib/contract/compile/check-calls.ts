import type { Operation, Resource } from "@/lib/contract/catalog";
import { propertiesOf } from "@/lib/contract/schema/json-schema";
import { bodyParams, inputNameOf, inputPlaces, MARKER_PARAM, paramNames } from "@/lib/contract/template";
import { adviseChoices, quote } from "@/lib/platform/choices";
import { type Issue, pointer } from "@/lib/platform/errors";
import { queryParamNames } from "./build-operation";
import { uriOf } from "./match-routes";
import { parentGap } from "./support";
import { mayBeSameCall } from "./tool-calls";

export function* unknownParams(path: string, used: readonly string[], known: readonly string[]): Generator<Issue> {
  for (const name of used.filter((each) => !known.includes(each))) {
    yield { path, message: `Nothing fills {${name}}. ${adviseChoices(name, known)}` };
  }
}

function* methodIssues({
  kind,
  method,
  tool,
  effect,
  body,
  addressFields,
  inputIn,
  sets,
}: Operation): Generator<Issue> {
  const isRead = kind === "list" || kind === "detail";
  if (isRead && tool !== null && effect !== "read-only") {
    const message = `A ${kind} runs without approval. Add "effect: read-only" if the tool ${quote(tool)} changes nothing.`;
    yield { path: "/effect", message };
  } else if (isRead && method === "POST" && effect !== "read-only") {
    const message = `A ${kind} runs without approval. Use GET, or add "effect: read-only" if this POST changes nothing.`;
    yield { path: "/method", message };
  } else if (isRead && method !== "GET" && method !== "POST") {
    yield { path: "/method", message: `A ${kind} only reads. Use GET or POST.` };
  } else if (isRead && effect !== "read-only") {
    yield { path: "/effect", message: `A ${kind} is read-only. Leave this out.` };
  }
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
  if (method === "GET" && (inputIn === "body" || Object.keys({ ...body, ...addressFields }).length > 0)) {
    yield { path: "/method", message: "A GET has no body. Use query, or another method." };
  }
}

function* effectIssues(resource: Resource, operation: Operation): Generator<Issue> {
  const { effect, kind, probe, markerField } = operation;
  if (effect === "idempotent" && !operation.idempotency) {
    yield {
      path: "/effect",
      message: `A repeat is safe only with a key. Add idempotency: {${operation.tool ? "argument" : "header"}, retention_seconds}.`,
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
  yield* unknownParams(
    operation.tool ? "/arguments" : "/body",
    bodyParams(operation.addressFields).map((param) => param.name),
    known,
  );
  yield* unknownParams("/count_path", paramNames(operation.countPath ?? ""), known);
  if (!probe) return;
  const [inProbePath, inProbeQuery] = [paramNames(probe.path), queryParamNames(probe.query)];
  yield* unknownParams("/probe/path", inProbePath, [...known, MARKER_PARAM]);
  yield* unknownParams("/probe/query", inProbeQuery, [...known, MARKER_PARAM]);
  const inArguments = bodyParams(probe.arguments).map((param) => param.name);
  yield* unknownParams("/probe/arguments", inArguments, [...known, MARKER_PARAM]);
  if (probe.conclusive && ![...inProbePath, ...inProbeQuery, ...inArguments].includes(MARKER_PARAM)) {
    const message = `A probe reads one page, so it is conclusive only if it asks for {marker}. Send that in its ${probe.tool ? "arguments" : "query"}.`;
    yield { path: "/probe/conclusive", message };
  }
}

function* placementIssues(operation: Operation): Generator<Issue> {
  const { options, bodyField, inputParams, markerField, versionField } = operation;
  const placed = operation.tool ? inputPlaces(operation.addressFields) : [];
  if (options.length === 0 && bodyField === null && placed.length === 0) return;
  const properties = propertiesOf(operation.inputSchema);
  const named = options.map((name, at): [string, string] => [
    `/${operation.tool ? "options" : "query_input"}/${at}`,
    name,
  ]);
  for (const { at, name } of placed)
    if (name !== markerField && name !== versionField) named.push([`/arguments${at}`, name]);
  if (bodyField !== null) named.push(["/body_field", bodyField]);
  for (const [path, name] of named.filter(([, each]) => !properties.includes(each))) {
    yield { path, message: `The input has no ${quote(name)}. ${adviseChoices(name, properties)}` };
  }
  if (bodyField === null) return;
  const fixed = [...Object.keys({ ...operation.body, ...operation.addressFields }), markerField, versionField];
  const homeless = [...properties, ...fixed, ...operation.parentFields.map(([field]) => field)].filter(
    (name) => name !== null && ![bodyField, ...options, ...inputParams].includes(name),
  );
  if (homeless.length > 0)
    yield { path: "/body_field", message: `It is the whole body, which leaves no place for ${homeless.join(", ")}.` };
  if (operation.http.format !== "json") yield { path: "/body_field", message: "It needs the format json." };
}

/** A read by POST runs without approval, so no write may be reached through it. */
export function* sharedRouteIssues(resource: Resource, operations: readonly Operation[]): Generator<Issue> {
  for (const read of [resource.operations.list, resource.operations.detail]) {
    if (!read.supported || read.method !== "POST" || read.effect !== "read-only" || read.tool) continue;
    for (const [key, path] of Object.entries({ path: read.path, count_path: read.countPath })) {
      const isOnRoute = (other: Operation): boolean =>
        other.method === "POST" && path !== null && uriOf(other.path, []) === uriOf(path, []);
      const write = operations.find(
        (other) => other.effect !== "read-only" && other.kind !== "list" && other.kind !== "detail" && isOnRoute(other),
      );
      const message = `This is the route of ${write?.name}, and a ${read.kind} would let it skip approval. Use another.`;
      if (write) yield { path: `/operations/${read.kind}/${key}`, message };
    }
  }
}

/** A tool that one operation writes with must not be reached without approval, or without its diff and its permission. */
export function* sharedToolIssues(call: Operation, operations: readonly Operation[]): Generator<Issue> {
  const writes = operations.filter(
    ({ effect, kind }) => effect !== "read-only" && kind !== "list" && kind !== "detail",
  );
  const cure = "Use another tool, or tell the two apart by a constant in the arguments of each.";
  const reads = {
    "/tool": call.effect === "read-only" && !call.inList ? call : null,
    "/probe/tool": call.probe && { tool: call.probe.tool, addressFields: call.probe.arguments },
  };
  for (const [path, read] of Object.entries(reads)) {
    const write = read && writes.find((other) => mayBeSameCall(read, other));
    if (write)
      yield { path, message: `${write.name} writes with this tool, and a read would let it skip approval. ${cure}` };
  }
}

function* actionIssues(resource: Resource, action: Operation): Generator<Issue> {
  const gap = parentGap(resource, action, resource.operations.detail.supported);
  if (gap) yield { path: action.tool ? "/arguments" : "/path", message: gap };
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
    ...placementIssues(operation),
    ...(operation.kind === "action" ? actionIssues(resource, operation) : []),
  ];
}
