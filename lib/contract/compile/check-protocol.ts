import type { Protocol } from "@/lib/contract/catalog";
import type { Contract, DeclaredCall } from "@/lib/contract/schema/contract";
import { valueAt } from "@/lib/contract/values";
import { adviseChoices, quote } from "@/lib/platform/choices";
import type { Issue } from "@/lib/platform/errors";
import type { JsonObject } from "@/lib/platform/json";

/** The keys that only one protocol has, wherever in a Contract they stand. */
const OWN_KEYS: Record<Protocol, readonly string[]> = {
  http: [
    ...["http", "who_am_i", "routes", "namespace", "method", "path", "query", "body", "count_path", "input_in"],
    ...["query_input", "mask_param", "body_field", "if_match", "pending", "idempotency/header"],
  ],
  mcp: ["mcp", "pinned_tools", "tool", "arguments", "options", "idempotency/argument"],
};

/** What says where an action, a tool or a probe goes. */
const ADDRESS_KEYS = { http: ["method", "path"], mcp: ["tool"] } as const;

type Declared = { path: string; call: DeclaredCall; isStandard: boolean };

function callsOf({ tools = [], resources = [] }: Contract): Declared[] {
  const listed = (path: string, calls: DeclaredCall[]): Declared[] =>
    calls.map((call, at) => ({ path: `${path}/${at}`, call, isStandard: false }));
  return [
    ...listed("/tools", tools),
    ...resources.flatMap(({ operations = {}, descriptor }, at) => [
      ...Object.entries(operations).flatMap(([kind, call]) =>
        call ? [{ path: `/resources/${at}/operations/${kind}`, call, isStandard: true }] : [],
      ),
      ...listed(`/resources/${at}/descriptor/actions`, descriptor?.actions ?? []),
    ]),
  ];
}

/** The faults of a Contract that lacks what its protocol needs, or holds what only the other one has. */
export function* checkProtocol(contract: Contract): Generator<Issue> {
  const protocol = contract.protocol ?? "http";
  const other = protocol === "http" ? "mcp" : "http";
  const pinned = new Set(contract.pinned_tools?.map((pin) => pin.name));

  function* issuesOf(path: string, holder: object & { tool?: string }, needed: readonly string[]): Generator<Issue> {
    const has = (key: string): boolean => valueAt(holder as JsonObject, `/${key}`) !== undefined;
    for (const key of OWN_KEYS[other].filter(has)) {
      const message = `This key is for "protocol: ${other}", and this Contract's is ${protocol}. Leave it out.`;
      yield { path: `${path}/${key}`, message };
    }
    for (const key of needed.filter((each) => !has(each))) {
      yield { path: `${path}/${key}`, message: `Missing. Give its ${key.split("/").at(-1)}.` };
    }
    if (protocol === "mcp" && holder.tool !== undefined && !pinned.has(holder.tool)) {
      const message = `${quote(holder.tool)} is not among pinned_tools. ${adviseChoices(holder.tool, [...pinned])}`;
      yield { path: `${path}/tool`, message };
    }
  }

  yield* issuesOf("", contract, []);
  for (const [at, resource] of (contract.resources ?? []).entries()) yield* issuesOf(`/resources/${at}`, resource, []);
  for (const { path, call, isStandard } of callsOf(contract)) {
    // Only HTTP has a convention by which a standard operation is found.
    const isFound = isStandard && (protocol === "http" || call.in_list);
    const key = call.idempotency ? [protocol === "http" ? "idempotency/header" : "idempotency/argument"] : [];
    yield* issuesOf(path, call, [...(isFound ? [] : ADDRESS_KEYS[protocol]), ...key]);
    if (call.probe) yield* issuesOf(`${path}/probe`, call.probe, ADDRESS_KEYS[protocol].slice(-1));
  }
}
