import { TOOL_KEY } from "@/lib/contract/catalog";
import { DEFAULT_EFFECTS } from "@/lib/contract/compile/build-operation";
import type { Contract, DeclaredAction, DeclaredCall } from "@/lib/contract/schema/contract";
import type { Effect } from "@/lib/contract/schema/effects";
import { fillTemplate } from "@/lib/contract/template";
import { keepConfirmed, postReadsOf, routesOf } from "./post-reads";
import type { Note } from "./report";

// Only a person lets the gateway do more with a call than it could before. Importing again never does.

/** From the effect that lets the gateway do most by itself, to the one that lets it do least. */
const BY_CAUTION: readonly Effect[] = ["read-only", "idempotent", "reconcilable", "non-idempotent"];

const routeOf = ({ method, path = "" }: DeclaredCall): string => `${method} ${fillTemplate(path, () => "{}")}`;

/** By route, because a later import may make an update of an action, or move it to another Resource. */
function actionEffects({ resources = [], tools = [] }: Contract): Map<string, Effect> {
  const actions = [...resources.flatMap(({ descriptor }) => descriptor?.actions ?? []), ...tools];
  return new Map(actions.map((action) => [routeOf(action), action.effect ?? DEFAULT_EFFECTS.action]));
}

/** `merged`, in which no write has a lower effect than it had. Reads by POST are left for `keepUnconfirmedOut`. */
export function keepEffects(earlier: Contract, merged: Contract, notes: Note[]): Contract {
  const asAction = actionEffects(earlier);
  function keep<Call extends DeclaredCall>(about: string, usual: Effect, call: Call, before?: DeclaredCall): Call {
    const [was, is] = [before ? (before.effect ?? usual) : asAction.get(routeOf(call)), call.effect ?? usual];
    const isLower = was !== undefined && BY_CAUTION.indexOf(is) < BY_CAUTION.indexOf(was);
    if (!isLower || (is === "read-only" && call.method === "POST")) return call;
    notes.push({ kind: "merge", about, message: `It stays ${was}, although the document now suggests ${is}.` });
    return { ...call, effect: was };
  }
  const actionsOf = (key: string, actions: DeclaredAction[], before: DeclaredAction[] = []): DeclaredAction[] =>
    actions.map((action) =>
      keep(
        `${key}.${action.key}`,
        DEFAULT_EFFECTS.action,
        action,
        before.find((old) => old.key === action.key),
      ),
    );

  const resources = merged.resources?.map((resource) => {
    const { key, descriptor } = resource;
    const before = earlier.resources?.find((old) => old.key === key);
    const operations = { ...resource.operations };
    for (const kind of ["create", "update", "delete"] as const) {
      const call = operations[kind];
      if (call) operations[kind] = keep(`${key}.${kind}`, DEFAULT_EFFECTS[kind], call, before?.operations?.[kind]);
    }
    const actions = descriptor?.actions && actionsOf(key, descriptor.actions, before?.descriptor?.actions);
    return {
      ...resource,
      ...(resource.operations && { operations }),
      ...(actions && { descriptor: { ...descriptor, actions } }),
    };
  });
  const tools = merged.tools && actionsOf(TOOL_KEY, merged.tools, earlier.tools);
  return { ...merged, ...(resources && { resources }), ...(tools && { tools }) };
}

/** `merged`, without the reads by POST that `earlier` did not have. */
export function keepUnconfirmedOut(earlier: Contract, merged: Contract, notes: Note[]): Contract {
  const confirmed = routesOf(postReadsOf(earlier));
  for (const { route } of postReadsOf(merged).filter((read) => !confirmed.has(read.route))) {
    const message =
      "It looks like a read, and becomes one only if you confirm it in the console or declare it yourself.";
    notes.push({ kind: "merge", about: `POST ${route}`, message });
  }
  return keepConfirmed(merged, confirmed, earlier);
}
