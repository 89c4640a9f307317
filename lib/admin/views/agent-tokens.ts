import { z } from "zod";
import type { MemberContext } from "@/lib/access/member";
import { areTokensPaused } from "@/lib/access/sso/requirement";
import { healthOfTokens } from "@/lib/admin/health/token-health";
import { tokensWithinReach } from "@/lib/bindings/agent-tokens";
import { troublesSchema } from "@/lib/bindings/trouble";
import { WITH_CALLER } from "@/lib/plans/plan";
import { emailSchema, idPageQuery, nameSchema, pageOf, timeSchema } from "@/lib/platform/schemas";
import { iso } from "@/lib/platform/time";
import { callersLike, searchQuery } from "./listing";

export const agentTokenQuerySchema = z.strictObject({
  agent: nameSchema.optional(),
  principal: emailSchema.optional(),
  ...searchQuery,
  ...idPageQuery,
});

export const agentTokenViewSchema = z.object({
  id: z.string(),
  agent: z.string(),
  principal: z.string(),
  customer: z.string().nullable(),
  client: z.string().nullable().describe("What the MCP client calls itself, if it got the token by OAuth."),
  created_by: z.string(),
  created_at: timeSchema,
  expires_at: timeSchema.nullable(),
  last_used_at: timeSchema.nullable().describe("To the minute."),
  paused: z.boolean().describe("By require_single_sign_on, until its principal signs in."),
  troubles: troublesSchema,
});
export type AgentTokenView = z.output<typeof agentTokenViewSchema>;

/** Newest first, without those that were revoked. */
export async function listAgentTokens(
  context: MemberContext,
  { agent, principal, search, limit, cursor }: z.output<typeof agentTokenQuerySchema>,
): Promise<{ tokens: AgentTokenView[]; next_cursor: string | null }> {
  const { db, member } = context;
  const found = await db.agentToken.findMany({
    where: {
      ...tokensWithinReach(member),
      revokedAt: null,
      id: { lt: cursor },
      agent: { name: agent },
      principal: { email: principal },
      OR: callersLike(search),
    },
    include: WITH_CALLER,
    orderBy: { id: "desc" },
    take: limit + 1,
  });
  const { rows, next_cursor } = pageOf(found, limit, (row) => row.id);
  const grants = await db.clientGrant.findMany({ where: { tokenId: { in: rows.map(({ id }) => id) } } });
  const health = await healthOfTokens(context, rows);
  const tokens = rows.map((row) => ({
    id: row.id,
    agent: row.agent.name,
    principal: row.principal.email,
    customer: row.customer?.key ?? null,
    client: grants.find(({ tokenId }) => tokenId === row.id)?.clientName ?? null,
    created_by: row.createdBy,
    created_at: iso(row.createdAt),
    expires_at: iso(row.expiresAt),
    last_used_at: iso(row.lastUsedAt),
    paused: areTokensPaused(context, row.principal),
    troubles: health.get(row.id) ?? [],
  }));
  return { tokens, next_cursor };
}
