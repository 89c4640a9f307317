import { type App, type Operation, type Resource, TOOL_KEY } from "@/lib/contract/catalog";
import type { Contract, DeclaredResource } from "@/lib/contract/schema/contract";
import { buildResource, type Surroundings } from "./build-resource";
import { routesByController } from "./match-routes";
import type { Restrictions } from "./restrictions";
import { pinsOf } from "./tool-calls";

export const DEEPEST_NESTING = 8;

export type ResourcesByKey = ReadonlyMap<string, DeclaredResource>;

export function resourcesByKey(contract: Contract): ResourcesByKey {
  return new Map((contract.resources ?? []).map((resource) => [resource.key, resource]));
}

/** A Resource and its ancestors, nearest first. It stops one past the limit, so a cycle ends too. */
export function lineageOf(resource: DeclaredResource, declared: ResourcesByKey): DeclaredResource[] {
  const lineage: DeclaredResource[] = [];
  let next: DeclaredResource | undefined = resource;
  while (next && lineage.length <= DEEPEST_NESTING) {
    lineage.push(next);
    next = declared.get(next.parent ?? "");
  }
  return lineage;
}

function reasonToLeaveOut(resource: DeclaredResource, declared: ResourcesByKey): string | null {
  const lacks = [...(resource.model ? [] : ["model"]), ...(resource.permissions ? [] : ["permissions"])];
  if (lacks.length > 0) return `It declares no ${lacks.join(" and no ")}. A Resource needs both to take part.`;
  const lineage = lineageOf(resource, declared);
  const isRooted = lineage.length <= DEEPEST_NESTING && lineage.at(-1)?.parent === undefined;
  if (isRooted && lineage.every((each) => each.model && each.permissions)) return null;
  return `It can be reached only through its parent, ${resource.parent}, which is left out.`;
}

function toolResource({ tools, name }: Contract): DeclaredResource {
  const descriptor = {
    title: "Tools",
    description: `The tools of ${name} that belong to no Resource.`,
    actions: tools,
  };
  return { key: TOOL_KEY, descriptor, http: { declared_only: false } };
}

/** Refuses nothing, and ends for any Contract of the right shape. */
export function buildApp(contract: Contract, restrictions: Restrictions): App {
  const declared = resourcesByKey(contract);
  const leftOut = new Map<string, string>();
  for (const resource of declared.values()) {
    const reason = reasonToLeaveOut(resource, declared);
    if (reason) leftOut.set(resource.key, reason);
  }
  const takesPart = (key: string): boolean => declared.has(key) && !leftOut.has(key);
  const around: Surroundings = {
    contract,
    restrictions,
    controllers: routesByController(contract),
    pins: pinsOf(contract),
    takesPart,
  };

  const resources = new Map<string, Resource>();
  for (const resource of declared.values()) {
    if (!takesPart(resource.key)) continue;
    for (const each of lineageOf(resource, declared).reverse()) {
      if (resources.has(each.key)) continue;
      resources.set(each.key, buildResource(around, each, resources.get(each.parent ?? "") ?? null));
    }
  }
  if (contract.tools?.length) resources.set(TOOL_KEY, buildResource(around, toolResource(contract), null));

  return {
    key: contract.key,
    name: contract.name,
    description: contract.description ?? "",
    protocol: contract.protocol ?? "http",
    pins: around.pins,
    whoAmI: contract.who_am_i ?? null,
    context: contract.context ?? [],
    resources,
    leftOut: [...leftOut].map(([key, reason]) => ({ key, reason })),
    notOffered: [
      ...(contract.not_offered ?? []),
      ...[...leftOut].map(([key, reason]) => ({
        name: key,
        description: declared.get(key)?.descriptor?.title,
        reason: `The Contract leaves this Resource out. ${reason}`,
      })),
    ],
    navigationPermission: contract.navigation?.permission ?? null,
    guides: (contract.guides ?? []).map((guide) => ({ ...guide, summary: guide.summary ?? "" })),
    translations: contract.translations ?? {},
  };
}

/** The operations of a Resource that can be called, its actions included. */
export function supportedOperations(resource: Resource): Operation[] {
  return [
    ...Object.values(resource.operations).filter((operation) => operation.supported),
    ...resource.actions.values(),
  ];
}
