import { loadRoles } from "@/lib/access/member";
import { loadProviders } from "@/lib/access/sso/provider";
import { asCrn, connectionNameIn } from "@/lib/bindings/crn";
import { unique } from "@/lib/contract/values";
import { loadRules } from "@/lib/plans/rules/rule";
import { type Applying, type ConfigChange, indexBy, isSame } from "./applying";
import { respellBindings } from "./connection-patterns";
import { loadDeployed } from "./deployed";
import { groupsWithoutGone, manifestWithoutGone, withoutGoneRoles } from "./follow-removals";
import type { Configuration } from "./schema";

type Kind = keyof Applying["removed"];
type Naming = Pick<Configuration, "agents" | "rules" | "single_sign_on">;

async function missingNames({ tx, slug }: Applying, document: Naming): Promise<Record<Kind, string[]>> {
  const agents = (document.agents ?? []).flatMap(({ removed, entry }) => (removed ? [] : entry));
  const bindings = agents.flatMap((agent) => Object.values(agent.bindings));
  const groups = (document.single_sign_on ?? []).flatMap((provider) => provider.groups);
  const approvers = (document.rules ?? []).flatMap((rule) => rule.approvers ?? []);
  async function missing(names: string[], load: (names: { in: string[] }) => Promise<string[]>): Promise<string[]> {
    const present = new Set(names.length > 0 ? await load({ in: unique(names) }) : []);
    return names.filter((name) => !present.has(name));
  }
  const namesOf = (rows: { name: string }[]): string[] => rows.map(({ name }) => name);
  return {
    app: await missing(
      bindings.flatMap(({ app }) => app ?? []),
      async (key) => (await tx.app.findMany({ where: { key, removedAt: null } })).map((row) => row.key),
    ),
    connection: await missing(
      bindings.flatMap(({ crn = "" }) => connectionNameIn(asCrn(crn, slug), slug) ?? []),
      (name) => tx.connection.findMany({ where: { name, removedAt: null } }).then(namesOf),
    ),
    policy: await missing(
      agents.flatMap(({ policies }) => policies),
      (name) => tx.policy.findMany({ where: { name } }).then(namesOf),
    ),
    role: await missing(
      [...groups, ...approvers].flatMap(({ roles }) => roles),
      async () => [...(await loadRoles(tx)).keys()],
    ),
  };
}

/** What the document names and an earlier one removed. Only the audit log tells such a name from a misspelt one. */
async function removedEarlier(applying: Applying, document: Naming): Promise<ConfigChange[]> {
  const missing = await missingNames(applying, document);
  if (Object.values(missing).flat().length === 0) return [];
  const where = { type: "config.changed", outcome: "removed" };
  const events = await applying.tx.auditEvent.findMany({ where, select: { data: true } });
  return events
    .map(({ data }): ConfigChange => JSON.parse(data))
    .filter(({ kind, name }) => missing[kind as Kind]?.includes(name) && !applying.removed[kind as Kind].has(name));
}

/**
 * A document that was written before a removal may still name what it removed. Where taking that out gives what is
 * stored, it is taken out with a warning, so that the document still applies. Anywhere else the name is a fault.
 */
export async function withoutEarlierRemovals(applying: Applying, document: Naming): Promise<Naming> {
  const { tx, slug } = applying;
  const gone = await removedEarlier(applying, document);
  if (gone.length === 0) return document;

  function mend<Entry>(path: string, given: Entry, strip: (trial: Applying) => Entry, fits: (each: Entry) => boolean) {
    const removed: Applying["removed"] = { app: new Map(), connection: new Map(), role: new Map(), policy: new Map() };
    for (const { kind, name } of gone) removed[kind as Kind].set(name, path);
    const trial: Applying = { ...applying, removed, issues: [], warnings: [] };
    const stripped = strip(trial);
    if (!fits(stripped)) return given;
    for (const { message } of trial.warnings)
      applying.warnings.push({ path, message: `${message} This follows from an earlier removal: correct the entry.` });
    return stripped;
  }
  const agents = indexBy(await loadDeployed(tx), ({ name }) => name);
  const rules = indexBy(await loadRules(tx), ({ name }) => name);
  const providers = indexBy(await loadProviders(tx), ({ name }) => name);
  return {
    agents: document.agents?.map((located) => {
      if (located.removed) return located;
      const { entry, path } = located;
      const manifest = respellBindings(entry, (crn) => asCrn(crn, slug));
      const stored = agents.get(entry.name)?.manifest;
      const mended = mend(
        path,
        entry,
        (trial) => ({ ...entry, ...manifestWithoutGone(trial, entry.name, manifest) }),
        ({ policies, bindings }) => !!stored && isSame([policies, bindings], [stored.policies, stored.bindings]),
      );
      return { ...located, entry: mended };
    }),
    rules: document.rules?.map((rule, at) =>
      mend(
        `/rules/${at}`,
        rule,
        (trial) => withoutGoneRoles(trial, rule),
        ({ approvers = null }) => isSame(approvers, rules.get(rule.name)?.approvers ?? null),
      ),
    ),
    single_sign_on: document.single_sign_on?.map((provider, at) =>
      mend(
        `/single_sign_on/${at}`,
        provider,
        (trial) => ({ ...provider, groups: groupsWithoutGone(trial, provider) }),
        ({ groups }) => isSame(groups, providers.get(provider.name)?.groups ?? null),
      ),
    ),
  };
}
