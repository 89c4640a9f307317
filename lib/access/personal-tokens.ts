import { z } from "zod";
import type { Actor } from "@/lib/audit/event";
import { recordEvent } from "@/lib/audit/record-event";
import type { Tx } from "@/lib/platform/database/tenant";
import type { Platform } from "@/lib/platform/platform";
import { timeSchema } from "@/lib/platform/schemas";
import { iso } from "@/lib/platform/time";
import type { MemberContext } from "./member";
import { type Person, personOf } from "./person";
import { hashToken, isLive, isUseWorthNoting, mintToken } from "./token";

export const personalTokenViewSchema = z.object({
  id: z.string(),
  name: z.string(),
  created_at: timeSchema,
  expires_at: timeSchema.nullable(),
  last_used_at: timeSchema.nullable(),
});
export type PersonalTokenView = z.output<typeof personalTokenViewSchema>;

export const wantsTokenSchema = z
  .boolean()
  .default(true)
  .describe("False: issue no personal token. The console signs in with the password instead.");
export const firstTokenSchema = z.object({ token: z.string().describe("Empty if issue_token is false.") });

export async function issuePersonalToken(
  tx: Tx,
  actor: Actor,
  data: { accountId: string; onlyTenantId: string | null; name: string; expiresAt?: Date },
): Promise<{ id: string; token: string }> {
  const { token, hash } = mintToken("personal");
  const { id } = await tx.unsafeShared.personalToken.create({ data: { ...data, hash } });
  recordEvent(tx, { type: "token.issued", actor, data: { id, kind: "personal", name: data.name } });
  return { id, token };
}

export async function findPersonalToken({ database }: Platform, token: string): Promise<Person | null> {
  const tokens = database.unsafe.personalToken;
  const row = await tokens.findUnique({ where: { hash: hashToken(token) }, include: { account: true } });
  if (!row || !isLive(row)) return null;
  if (isUseWorthNoting(row)) await tokens.update({ where: { id: row.id }, data: { lastUsedAt: new Date() } });
  return personOf(row.account, "token", row.onlyTenantId);
}

type OwnContext = MemberContext & { readonly person: Person };

/** The member's own tokens that work in this tenant. A proof for one tenant does not reach a token for them all. */
function ownTokens({ member, person, tenant }: OwnContext): object {
  const OR = [{ onlyTenantId: tenant.id }, { onlyTenantId: person.onlyTenantId }];
  return { accountId: member.accountId ?? "", revokedAt: null, OR };
}

export async function listPersonalTokens(context: OwnContext): Promise<PersonalTokenView[]> {
  const tokens = context.database.unsafe.personalToken;
  const rows = await tokens.findMany({ where: ownTokens(context), orderBy: { id: "desc" } });
  return rows.map((row) => ({
    id: row.id,
    name: row.name,
    created_at: iso(row.createdAt),
    expires_at: iso(row.expiresAt),
    last_used_at: iso(row.lastUsedAt),
  }));
}

/** False if the member has no such token. */
export function revokePersonalToken(context: OwnContext, id: string): Promise<boolean> {
  return context.db.transaction(async (tx) => {
    const where = { ...ownTokens(context), id };
    const { count } = await tx.unsafeShared.personalToken.updateMany({ where, data: { revokedAt: new Date() } });
    if (count > 0) recordEvent(tx, { type: "token.revoked", actor: context.actor, data: { id, kind: "personal" } });
    return count > 0;
  });
}
