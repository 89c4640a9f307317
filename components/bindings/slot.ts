import type { AssignmentKey } from "@/lib/admin/views/assignment-keys";
import type { AssignmentView, OwnerView } from "@/lib/admin/views/assignments";

/** One cell of the table: an owner and a key, with the Assignment if there has ever been one. */
export type Slot = { column: AssignmentKey; owner: OwnerView; assignment: AssignmentView | undefined };

export function ownerName({ owner, name }: OwnerView): string {
  return name ?? (owner || "The tenant");
}

/** What names the Assignment in a configuration. */
export function identityOf({
  column: { key, scope },
  owner,
}: Slot): Pick<AssignmentKey, "key" | "scope"> & { owner?: string } {
  return { key, scope, owner: owner.owner || undefined };
}

export function isAssigned({ assignment }: Slot): boolean {
  return Boolean(assignment?.version);
}

/** The Assignment as a save would replace it. One that is revoked counts as absent. */
export function readOf({ assignment }: Slot): { connection: string | null; version: string | null } {
  return assignment?.version ? assignment : { connection: null, version: null };
}
