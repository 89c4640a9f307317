import { STANDARD_OPERATIONS, TOOL_KEY } from "@/lib/contract/catalog";
import type { Contract, DeclaredAction, DeclaredResource } from "@/lib/contract/schema/contract";
import { propertiesOf, typesOf } from "@/lib/contract/schema/json-schema";
import { type PatternFault, patternChecker } from "@/lib/contract/schema/pattern";
import { adviseChoices, quote } from "@/lib/platform/choices";
import { type Issue, pointer, under } from "@/lib/platform/errors";
import type { JsonObject } from "@/lib/platform/json";
import { DEEPEST_NESTING, lineageOf, type ResourcesByKey, resourcesByKey } from "./build-app";
import { declaredFields } from "./build-fields";
import { checkJsonSchema } from "./check-json-schema";
import { checkProtocol } from "./check-protocol";

/** An App with one of these keys could declare the gateway's own permissions. */
export const RESERVED_APP_KEYS = ["agent", "approvals", "plans", "catalog", "audit", "config", "members", "tokens"];

/** What the checks of one Contract share. */
type Checking = { key: string; patternFault: PatternFault };

function* duplicates(path: string, key: string, values: readonly string[] = []): Generator<Issue> {
  const seen = new Set<string>();
  for (const [at, value] of values.entries()) {
    if (seen.has(value)) yield { path: `${path}/${at}/${key}`, message: `${quote(value)} is used twice. Rename one.` };
    seen.add(value);
  }
}

function* duplicateKeys(path: string, entries: readonly { key: string }[] = []): Generator<Issue> {
  yield* duplicates(
    path,
    "key",
    entries.map((entry) => entry.key),
  );
}

function* permissionIssues(app: string, path: string, permission: string | undefined): Generator<Issue> {
  if (permission === undefined || permission.startsWith(`${app}.`)) return;
  yield { path, message: `${quote(permission)} is not this App's to declare. Start it with "${app}.".` };
}

function* inputSchemaIssues(app: Checking, path: string, schema: JsonObject | undefined): Generator<Issue> {
  if (!schema) return;
  const issues = checkJsonSchema(schema, app.patternFault);
  yield* under(path, issues);
  if (issues.length === 0 && "type" in schema && !typesOf(schema).includes("object")) {
    yield { path: `${path}/type`, message: 'An input is an object. Write "type": "object".' };
  }
}

function* actionIssues(app: Checking, path: string, actions: readonly DeclaredAction[] = []): Generator<Issue> {
  yield* duplicateKeys(path, actions);
  for (const [at, action] of actions.entries()) {
    if (STANDARD_OPERATIONS.some((kind) => kind === action.key)) {
      yield { path: `${path}/${at}/key`, message: `${quote(action.key)} is a standard operation. Choose another key.` };
    }
    yield* permissionIssues(app.key, `${path}/${at}/permission`, action.permission);
    yield* inputSchemaIssues(app, `${path}/${at}/input_schema`, action.input_schema);
  }
}

function* nestingIssues(resource: DeclaredResource, declared: ResourcesByKey): Generator<Issue> {
  const keys = lineageOf(resource, declared).map((each) => each.key);
  const back = keys.indexOf(resource.key, 1);
  if (back > 0) {
    yield {
      path: "/parent",
      message: `It is its own ancestor: ${keys.slice(0, back + 1).join(" → ")}. Remove a parent.`,
    };
  } else if (new Set(keys).size > DEEPEST_NESTING) {
    yield { path: "/parent", message: `Resources nest at most ${DEEPEST_NESTING} deep. Give it a higher parent.` };
  }
}

function* fieldIssues(resource: DeclaredResource): Generator<Issue> {
  const { fields = {}, mutation, actions = [] } = resource.descriptor ?? {};
  const known = new Set([
    ...declaredFields(resource).keys(),
    ...propertiesOf(mutation?.update_input_schema ?? null),
    ...actions.flatMap(({ sets }) => Object.keys(sets ?? {})),
  ]);
  for (const [name, { follows = [], appends, merge_by, clear_with }] of Object.entries(fields)) {
    const path = pointer("descriptor", "fields", name);
    for (const [at, other] of follows.entries()) {
      if (known.has(other)) continue;
      const message = `${quote(other)} is no field of this Resource. ${adviseChoices(other, [...known])}`;
      yield { path: `${path}/follows/${at}`, message };
    }
    if (appends && (merge_by !== undefined || clear_with !== undefined)) {
      yield { path: `${path}/appends`, message: "What appends is neither merged nor cleared. Remove one of the keys." };
    }
  }
}

function* resourceIssues(app: Checking, resource: DeclaredResource, declared: ResourcesByKey): Generator<Issue> {
  const { descriptor } = resource;
  if (resource.key === TOOL_KEY) {
    yield { path: "/key", message: `"${TOOL_KEY}" is reserved for an App's own tools. Choose another key.` };
  }
  yield* nestingIssues(resource, declared);
  yield* fieldIssues(resource);
  for (const [kind, permission] of Object.entries(resource.permissions ?? {})) {
    yield* permissionIssues(app.key, `/permissions/${kind}`, permission);
  }
  for (const source of ["model", "transfer"] as const) {
    yield* duplicates(
      `/${source}/columns`,
      "name",
      resource[source]?.columns?.map((column) => column.name),
    );
  }
  for (const [key, schema] of Object.entries(descriptor?.mutation ?? {})) {
    yield* inputSchemaIssues(app, `/descriptor/mutation/${key}`, schema);
  }
  yield* actionIssues(app, "/descriptor/actions", descriptor?.actions);
  for (const [name, { schema }] of Object.entries(resource.list?.filters ?? {})) {
    if (schema) yield* under(pointer("list", "filters", name, "schema"), checkJsonSchema(schema, app.patternFault));
  }
  for (const [name, { asc, desc }] of Object.entries(resource.list?.sorts ?? {})) {
    const path = pointer("list", "sorts", name);
    if (!asc && !desc) yield { path, message: "It sends nothing. Give asc, desc or both." };
    if (name.startsWith("-")) yield { path, message: 'A "-" asks for desc. Leave it out of the name.' };
  }
}

/** The faults that each declaration has by itself. */
export function* checkDeclarations(contract: Contract): Generator<Issue> {
  if (RESERVED_APP_KEYS.includes(contract.key.toLowerCase())) {
    yield { path: "/key", message: `${quote(contract.key)} starts the gateway's own permissions. Choose another key.` };
  }
  yield* permissionIssues(contract.key, "/navigation/permission", contract.navigation?.permission);
  yield* duplicateKeys("/resources", contract.resources);
  yield* checkProtocol(contract);
  yield* duplicates(
    "/pinned_tools",
    "name",
    contract.pinned_tools?.map((pin) => pin.name),
  );
  yield* duplicateKeys("/guides", contract.guides);
  const app = { key: contract.key, patternFault: patternChecker() };
  yield* actionIssues(app, "/tools", contract.tools);
  const declared = resourcesByKey(contract);
  for (const [at, resource] of (contract.resources ?? []).entries()) {
    yield* under(`/resources/${at}`, [...resourceIssues(app, resource, declared)]);
  }
}
