import {
  type App,
  type Dialect,
  type Operation,
  type Resource,
  STANDARD_OPERATIONS,
  TOOL_KEY,
} from "@/lib/contract/catalog";
import { isHidden } from "@/lib/contract/hidden";
import { fieldsIn, fillFields, isTemplate, readsHidden } from "@/lib/contract/records/label";
import type { Contract, DeclaredAction, DeclaredResource } from "@/lib/contract/schema/contract";
import { type PatternFault, patternChecker } from "@/lib/contract/schema/pattern";
import { paramNames } from "@/lib/contract/template";
import { adviseChoices, quote } from "@/lib/platform/choices";
import { type Issue, pointer, under } from "@/lib/platform/errors";
import { resourcesByKey, supportedOperations } from "./build-app";
import { declaredFields } from "./build-fields";
import { queryParamNames, type Speaker } from "./build-operation";
import { checkCall, sharedRouteIssues, sharedToolIssues, unknownParams } from "./check-calls";
import { checkJsonSchema } from "./check-json-schema";
import { uriOf } from "./match-routes";
import { pagingParams } from "./paging-params";
import { mayBeSameCall } from "./tool-calls";

/** No value of a record may choose the scheme or the host of its link. */
const LINK_START = /^(\/(?!\/)|https?:\/\/[^/{}\s]+\/)/i;

/** What the checks of one App share. */
interface Linking {
  /** The standard operation that a call's route or tool belongs to, if any. */
  ownerOf(call: Operation): Operation | undefined;
  /** The operations that call the same tool as this one, or as its probe. */
  sharersOf(call: Operation): Operation[];
  readonly patternFault: PatternFault;
}

function* unknown(path: string, what: string, name: string | undefined, known: ReadonlySet<string>): Generator<Issue> {
  if (name === undefined || known.has(name)) return;
  yield { path, message: `Unknown ${what} ${quote(name)}. ${adviseChoices(name, [...known])}` };
}

function* paginationIssues(path: string, { http, mcp }: Speaker = {}): Generator<Issue> {
  const pagination: Partial<Dialect["pagination"]> | undefined = (http ?? mcp)?.pagination;
  const needed = pagination?.style === "cursor" ? "cursor_at" : pagination?.style === "next_url" ? "next_at" : null;
  if (needed && pagination?.[needed] === undefined) {
    const message = "Missing. Give the JSON Pointer at which an answer says what comes next.";
    yield { path: `${path}/${http ? "http" : "mcp"}/pagination/${needed}`, message };
  }
}

function* nameIssues(declared: DeclaredResource, keys: ReadonlySet<string>): Generator<Issue> {
  yield* unknown("/parent", "Resource", declared.parent, keys);
  for (const [name, field] of Object.entries(declared.descriptor?.fields ?? {})) {
    yield* unknown(pointer("descriptor", "fields", name, "references"), "Resource", field.references, keys);
    if (field.name_at !== undefined && field.references === undefined) {
      const message = 'Needs "references": a name is shown only to those who may read the Resource that it names.';
      yield { path: pointer("descriptor", "fields", name, "name_at"), message };
    }
  }
  const fields = new Set(declaredFields(declared).keys());
  for (const key of ["display_field", "url_field"] as const) {
    const text = declared.descriptor?.[key];
    for (const name of text === undefined ? [] : fieldsIn(text)) {
      if (!fields.has(name)) yield* unknown(`/descriptor/${key}`, "field", name.split(".")[0], fields);
    }
  }
  for (const [name, { verify }] of Object.entries(declared.list?.filters ?? {})) {
    yield* unknown(pointer("list", "filters", name, "verify", "field"), "field", verify?.field, fields);
  }
  yield* paginationIssues("", declared);
  yield* paginationIssues("/operations/list", declared.operations?.list);
}

function* templateIssues(resource: Resource): Generator<Issue> {
  for (const [key, template] of Object.entries({
    display_field: resource.displayField,
    url_field: resource.urlField,
  })) {
    if (template === null || !isTemplate(template)) continue;
    const path = `/descriptor/${key}`;
    if (isTemplate(fillFields(template, () => ""))) {
      yield { path, message: 'Braces must come in pairs around the name of a field, as in "{id}".' };
    } else if (key === "url_field" && !LINK_START.test(template)) {
      yield { path, message: 'A template must start with "/", or with "https://" or "http://", a fixed host and "/".' };
    }
    for (const field of fieldsIn(template).filter((each) => readsHidden(resource, each))) {
      yield { path, message: `The field ${quote(field)} is hidden. Take it out of the template.` };
    }
  }
}

function* listIssues(resource: Resource): Generator<Issue> {
  const known = [...resource.contextParams, ...resource.parentParams];
  yield* unknownParams("/list/query", queryParamNames(resource.list.scope), known);
  for (const [field, pattern] of resource.parentMatch.flat()) {
    yield* unknownParams(pointer("parent_match", field), paramNames(pattern), known);
  }
  const { list } = resource.operations;
  const taken = list.supported ? pagingParams(list.http.pagination) : [];
  for (const [name, { param }] of resource.list.filters) {
    if (taken.includes(param)) {
      yield { path: pointer("list", "filters", name), message: `Paging sets ${quote(param)}. Remove this filter.` };
    }
  }
}

