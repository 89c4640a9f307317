import { STANDARD_OPERATIONS, TOOL_KEY } from "@/lib/contract/catalog";
import { isConstant } from "@/lib/contract/compile/tool-calls";
import type { Contract, DeclaredAction, DeclaredCall, DeclaredResource } from "@/lib/contract/schema/contract";
import type { Tool } from "@/lib/contract/schema/mcp";
import { bodyParams } from "@/lib/contract/template";
import { canonicalText, filterKeys } from "@/lib/contract/values";
import { mergePiece } from "@/lib/importer/merge-pieces";
import { digest, marksOf, readMarks } from "@/lib/importer/pieces";
import type { Note } from "@/lib/importer/report";
import { claim, compact } from "@/lib/importer/words";
import type { Json, JsonObject } from "@/lib/platform/json";
import { declareTools, pinOf } from "./declare-contract";
import { declareResource, soundSchema } from "./declare-resource";
import { type Pairing, suggestPairings, usesOf } from "./pairing";
import { isHinted, openQuestions, readOnlyTools } from "./read-only";

// The pins hold the tools as they were, so what an import made of them can be made again. Whatever differs from that
// is a person's edit, and this holds for a Contract that was written by hand too.

/** Where `imported` remembers the tools that were offered, so that one which a person removed does not come back. */
const OFFERED = "tools";

export function withOffered(contract: Contract, tools: readonly Tool[]): Contract {
  return { ...contract, imported: { [OFFERED]: tools.map(({ name }) => digest(name)).join(" ") } };
}

export function wasOffered({ imported }: Contract, tool: string): boolean {
  return imported?.[OFFERED]?.split(" ").includes(digest(tool)) ?? false;
}

interface Revising {
  readonly appKey: string;
  readonly before: ReadonlyMap<string, Tool>;
  readonly now: ReadonlyMap<string, Tool>;
  /** Were read-only, and are no longer known to be. */
  readonly withdrawn: ReadonlySet<string>;
  say(about: string, message: string): void;
}

const isSame = (a: Json | undefined, b: Json | undefined): boolean =>
  canonicalText(a ?? null) === canonicalText(b ?? null);

function pairingOf({ key, operations = {} }: DeclaredResource): Pairing {
  const uses = STANDARD_OPERATIONS.flatMap((kind) => {
    const { tool, arguments: given = {} }: DeclaredCall = operations[kind] ?? {};
    const params = bodyParams(given);
    const id = (params.find(({ name }) => name === key) ?? params.at(-1))?.at;
    return tool ? [[kind, { tool, id, fixed: filterKeys(given, (name) => isConstant(given[name] ?? null)) }]] : [];
  });
  return { key, ...Object.fromEntries(uses) };
}

/** Why a call can no longer be made as it is declared, if it cannot. */
function whyLost({ now, withdrawn }: Revising, { tool, probe }: DeclaredCall, isRead: boolean): string | null {
  const gone = [tool, probe?.tool].find((name) => name !== undefined && !now.has(name));
  if (gone) return `Removed: the server no longer has ${gone}.`;
  const read = [isRead ? tool : undefined, probe?.tool].find((name) => name !== undefined && withdrawn.has(name));
  return read ? `Removed: the server no longer says that ${read} only reads, and you have not confirmed it.` : null;
}

function reviseAction(revising: Revising, holder: string, action: DeclaredAction): DeclaredAction[] {
  const about = `${holder}.${action.key}`;
  const [before, now] = [revising.before, revising.now].map((tools) => tools.get(action.tool ?? ""));
  const lost = whyLost(revising, action, false);
  if (lost) revising.say(about, lost);
  if (lost || !before || !now) return [];
  const { effect, input_schema, ...rest } = action;
  const isWithdrawn = effect === "read-only" && revising.withdrawn.has(now.name);
  if (isWithdrawn) revising.say(about, "It needs approval from now on: the server no longer says that it only reads.");
  const isOwn = input_schema !== undefined && !isSame(input_schema, soundSchema(before, action.mcp?.input_at));
  if (isOwn && !isSame(before.input_schema, now.input_schema))
    revising.say(about, "Your input schema is kept, although the server changed its own.");
  const schema = isOwn ? input_schema : soundSchema(now, action.mcp?.input_at);
  return [{ ...rest, ...(effect && !isWithdrawn && { effect }), ...(schema && { input_schema: schema }) }];
}

/** `gained` has the roles that new tools can take. */
function reviseResource(revising: Revising, yours: DeclaredResource, gained: Pairing | undefined): DeclaredResource {
  const { appKey, before, now, say } = revising;
  const { key } = yours;
  const pairing = pairingOf(yours);
  const staying = usesOf(pairing).filter(([, { tool }]) => now.has(tool));
  // No pin has an output schema, so none may count on the other side.
  const pins = new Map([...now].map(([name, tool]) => [name, pinOf(tool)]));
  const made = declareResource(appKey, pairing, before, () => {});
  const gone = new Map([...before].filter(([name]) => !now.has(name)));
  const next = { ...pairing, ...gained, ...Object.fromEntries(staying), key };
  const fresh = declareResource(appKey, next, new Map([...gone, ...pins]), () => {});
  const merging = {
    source: "server" as const,
    madeAt: readMarks(marksOf(made as JsonObject)),
    say: (path: string, message: string) => say(key + path, message),
  };
  const merged = mergePiece(merging, "", yours as JsonObject, fresh as JsonObject) as DeclaredResource;

  const operations = { ...merged.operations };
  for (const kind of STANDARD_OPERATIONS) {
    const call: DeclaredCall = (operations[kind] as DeclaredCall)?.in_list
      ? (merged.operations?.list ?? {})
      : (operations[kind] ?? {});
    const lost = whyLost(revising, call, kind === "list" || kind === "detail");
    if (!lost) continue;
    say(`${key}.${kind}`, lost);
    delete operations[kind];
  }
  const actions = yours.descriptor?.actions?.flatMap((action) => reviseAction(revising, key, action));
  return {
    ...merged,
    ...(merged.operations && { operations }),
    ...(actions && { descriptor: { ...merged.descriptor, actions } }),
  };
}

