import { z } from "zod";
import type { MemberContext } from "@/lib/access/member";
import type { Statement } from "@/lib/access/policy";
import { loadDeployed } from "@/lib/apply/deployed";
import { healthOfConnections, loadConnectionStates } from "@/lib/bindings/connection-health";
import { loadApp } from "@/lib/bindings/contracts";
import { isPause, type Trouble, troubleSchema } from "@/lib/bindings/trouble";
import { awaitsTools } from "@/lib/catalog/apps";
import { WITH_CALLER } from "@/lib/plans/plan";
import { isVoid } from "@/lib/plans/rules/match-rules";
import { loadRules } from "@/lib/plans/rules/rule";
import { agentTroubles } from "./agent-health";
import { healthOfAssignments } from "./assignment-health";
import { healthOfNames } from "./name-health";
import { widestCallers } from "./reach";
import { healthOfTokens, type Token, tokensPage } from "./token-health";

const MOST_LISTED = 100;
const MOST_CALLERS = 100;

export const tenantHealthSchema = z.object({
  troubles: z
    .array(troubleSchema.extend({ agents: z.array(z.string()).describe("Those that it holds up.") }))
    .describe(`Each cause once, up to ${MOST_LISTED}.`),
  total: z.int(),
  all_tokens_checked: z.boolean().describe(`False where only the tokens of the ${MOST_CALLERS} newest callers were.`),
});
export type TenantHealth = z.output<typeof tenantHealthSchema>;

/** Those who have a token that an enabled agent would take now, newest first. */
async function newestCallers({ db }: MemberContext): Promise<Token[]> {
  const live = { revokedAt: null, OR: [{ expiresAt: null }, { expiresAt: { gt: new Date() } }] };
  const newest = await db.agentToken.groupBy({
    by: ["agentId", "principalId", "customerId"],
    where: { ...live, agent: { disabled: false } },
    _max: { id: true },
    orderBy: { _max: { id: "desc" } },
    take: MOST_CALLERS + 1,
  });
  const where = { id: { in: newest.flatMap(({ _max }) => _max.id ?? []) } };
  return db.agentToken.findMany({ where, include: WITH_CALLER, orderBy: { id: "desc" } });
}

async function unfinishedApps({ db }: MemberContext): Promise<Trouble[]> {
  const troubles: Trouble[] = [];
  for (const row of await db.app.findMany({ where: { removedAt: null, disabled: false, protocol: "mcp" } })) {
    if (!(await awaitsTools(db, row, await loadApp(db, row)))) continue;
    const detail = `The tools of App "${row.key}" have not been chosen, so no agent can use it. An owner must finish connecting it.`;
    troubles.push({ code: "awaits_tools", detail, page: `/connect?app=${row.key}` });
  }
  return troubles;
}

async function idleNames(context: MemberContext): Promise<Trouble[]> {
  const { db } = context;
  const byName = { orderBy: { name: "asc" } } as const;
  const entries = {
    policies: (await db.policy.findMany(byName)).map((row) => ({ ...row, statements: row.statements as Statement[] })),
    roles: await db.role.findMany(byName),
    rules: await loadRules(db),
  };
  const healthOf = await healthOfNames(context, entries);
  return (["policies", "rules", "roles"] as const).flatMap((section) =>
    entries[section].flatMap(({ name }) => healthOf(section, name)),
  );
}

async function lapsedRules({ db }: MemberContext): Promise<Trouble[]> {
  return (await loadRules(db)).filter(isVoid).map(({ name }) => ({
    code: "lapsed_rule",
    detail: `The rule "${name}" approves nothing, because its author may no longer decide. Someone who may must save it again.`,
    page: "/rules",
  }));
}

/** Admission words a broken Assignment in its own way, and finds nothing allowed where the agent may call nothing. */
function causeOf(trouble: Trouble, token: Token, causes: TenantHealth["troubles"]): Trouble {
  const { agent, principal, customer } = token;
  if (trouble.page === tokensPage(token)) {
    const whose = `${principal.email}${customer ? ` and ${customer.key}` : ""}`;
    return { ...trouble, detail: `A token of "${agent.name}" for ${whose} does not work. ${trouble.detail}` };
  }
  const isSameCause = ({ code, page, agents }: TenantHealth["troubles"][number]): boolean =>
    trouble.page.startsWith("/bindings")
      ? page === trouble.page
      : trouble.code === "no_access" && code === "no_access" && agents.includes(agent.name);
  return causes.find(isSameCause) ?? trouble;
}

/** What there is to mend. Something that was disabled on purpose counts only where an enabled agent needs it. */
export async function tenantHealth(context: MemberContext): Promise<TenantHealth> {
  const { db } = context;
  const found = new Map<string, TenantHealth["troubles"][number]>();
  function note(troubles: readonly Trouble[], agent?: string): void {
    for (const trouble of troubles) {
      if (agent === undefined && isPause(trouble)) continue;
      const listed = found.get(trouble.detail) ?? { ...trouble, agents: [] };
      found.set(trouble.detail, listed);
      if (agent !== undefined && !listed.agents.includes(agent)) listed.agents.push(agent);
    }
  }

  const states = await loadConnectionStates(db, {});
  const present = states.filter(({ row }) => !row.removedAt && !row.disabled && !row.app.disabled);
  const healthOf = await healthOfConnections(context, present);
  for (const state of present) note(healthOf(state));
  for (const agent of await loadDeployed(db, { disabled: false }))
    note(await agentTroubles(context, agent), agent.name);
  const assignments = await db.assignment.findMany({
    where: { current: true, revokedAt: null },
    orderBy: { id: "asc" },
  });
  for (const troubles of (
    await healthOfAssignments(context, assignments, await widestCallers(context), states)
  ).values())
    if (!troubles.some(isPause)) note(troubles);

  const callers = await newestCallers(context);
  const health = await healthOfTokens(context, callers.slice(0, MOST_CALLERS));
  const causes = [...found.values()];
  for (const token of callers)
    note(
      (health.get(token.id) ?? []).map((trouble) => causeOf(trouble, token, causes)),
      token.agent.name,
    );
  for (const find of [unfinishedApps, lapsedRules, idleNames]) note(await find(context));

  const troubles = [...found.values()].sort((a, b) => Math.sign(b.agents.length) - Math.sign(a.agents.length));
  return {
    troubles: troubles.slice(0, MOST_LISTED),
    total: troubles.length,
    all_tokens_checked: callers.length <= MOST_CALLERS,
  };
}
