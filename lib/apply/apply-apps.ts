import { loadApp } from "@/lib/bindings/contracts";
import { loadContract } from "@/lib/contract/compile/compile";
import { restrictPlans } from "@/lib/plans/lifecycle/restrict-plans";
import { hashOf } from "@/lib/platform/hash";
import { type Json, stringifyJson } from "@/lib/platform/json";
import { type Applying, indexBy, noteChange, noteRemoval } from "./applying";
import type { Located } from "./schema";

export async function applyApps(applying: Applying, entries: readonly Located<"apps">[]): Promise<void> {
  const { tx, now, member } = applying;
  const rows = indexBy(await tx.app.findMany(), (row) => row.key);
  for (const { removed, entry, path } of entries) {
    const { key } = entry;
    const row = rows.get(key);
    const isLive = row !== undefined && row.removedAt === null;
    if (removed) {
      if (!isLive) continue;
      await tx.app.update({ where: { id: row.id }, data: { removedAt: now } });
      noteRemoval(applying, "app", key);
      applying.removed.app.set(key, path);
      continue;
    }
    const { disabled = false, ...contract } = entry;
    const revision = hashOf(contract);
    if (isLive && row.revision === revision && row.disabled === disabled) continue;

    const data = { key, revision, protocol: contract.protocol ?? "http", disabled, removedAt: null };
    const { id: appId } = await (row ? tx.app.update({ where: { id: row.id }, data }) : tx.app.create({ data }));
    const { resources } = loadContract(contract);
    if (row && row.revision !== revision) await restrictPlans(tx, appId, (await loadApp(tx, row)).resources, resources);
    const readPermissions = [...resources.values()].flatMap((resource) => resource.readPermissions);
    await tx.appRevision.createMany({
      data: [
        { appId, hash: revision, contract: stringifyJson(contract as Json), readPermissions, createdBy: member.email },
      ],
      skipDuplicates: true,
    });
    noteChange(applying, "app", key, isLive, { revision, disabled });
  }
}