/** A guide's step keeps its text when the operation that it names is gone. */
function withLiveGuides(contract: Contract): Contract {
  const { resources = [], tools = [], guides } = contract;
  const names = new Set([
    ...tools.map(({ key }) => `${TOOL_KEY}.${key}`),
    ...resources.flatMap(({ key, operations = {}, descriptor }) =>
      [...Object.keys(operations), ...(descriptor?.actions ?? []).map((each) => each.key)].map(
        (name) => `${key}.${name}`,
      ),
    ),
  ]);
  const live = guides?.map((guide) => ({
    ...guide,
    steps: guide.steps.map((step) => (names.has(step.work_action ?? "") ? step : { text: step.text })),
  }));
  return { ...contract, ...(live && { guides: live }) };
}

function sayWhatChanged({ before, now, say }: Revising, reads: ReadonlySet<string>, added: readonly Tool[]): void {
  for (const tool of now.values()) {
    const pin = before.get(tool.name);
    if (!pin) continue;
    const parts = { description: "description", input_schema: "input schema", hints: "hints" } as const;
    const changed = Object.entries(parts).flatMap(([part, words]) =>
      isSame(pin[part as keyof typeof parts], tool[part as keyof typeof parts]) ? [] : [words],
    );
    if (changed.length > 0) say(tool.name, `Pinned anew. Changed: ${changed.join(", ")}.`);
    if (isHinted(tool) && !isHinted(pin) && !reads.has(tool.name))
      say(tool.name, "It does not become read-only, although the server now says that it only reads.");
  }
  for (const tool of added) {
    const doubt = isHinted(tool) ? " The server says that it only reads, which counts once you confirm it." : "";
    say(tool.name, reads.has(tool.name) ? "Added, as read-only." : `Added. It needs approval.${doubt}`);
  }
}

/** `yours` with the server's present tools as its pins. `confirmed` counts only for those of `openQuestions`. */
export function reviseContract(
  yours: Contract,
  tools: readonly Tool[],
  { readOnly: confirmed, leftOut }: Record<"readOnly" | "leftOut", ReadonlySet<string>>,
  notes: Note[],
): Contract {
  const { added: unpinned, doubted } = openQuestions(yours, tools);
  const added = unpinned.filter(({ name }) => !leftOut.has(name) && (confirmed.has(name) || !wasOffered(yours, name)));
  const addedNames = new Set(added.map(({ name }) => name));
  const withdrawn = new Set(doubted.map(({ name }) => name).filter((name) => !confirmed.has(name)));
  const reads = new Set(
    [...readOnlyTools(yours), ...[...addedNames].filter((name) => confirmed.has(name))].filter(
      (name) => !withdrawn.has(name),
    ),
  );
  const revising: Revising = {
    appKey: yours.key,
    before: new Map(yours.pinned_tools?.map((pin) => [pin.name, pin])),
    now: new Map(tools.map((tool) => [tool.name, tool])),
    withdrawn,
    say: (about, message) => void notes.push({ kind: "merge", about, message }),
  };
  sayWhatChanged(revising, reads, added);

  // Only a new tool takes a new role. One that agents already call keeps its name, its permission and its effect.
  const suggested = suggestPairings(tools, ({ name }) => reads.has(name));
  const newUses = (pairing: Pairing) => usesOf(pairing).filter(([, { tool }]) => addedNames.has(tool));
  const resources = (yours.resources ?? []).map((resource) => {
    const own = usesOf(pairingOf(resource)).map(([, { tool }]) => tool);
    const kin = suggested.find((each) => usesOf(each).some(([, { tool }]) => own.includes(tool)));
    return reviseResource(revising, resource, kin && { key: resource.key, ...Object.fromEntries(newUses(kin)) });
  });
  const keys = new Set(resources.map(({ key }) => key));
  for (const pairing of suggested.filter((each) => newUses(each).length === usesOf(each).length)) {
    const key = claim(keys, pairing.key);
    const guess = (message: string): void => void notes.push({ kind: "guess", about: key, message });
    resources.push(declareResource(yours.key, { ...pairing, key }, revising.now, guess));
  }

  const paired = new Set(resources.flatMap((each) => usesOf(pairingOf(each)).map(([, { tool }]) => tool)));
  const kept = (yours.tools ?? []).flatMap((action) => reviseAction(revising, TOOL_KEY, action));
  const taken = (yours.tools ?? []).map(({ key }) => key);
  const fresh = added.filter(({ name }) => !paired.has(name));
  const revised = compact({
    ...yours,
    resources,
    tools: [...kept, ...declareTools(yours.key, fresh, reads, notes, taken)],
    pinned_tools: tools.map(pinOf),
  });
  return withLiveGuides(revised);
}
