import { matchesAny } from "@/lib/access/pattern";
import type { Contract } from "@/lib/contract/schema/contract";
import { type Choice, choicesOf } from "@/lib/importer/outline";

/** Each includes those before it. */
export const ACCESS = { read: "Read", write: "Read and write", delete: "Read, write and delete" } as const;
export type Access = keyof typeof ACCESS;

/** What the agent may do with each chosen Resource. */
export type Picked = ReadonlyMap<string, Access>;

/** A short list starts with everything chosen. */
const FEW = 12;

/** `withheld` are the operations that a ready-made App never grants. */
export function accessTo({ canWrite, deletes }: Choice, withheld: readonly string[] = []): Access[] {
  const canDelete = deletes.some((name) => !matchesAny(withheld, name));
  return ["read", ...(canWrite ? (["write"] as const) : []), ...(canDelete ? (["delete"] as const) : [])];
}

/** Deleting is never granted unasked. */
export function withAll(picked: Picked, choices: readonly Choice[]): Picked {
  return new Map([...choices.map(({ key, canWrite }) => [key, canWrite ? "write" : "read"] as const), ...picked]);
}

/** A person has already chosen among an MCP server's tools. What they chose in an earlier import stands. */
export function firstPicked(contract: Contract, earlier?: { contract: Contract; picked: Picked }): Picked {
  const choices = choicesOf(contract);
  const seen = new Set(earlier && choicesOf(earlier.contract).map(({ key }) => key));
  const kept = choices.flatMap((choice) => {
    const access = earlier?.picked.get(choice.key);
    return access ? [[choice.key, accessTo(choice).includes(access) ? access : "read"] as const] : [];
  });
  const unseen = choices.filter(({ key }) => !seen.has(key));
  return withAll(new Map(kept), choices.length <= FEW || contract.protocol === "mcp" ? unseen : []);
}

/** The choice as the API takes it. */
export function grantsOf(
  contract: Contract,
  picked: Picked,
  withheld: readonly string[] = [],
): { writable: string[]; withheld: string[] } {
  const deletes = choicesOf(contract).flatMap(({ key, deletes }) => (picked.get(key) === "write" ? deletes : []));
  return {
    writable: [...picked].flatMap(([key, access]) => (access === "read" ? [] : key)),
    withheld: [...withheld, ...deletes],
  };
}
