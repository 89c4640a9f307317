import { loadRoles, requirePermission } from "@/lib/access/member";
import { holds } from "@/lib/access/permissions";
import { followRenames } from "@/lib/plans/rules/budget";
import { loadRules, type RuleDefinition } from "@/lib/plans/rules/rule";
import { type Applying, isSame, lookUp, noteChange } from "./applying";
import { patternsToStore } from "./connection-patterns";

export async function applyRules(applying: Applying, given: readonly RuleDefinition[]): Promise<void> {
  const { tx, member } = applying;
  const old = (await loadRules(tx)).map(({ author, authorId, ...definition }) => ({ author, authorId, definition }));
  const rules = given.map((rule, at) => {
    if (!rule.connections) return rule;
    const stored = old.find(({ definition }) => definition.name === rule.name)?.definition.connections ?? [];
    return { ...rule, connections: patternsToStore(applying, `/rules/${at}/connections`, rule.connections, stored) };
  });
  const roles = await loadRoles(tx);
  const data = rules.map((definition, position) => {
    // An unchanged rule stays its author's, unless it is a standing approval that has lapsed with their rights.
    const kept = old.find((rule) => isSame(rule.definition, definition));
    const stands = definition.outcome !== "approve" || (kept?.author && holds(kept.author, "approvals.decide"));
    if (kept && stands) return { position, definition, authorId: kept.authorId };
    // Either lets a Plan pass without anyone who holds the permission, and nobody grants what they do not have.
    if (definition.outcome === "approve" || definition.approvers?.principal)
      requirePermission(member, "approvals.decide");
    for (const [at, role] of definition.approvers?.roles.entries() ?? []) {
      lookUp(applying, `/rules/${position}/approvers/roles/${at}`, "role", roles, role);
    }
    return { position, definition, authorId: member.id };
  });
  const outline = (list: typeof old | typeof data): unknown =>
    list.map(({ definition, authorId }) => [definition, authorId]);
  if (isSame(outline(old), outline(data))) return;
  await followRenames(
    tx,
    old.map(({ definition }) => definition),
    rules,
  );
  await tx.rule.deleteMany();
  await tx.rule.createMany({ data });
  noteChange(applying, "rules", "rules", old.length > 0, { rules: [...rules] });
}
