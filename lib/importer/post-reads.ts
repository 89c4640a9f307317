import { TOOL_KEY } from "@/lib/contract/catalog";
import type { Contract, DeclaredAction, DeclaredCall, DeclaredResource } from "@/lib/contract/schema/contract";
import { fillTemplate } from "@/lib/contract/template";
import { filterKeys } from "@/lib/contract/values";

// A POST that is called read-only skips review. An import only guesses that, so a person confirms each such route.

export interface PostRead {
  /** Its path, without the fields that fill its parameters. */
  readonly route: string;
  /** The full names of the operations that call it. */
  readonly operations: readonly string[];
}

const routeOf = (path = ""): string => fillTemplate(path, ({ name }) => `{${name}}`);
const isPostRead = ({ method, effect }: DeclaredCall): boolean => method === "POST" && effect === "read-only";

/** Every route that the Contract calls by POST without approval. */
export function postReadsOf({ resources = [], tools }: Contract): PostRead[] {
  const routes = new Map<string, string[]>();
  const holders: DeclaredResource[] = [...resources, { key: TOOL_KEY, descriptor: { actions: tools } }];
  for (const { key, operations = {}, descriptor } of holders) {
    const calls: DeclaredCall[] = [
      { ...operations.list, key: "list" },
      { ...operations.detail, key: "detail" },
      ...(descriptor?.actions ?? []),
    ];
    for (const call of calls.filter(isPostRead)) {
      for (const route of [call.path, ...(call.count_path ? [call.count_path] : [])].map(routeOf))
        routes.set(route, [...(routes.get(route) ?? []), `${key}.${call.key}`]);
    }
  }
  return [...routes].map(([route, operations]) => ({ route, operations }));
}

/**
 * The Contract in which only the `confirmed` routes are read by POST. Any other action or tool waits for approval, and a
 * list or a detail is left out. What `earlier` had on such a route is kept.
 */
export function keepConfirmed(contract: Contract, confirmed: ReadonlySet<string>, earlier?: Contract): Contract {
  const declined = new Set(postReadsOf(contract).flatMap(({ route }) => (confirmed.has(route) ? [] : [route])));
  if (declined.size === 0) return contract;
  const isDeclined = (call: DeclaredCall = {}): boolean => call.method === "POST" && declined.has(routeOf(call.path));

  const asWrites = (
    actions: readonly DeclaredAction[] = [],
    before: readonly DeclaredAction[] = [],
  ): DeclaredAction[] => {
    const lost = before.filter((old) => isDeclined(old) && !actions.some(({ key }) => key === old.key));
    return [...actions, ...lost].map((action) => {
      const { effect: _, ...write } = action;
      return isPostRead(action) && isDeclined(action) ? write : action;
    });
  };
  const resources = contract.resources?.map((resource): DeclaredResource => {
    const { list, detail, ...writes } = resource.operations ?? {};
    const before = earlier?.resources?.find(({ key }) => key === resource.key);
    const actions = asWrites(resource.descriptor?.actions, before?.descriptor?.actions);
    const isKept = (key: string): boolean => key !== "count_path" || !declined.has(routeOf(list?.count_path));
    const operations = {
      ...(list && !isDeclined(list) && { list: filterKeys(list, isKept) }),
      ...(detail && !isDeclined(detail) && { detail }),
      ...writes,
    };
    const { list: _, ...withoutFilters } = resource;
    return {
      ...(isDeclined(list) ? withoutFilters : resource),
      ...(resource.operations && { operations }),
      ...(actions.length > 0 && { descriptor: { ...resource.descriptor, actions } }),
    };
  });
  const tools = asWrites(contract.tools, earlier?.tools);
  return { ...contract, ...(resources && { resources }), ...(tools.length > 0 && { tools }) };
}

export function routesOf(reads: readonly PostRead[]): Set<string> {
  return new Set(reads.map(({ route }) => route));
}
