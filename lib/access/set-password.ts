import type { Actor } from "@/lib/audit/event";
import { recordEvent } from "@/lib/audit/record-event";
import type { AccountRow, Prisma } from "@/lib/platform/database/rows";
import type { Tx } from "@/lib/platform/database/tenant";
import { invalidInput, Problem } from "@/lib/platform/errors";
import { sha256 } from "@/lib/platform/hash";
import type { Platform } from "@/lib/platform/platform";
import { barToLink } from "./issue-reset";
import { loadMember } from "./member";
import { checkPassword, forgetFailures, hashPassword } from "./password";
import type { Person } from "./person";
import { hashToken } from "./token";

type Request = { password: string; address: string; requestId: string };

function spent(): Problem {
  return new Problem("unauthenticated", "This link is unknown, used or expired. Ask for a new one.");
}

function ownActor({ email }: AccountRow, { requestId }: Request): Actor {
  return { kind: "member", name: email, requestId };
}

/** Signs every browser out, and tells each of the person's tenants. False if the password has changed meanwhile. */
export async function replacePassword(
  tx: Tx,
  account: AccountRow,
  passwordHash: string,
  actor: Actor,
): Promise<boolean> {
  const where = { id: account.id, passwordHash: account.passwordHash };
  if ((await tx.unsafeShared.account.updateMany({ where, data: { passwordHash } })).count === 0) return false;
  await tx.unsafeShared.browserSession.deleteMany({ where: { accountId: account.id } });
  const members = { some: { accountId: account.id, removedAt: null } };
  // Always in one order, so that two changes cannot each hold a chain for which the other waits.
  const tenants = await tx.unsafeShared.tenant.findMany({
    where: { OR: [{ id: tx.tenantId }, { members }] },
    orderBy: { id: "asc" },
  });
  const event = { type: "password.changed", actor, data: { email: account.email } } as const;
  for (const { id } of tenants) recordEvent(id === tx.tenantId ? tx : tx.unsafeFor(id), event);
  return true;
}

/** Whoever knew the old password may have made personal tokens with it, wherever it counted. */
export async function revokeTokensOfPassword({ unsafeShared }: Tx, { id: accountId }: AccountRow): Promise<void> {
  const members = { some: { accountId, ssoOnly: false, removedAt: null } };
  const opened = await unsafeShared.tenant.findMany({ where: { members } });
  const OR = [{ onlyTenantId: null }, { onlyTenantId: { in: opened.map(({ id }) => id) } }];
  await unsafeShared.personalToken.updateMany({
    where: { accountId, revokedAt: null, OR },
    data: { revokedAt: new Date() },
  });
}

export async function changePassword(
  platform: Platform,
  person: Person,
  current: string,
  request: Request,
): Promise<void> {
  const wrong = invalidInput([{ path: "/current_password", message: "This is not your password." }]);
  const account = await checkPassword(platform, { email: person.email, password: current, address: request.address });
  if (!account) throw wrong;
  const member = await platform.database.unsafe.member.findFirst({ where: { accountId: account.id, removedAt: null } });
  if (!member) throw new Problem("forbidden", "You are in no tenant. Ask an owner for an invitation.");
  const hash = await hashPassword(request.password);
  const db = platform.database.forTenant(member.tenantId);
  if (!(await db.transaction((tx) => replacePassword(tx, account, hash, ownActor(account, request))))) throw wrong;
}

type OpenReset = { reset: Prisma.PasswordResetGetPayload<object>; account: AccountRow };

/** The account may have joined another tenant, or been given more, since a member was given the link to pass on. */
async function requireStanding(tx: Tx, { reset, account }: OpenReset): Promise<void> {
  if (!reset.issuerId) return;
  const issuer = await loadMember(tx, { id: reset.issuerId });
  if (issuer && !(await barToLink(tx, issuer, reset.byOperator, account))) return;
  throw new Problem("unauthenticated", "Whoever made this link may no longer reset your password. Ask for a new one.");
}

async function findReset({ database }: Platform, token: string): Promise<OpenReset> {
  const where = { hash: hashToken(token), expiresAt: { gt: new Date() } };
  const reset = await database.unsafe.passwordReset.findFirst({ where });
  const account = reset && (await database.unsafe.account.findUnique({ where: { id: reset.accountId } }));
  if (!reset || !account || sha256(account.passwordHash ?? "") !== reset.replaces) throw spent();
  return { reset, account };
}

export async function previewReset(platform: Platform, token: string): Promise<{ email: string }> {
  const open = await findReset(platform, token);
  await platform.database.forTenant(open.reset.tenantId).transaction((tx) => requireStanding(tx, open));
  return { email: open.account.email };
}

export async function resetPassword(platform: Platform, token: string, request: Request): Promise<void> {
  const { reset, account } = await findReset(platform, token);
  const hash = await hashPassword(request.password);
  await platform.database.forTenant(reset.tenantId).transaction(async (tx) => {
    await requireStanding(tx, { reset, account });
    if (!(await replacePassword(tx, account, hash, ownActor(account, request)))) throw spent();
    await revokeTokensOfPassword(tx, account);
  });
  await forgetFailures(platform, { email: account.email, address: request.address });
}
