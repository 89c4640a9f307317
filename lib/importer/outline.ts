import { STANDARD_OPERATIONS, TOOL_KEY } from "@/lib/contract/catalog";
import type { Contract } from "@/lib/contract/schema/contract";

/** What a person chooses from: a Resource, or the App's tools. */
export interface Choice {
  readonly key: string;
  readonly title: string;
  readonly parent: string | undefined;
  readonly path: string;
  readonly operations: readonly string[];
  readonly actions: number;
  readonly canWrite: boolean;
}

export function choicesOf({ protocol, resources = [], tools = [] }: Contract): Choice[] {
  const choices = resources.map(({ key, parent, descriptor, operations = {} }) => ({
    key,
    title: descriptor?.title ?? key,
    parent,
    path: (operations.list ?? operations.detail)?.path?.replace(/:[\w.$-]+\}/g, "}") ?? "",
    operations: STANDARD_OPERATIONS.filter((kind) => operations[kind]),
    actions: descriptor?.actions?.length ?? 0,
    canWrite: Boolean(
      operations.create ??
        operations.update ??
        operations.delete ??
        descriptor?.actions?.some(({ effect }) => effect !== "read-only"),
    ),
  }));
  const canWrite = tools.some(({ effect }) => effect !== "read-only");
  const own = {
    key: TOOL_KEY,
    title: protocol === "mcp" ? "Other tools" : "Other calls",
    parent: undefined,
    path: "",
    operations: [],
    actions: tools.length,
    canWrite,
  };
  return tools.length > 0 ? [...choices, own] : choices;
}
