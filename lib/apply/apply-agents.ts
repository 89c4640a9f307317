import { matches } from "@/lib/access/pattern";
import { loadApp } from "@/lib/bindings/contracts";
import { asCrn, connectionNameIn } from "@/lib/bindings/crn";
import type { ContractPins, DeclaredBinding, Manifest } from "@/lib/bindings/manifest";
import { supportedOperations } from "@/lib/contract/compile/build-app";
import { adviseChoices, quote } from "@/lib/platform/choices";
import type { AppRow } from "@/lib/platform/database/rows";
import { pointer } from "@/lib/platform/errors";
import { own } from "@/lib/platform/json";
import { type Applying, indexBy, isSame, lookUp, noteChange, noteFault, noteRemoval, noteWarning } from "./applying";
import { notThisTenants, respellBindings } from "./connection-patterns";
import type { Located } from "./schema";

async function appOf(applying: Applying, path: string, binding: DeclaredBinding): Promise<AppRow | undefined> {
  const { tx, slug } = applying;
  const apps = indexBy(await tx.app.findMany({ where: { removedAt: null } }), (row) => row.key);
  if (binding.crn === undefined) return lookUp(applying, `${path}/app`, "App", apps, binding.app ?? "");
  const name = connectionNameIn(binding.crn, slug);
  if (name === null) return noteFault(applying, `${path}/crn`, notThisTenants(binding.crn));
  const connection = await tx.connection.findFirst({ where: { name, removedAt: null }, include: { app: true } });
  if (!connection) {
    const all = await tx.connection.findMany({ where: { removedAt: null }, select: { name: true } });
    return lookUp(applying, `${path}/crn`, "Connection", new Map(all.map((row) => [row.name, undefined])), name);
  }
  if ((binding.app ?? connection.app.key) === connection.app.key) return connection.app;
  return noteFault(
    applying,
    `${path}/app`,
    `That Connection belongs to the App "${connection.app.key}". Leave "app" out.`,
  );
}

async function checkTools(
  applying: Applying,
  path: string,
  { tools }: Manifest,
  apps: Map<string, AppRow | undefined>,
  contracts: ContractPins,
): Promise<void> {
  for (const [at, { name, needs }] of tools.entries()) {
    if (tools.findIndex((other) => other.name === name) < at)
      noteFault(applying, `${path}/tools/${at}/name`, "An earlier Tool has this name.");
    for (const [needAt, { binding, ops }] of needs.entries()) {
      const needPath = `${path}/tools/${at}/needs/${needAt}`;
      const row = lookUp(applying, `${needPath}/binding`, "binding", apps, binding);
      if (!row) continue;
      const names = [...(await loadApp(applying.tx, row, contracts[row.key])).resources.values()]
        .flatMap(supportedOperations)
        .map((each) => each.name);
      for (const [opAt, op] of ops.entries()) {
        if (names.some((each) => matches(op, each))) continue;
        noteFault(
          applying,
          `${needPath}/ops/${opAt}`,
          `The App has no operation ${quote(op)}. ${adviseChoices(op, names)}`,
        );
      }
    }
  }
}

/** Whoever applies a file for another reason may not know that an agent was held back. */
function warnOfMovedPins(applying: Applying, path: string, old: ContractPins, pins: ContractPins): void {
  for (const [key, revision] of Object.entries(old)) {
    if ((own(pins, key) ?? revision) === revision) continue;
    if (applying.changes.some(({ kind, name }) => kind === "app" && name === key)) continue;
    const cure = `To hold it back, add keep_contracts: [${key}].`;
    noteWarning(applying, path, `This moves the agent to the newest revision of the App "${key}". ${cure}`);
  }
}

/** Applying an agent deploys it against the present revisions of its Contracts, unless it says `keep_contracts`. */
export async function applyAgents(applying: Applying, entries: readonly Located<"agents">[]): Promise<void> {
  const { tx, now, member } = applying;
  const include = { deployments: { orderBy: { number: "desc" }, take: 1 } } as const;
  const rows = indexBy(await tx.agent.findMany({ where: { removedAt: null }, include }), (row) => row.name);
  const policies = indexBy(await tx.policy.findMany(), (row) => row.name);
  for (const { removed, entry, path } of entries) {
    const row = rows.get(entry.name);
    const isLive = row !== undefined;
    if (removed) {
      if (!isLive) continue;
      await tx.agentToken.updateMany({ where: { agentId: row.id, revokedAt: null }, data: { revokedAt: now } });
      await tx.agent.update({ where: { id: row.id }, data: { removedAt: now } });
      noteRemoval(applying, "agent", row.name);
      continue;
    }
    const { name, disabled, keep_contracts, ...given } = entry;
    const manifest = respellBindings(given, (crn) => asCrn(crn, applying.slug));
    const deployed = row?.deployments[0];
    const isUnchanged = isLive && isSame(deployed?.manifest, manifest);
    // An unchanged manifest may name what has been removed since. That must not stand in the way of disabling it.
    const checking = isUnchanged ? { ...applying, issues: [] } : applying;
    for (const [at, policy] of manifest.policies.entries())
      lookUp(checking, `${path}/policies/${at}`, "Policy", policies, policy);
    const apps = new Map<string, AppRow | undefined>();
    for (const [binding, declared] of Object.entries(manifest.bindings)) {
      apps.set(binding, await appOf(checking, path + pointer("bindings", binding), declared));
    }
    const old = (isLive ? deployed?.contracts : {}) as ContractPins;
    const keeps = (key: string): boolean =>
      Array.isArray(keep_contracts) ? keep_contracts.includes(key) : keep_contracts === true;
    const pinned = [...apps.values()].flatMap((app) =>
      app ? [[app.key, (keeps(app.key) && own(old, app.key)) || app.revision]] : [],
    );
    const contracts: ContractPins = { ...(isUnchanged && old), ...Object.fromEntries(pinned) };
    await checkTools(checking, path, manifest, apps, contracts);
    if (Array.isArray(keep_contracts)) {
      const used = new Map(Object.entries({ ...old, ...contracts }));
      for (const [at, key] of keep_contracts.entries())
        lookUp(applying, `${path}/keep_contracts/${at}`, "bound App", used, key);
    }
    if (keep_contracts === undefined) warnOfMovedPins(applying, path, old, contracts);

    const isDeployed = isUnchanged && isSame(deployed?.contracts, contracts);
    if (isDeployed && row.disabled === disabled) continue;
    const deployment = (row?.deployment ?? 0) + (isDeployed ? 0 : 1);
    const data = { name, deployment, disabled };
    const { id: agentId } = await (row ? tx.agent.update({ where: { id: row.id }, data }) : tx.agent.create({ data }));
    if (!isDeployed)
      await tx.deployment.create({
        data: { agentId, number: deployment, manifest, contracts, createdBy: member.email },
      });
    noteChange(applying, "agent", name, isLive, { deployment, disabled });
  }
}
