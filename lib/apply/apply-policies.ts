import { type Applying, indexBy, isSame, noteChange, noteRemoval } from "./applying";
import type { Located } from "./schema";

export async function applyPolicies(applying: Applying, entries: readonly Located<"policies">[]): Promise<void> {
  const { tx } = applying;
  const rows = indexBy(await tx.policy.findMany(), (row) => row.name);
  for (const { removed, entry } of entries) {
    const { name } = entry;
    const row = rows.get(name);
    if (removed ? !row : row && isSame(row.statements, entry.statements)) continue;
    await tx.policy.deleteMany({ where: { name } });
    if (removed) noteRemoval(applying, "policy", name);
    else {
      await tx.policy.create({ data: entry });
      noteChange(applying, "policy", name, row !== undefined, { statements: entry.statements });
    }
  }
}
