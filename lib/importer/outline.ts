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
  /** Whether it has a write that does not delete. */
  readonly canWrite: boolean;
  /** The full names of its operations that delete. */
  readonly deletes: readonly string[];
  /** How central it is to the App: what it offers, and how much is nested in it or refers to it. */
  readonly weight: number;
}

type Action = NonNullable<Contract["tools"]>[number];

function isDeleting(action: Action): boolean {
  return action.method === "DELETE";
}

function writesOf(
  key: string,
  actions: readonly Action[],
  standard: readonly string[],
): Pick<Choice, "canWrite" | "deletes"> {
  const writes = actions.filter(({ effect }) => effect !== "read-only");
  const deletes = [
    ...standard.filter((kind) => kind === "delete"),
    ...writes.filter(isDeleting).map((each) => each.key),
  ];
  return {
    canWrite: standard.includes("create") || standard.includes("update") || !writes.every(isDeleting),
    deletes: deletes.map((each) => `${key}.${each}`),
  };
}

export function choicesOf({ protocol, resources = [], tools = [] }: Contract): Choice[] {
  const pointedAt = resources.flatMap(({ parent, descriptor }) => [
    parent,
    ...new Set(Object.values(descriptor?.fields ?? {}).map(({ references }) => references)),
  ]);
  const choices = resources.map(({ key, parent, descriptor, operations = {} }) => {
    const standard = STANDARD_OPERATIONS.filter((kind) => operations[kind]);
    const actions = descriptor?.actions ?? [];
    return {
      key,
      title: descriptor?.title ?? key,
      parent,
      path: (operations.list ?? operations.detail)?.path?.replace(/:[\w.$-]+\}/g, "}") ?? "",
      operations: standard,
      actions: actions.length,
      ...writesOf(key, actions, standard),
      weight: standard.length + actions.length + 2 * pointedAt.filter((each) => each === key).length,
    };
  });
  const own = {
    key: TOOL_KEY,
    title: protocol === "mcp" ? "Other tools" : "Other calls",
    parent: undefined,
    path: "",
    operations: [],
    actions: tools.length,
    ...writesOf(TOOL_KEY, tools, []),
    weight: 0,
  };
  return tools.length > 0 ? [...choices, own] : choices;
}