/** `hasOwnSchema` is false where the input's schema, if there is one, is the pinned tool's. */
function* callIssues(resource: Resource, call: Operation, hasOwnSchema: boolean, linking: Linking): Generator<Issue> {
  yield* checkCall(resource, call);
  if (call.tool === null) return;
  yield* sharedToolIssues(call, linking.sharersOf(call));
  const [fault] = hasOwnSchema || !call.inputSchema ? [] : checkJsonSchema(call.inputSchema, linking.patternFault);
  if (!fault) return;
  const cure = "Give this operation an input schema of its own.";
  yield { path: "/tool", message: `The tool's schema cannot be used at "${fault.path}". ${fault.message} ${cure}` };
}

function* actionIssues(
  path: string,
  resource: Resource,
  actions: DeclaredAction[],
  linking: Linking,
): Generator<Issue> {
  for (const [at, { key, input_schema }] of actions.entries()) {
    const action = resource.actions.get(key);
    // Of two with one key, which is a fault of its own, only the last was built.
    if (!action || actions.findLastIndex((other) => other.key === key) !== at) continue;
    yield* under(`${path}/${at}`, [...callIssues(resource, action, input_schema !== undefined, linking)]);
    const owner = linking.ownerOf(action);
    if (owner && resource.key === TOOL_KEY) {
      yield {
        path: `${path}/${at}/${action.tool ? "tool" : "path"}`,
        message: `This is the ${action.tool ? "tool" : "route"} of ${owner.name}. Remove the tool, and call that.`,
      };
    } else if (owner && !action.tool && owner.effect !== "read-only" && action.effect === "read-only") {
      const message = `This is the route of ${owner.name}, and read-only would let it skip approval. Choose another effect.`;
      yield { path: `${path}/${at}/effect`, message };
    }
  }
}

function* resourceIssues(declared: DeclaredResource, resource: Resource, linking: Linking): Generator<Issue> {
  for (const { name, field } of resource.idFields) {
    const source = field ?? (resource.fields.has(name) ? name : "id");
    if (isHidden(resource.hidden, source)) {
      const message = "Ids are made from this field, and agents see ids. Do not hide it, or use another in the route.";
      yield { path: pointer("descriptor", "fields", source, "hidden"), message };
    }
  }
  yield* templateIssues(resource);
  yield* listIssues(resource);
  for (const kind of STANDARD_OPERATIONS) {
    const operation = resource.operations[kind];
    const hasOwnSchema = `${kind}_input_schema` in (declared.descriptor?.mutation ?? {});
    if (operation.supported)
      yield* under(`/operations/${kind}`, [...callIssues(resource, operation, hasOwnSchema, linking)]);
  }
  yield* actionIssues("/descriptor/actions", resource, declared.descriptor?.actions ?? [], linking);
}

/** The faults that show only when declarations are put together. */
export function* checkLinks(contract: Contract, app: App): Generator<Issue> {
  const operations = [...app.resources.values()].flatMap(supportedOperations);
  const routeKey = ({ method, path }: Operation): string => `${method === "PUT" ? "PATCH" : method} ${uriOf(path, [])}`;
  const owners = new Map(operations.filter(({ kind }) => kind !== "action").map((each) => [routeKey(each), each]));
  const byTool = new Map<string | null | undefined, Operation[]>();
  for (const each of operations) if (each.tool) byTool.set(each.tool, [...(byTool.get(each.tool) ?? []), each]);
  const linking: Linking = {
    ownerOf: (call) =>
      call.tool === null
        ? owners.get(routeKey(call))
        : byTool.get(call.tool)?.find((other) => other.kind !== "action" && mayBeSameCall(call, other)),
    sharersOf: ({ tool, probe }) => [tool, probe?.tool].flatMap((name) => byTool.get(name) ?? []),
    patternFault: patternChecker(),
  };

  yield* paginationIssues("", contract);
  const resources = contract.resources ?? [];
  const lastByKey = resourcesByKey(contract);
  const keys = new Set(lastByKey.keys());
  for (const [at, declared] of resources.entries()) {
    const resource = lastByKey.get(declared.key) === declared ? app.resources.get(declared.key) : undefined;
    const issues = [...nameIssues(declared, keys), ...(resource ? resourceIssues(declared, resource, linking) : [])];
    yield* under(`/resources/${at}`, [...issues, ...(resource ? sharedRouteIssues(resource, operations) : [])]);
  }
  const tools = app.resources.get(TOOL_KEY);
  if (tools) yield* actionIssues("/tools", tools, contract.tools ?? [], linking);

  const names = new Set(operations.map((operation) => operation.name));
  for (const [at, guide] of app.guides.entries()) {
    for (const [index, step] of guide.steps.entries()) {
      yield* unknown(`/guides/${at}/steps/${index}/work_action`, "or unsupported operation", step.work_action, names);
    }
  }
}
