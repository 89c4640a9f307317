import type { Statement } from "@/lib/access/policy";
import { type Applying, indexBy, isSame, noteChange, noteRemoval } from "./applying";
import { patternsToStore } from "./connection-patterns";
import type { Located } from "./schema";

export async function applyPolicies(applying: Applying, entries: readonly Located<"policies">[]): Promise<void> {
  const { tx } = applying;
  const rows = indexBy(await tx.policy.findMany(), (row) => row.name);
  for (const { removed, entry, path } of entries) {
    const { name } = entry;
    const row = rows.get(name);
    if (removed) {
      if (!row) continue;
      await tx.policy.deleteMany({ where: { name } });
      noteRemoval(applying, "policy", name);
      applying.removed.policy.set(name, path);
      continue;
    }
    const old = (row?.statements ?? []) as Statement[];
    const statements = entry.statements.map((statement, at) => {
      const stored = [...old.slice(at, at + 1), ...old].flatMap(({ connections }) => connections);
      const connections = patternsToStore(
        applying,
        `${path}/statements/${at}/connections`,
        statement.connections,
        stored,
      );
      return { ...statement, connections };
    });
    if (row && isSame(old, statements)) continue;
    await tx.policy.deleteMany({ where: { name } });
    await tx.policy.create({ data: { name, statements } });
    noteChange(applying, "policy", name, row !== undefined, { statements });
  }
}
