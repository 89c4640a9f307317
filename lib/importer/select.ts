import { TOOL_KEY } from "@/lib/contract/catalog";
import type { Contract, DeclaredResource } from "@/lib/contract/schema/contract";
import { anchorOf } from "@/lib/importer/openapi/infer/anchor";
import type { Note } from "./report";

/** These keys and those of their ancestors, through which alone a nested Resource is reached. */
export function withAncestors(contract: Contract, keys: Iterable<string>): Set<string> {
  const parents = new Map(contract.resources?.map(({ key, parent }) => [key, parent]));
  const all = new Set(keys);
  for (const key of all) all.add(parents.get(key) ?? key);
  return all;
}

function withoutDanglingReferences(resource: DeclaredResource, keys: ReadonlySet<string>): DeclaredResource {
  const { descriptor } = resource;
  if (!descriptor?.fields) return resource;
  const fields = Object.entries(descriptor.fields).map(([name, field]) => {
    const { references, name_at: _, ...rest } = field;
    return [name, references === undefined || keys.has(references) ? field : rest];
  });
  return { ...resource, descriptor: { ...descriptor, fields: Object.fromEntries(fields) } };
}

/** A Contract with only some of its Resources. One whose parent is not kept goes too. */
export function keepResources(contract: Contract, isWanted: (key: string) => boolean): Contract {
  const all = new Map(contract.resources?.map((each) => [each.key, each]));
  const isKept = (key: string, depth = 0): boolean => {
    const parent = all.get(key)?.parent;
    return all.has(key) && isWanted(key) && depth <= all.size && (parent === undefined || isKept(parent, depth + 1));
  };
  const keys = new Set([...all.keys()].filter((key) => isKept(key)));
  const resources = [...all.values()].filter(({ key }) => keys.has(key));
  // Of a Resource that is not kept, a later import need only know that it was offered.
  const dropped = new Set([...all.values()].filter(({ key }) => !keys.has(key)).map(anchorOf));
  const marks = Object.entries(contract.imported ?? {}).map(([anchor, made]) => [
    anchor,
    dropped.has(anchor) ? "" : made,
  ]);
  const guides = contract.guides?.filter(({ steps }) =>
    steps.map(({ work_action }) => work_action?.split(".")[0] ?? "").every((key) => keys.has(key) || !all.has(key)),
  );
  return {
    ...contract,
    ...(guides && { guides }),
    resources: resources.map((each) => withoutDanglingReferences(each, keys)),
    ...(contract.imported && { imported: Object.fromEntries(marks) }),
  };
}

/** The chosen Resources and their ancestors. `tool` stands for the App's tools. */
export function choose(contract: Contract, keys: readonly string[]): Contract {
  const kept = withAncestors(contract, keys);
  const { tools: _, ...withoutTools } = contract;
  return keepResources(kept.has(TOOL_KEY) ? contract : withoutTools, (key) => kept.has(key));
}

/** Tells the notes that still matter from those about Resources that were not chosen. */
export function isAboutAny(all: Contract, chosen: Contract): (note: Note) => boolean {
  const keysOf = ({ resources = [], tools }: Contract): string[] => [
    ...resources.map(({ key }) => key),
    ...(tools ? [TOOL_KEY] : []),
  ];
  const kept = new Set(keysOf(chosen));
  const dropped = new Set(keysOf(all).filter((key) => !kept.has(key)));
  return ({ about }) => !dropped.has(about);
}
