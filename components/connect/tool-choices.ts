import { ApiError } from "@/components/api/client";
import { STANDARD_OPERATIONS, type StandardOperation } from "@/lib/contract/catalog";
import type { Tool } from "@/lib/contract/schema/mcp";
import { isRead, type Pairing, possiblePairings, suggestPairings, type Use, usesOf } from "@/lib/importer/mcp/pairing";
import { isObject, parseJson } from "@/lib/platform/json";

export const TREATMENTS = { review: "Needs approval", read: "Only reads", out: "Left out" } as const;
export type Treatment = keyof typeof TREATMENTS;
/** By tool. One that is not here needs approval. */
export type Treatments = ReadonlyMap<string, Treatment>;

/** `fixed` is JSON as it is being typed. */
export type UseDraft = { tool: string; id?: string; fixed?: string };
export type PairingDraft = { key: string } & Partial<Record<StandardOperation, UseDraft>>;

export type ToolChoices = {
  key: string;
  treatments: Treatments;
  /** Null until a person edits them, and so long they follow the suggestions. */
  pairings: readonly PairingDraft[] | null;
};

export const NO_CHOICES: ToolChoices = { key: "", treatments: new Map(), pairings: null };

export function treatedAs(treatments: Treatments, wanted: Treatment): string[] {
  return [...treatments].flatMap(([name, treatment]) => (treatment === wanted ? [name] : []));
}

/** A list and a detail run without approval, and a write never does. */
export function canServeAs(kind: StandardOperation, tool: string, treatments: Treatments): boolean {
  return (treatments.get(tool) ?? "review") === (isRead(kind) ? "read" : "review");
}

function kept(tools: readonly Tool[], treatments: Treatments): Tool[] {
  return tools.filter(({ name }) => treatments.get(name) !== "out");
}

export function suggested(tools: readonly Tool[], treatments: Treatments): PairingDraft[] {
  return suggestPairings(kept(tools, treatments), ({ name }) => treatments.get(name) === "read") as PairingDraft[];
}

/** The Resources that the names suggest, each with the tools that would first have to be confirmed as reads. */
export function awaitingReads(tools: readonly Tool[], treatments: Treatments): { key: string; reads: string[] }[] {
  return possiblePairings(kept(tools, treatments)).flatMap((pairing) => {
    const open = usesOf(pairing).filter(([kind, { tool }]) => isRead(kind) && !canServeAs(kind, tool, treatments));
    return open.length > 0 ? [{ key: pairing.key, reads: open.map(([, { tool }]) => tool) }] : [];
  });
}

export function draftUses(pairing: PairingDraft): [StandardOperation, UseDraft][] {
  return STANDARD_OPERATIONS.flatMap((kind) => (pairing[kind] ? [[kind, pairing[kind]] as const] : []));
}

/** Without the uses that a tool can no longer serve. */
export function pairingsOf(tools: readonly Tool[], { treatments, pairings }: ToolChoices): PairingDraft[] {
  return (pairings ?? suggested(tools, treatments)).map((pairing) => ({
    key: pairing.key,
    ...Object.fromEntries(draftUses(pairing).filter(([kind, { tool }]) => canServeAs(kind, tool, treatments))),
  }));
}

function refuse(path: string, message: string): never {
  throw new ApiError({ status: 422, code: "invalid_input", detail: message, issues: [{ path, message }] });
}

function parseUse({ tool, id, fixed }: UseDraft, path: string): Use {
  const use = { tool, id: id || undefined };
  if (!fixed?.trim()) return use;
  try {
    const parsed = parseJson(fixed);
    if (isObject(parsed)) return { ...use, fixed: parsed };
  } catch {
    // It is refused below, as any other value that is no object.
  }
  return refuse(`${path}/fixed`, 'Must be a JSON object, such as {"method": "get"}.');
}

export function parsePairing(draft: PairingDraft, at: number): Pairing {
  const uses = draftUses(draft).map(([kind, use]) => [kind, parseUse(use, `/resources/${at}/${kind}`)]);
  if (uses.length === 0) refuse(`/resources/${at}/key`, "Choose its tools, or remove this Resource.");
  return { key: draft.key.trim(), ...Object.fromEntries(uses) };
}
