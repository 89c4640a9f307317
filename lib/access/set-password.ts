import { recordEvent } from "@/lib/audit/record-event";
import type { AccountRow, Prisma } from "@/lib/platform/database/rows";
import type { Tx } from "@/lib/platform/database/tenant";
import { invalidInput, Problem } from "@/lib/platform/errors";
import { sha256 } from "@/lib/platform/hash";
import type { Platform } from "@/lib/platform/platform";
import { barToLink } from "./issue-reset";
import { loadMember } from "./member";
import { checkPassword, forgetFailures, hashPassword } from "./password";
import { type Person, personOf, tenantsOf } from "./person";
import { hashToken } from "./token";

type Request = { password: string; address: string; requestId: string };

function spent(): Problem {
  return new Problem("unauthenticated", "This link is unknown, used or expired. Ask for a new one.");
}

/** Ends each browser session that the old password began. False if the password has changed meanwhile. */
async function replacePassword(tx: Tx, account: AccountRow, passwordHash: string, requestId: string): Promise<boolean> {
  const where = { id: account.id, passwordHash: account.passwordHash };
  if ((await tx.unsafeShared.account.updateMany({ where, data: { passwordHash } })).count === 0) return false;
  await tx.unsafeShared.browserSession.deleteMany({ where: { accountId: account.id, onlyTenantId: null } });
  recordEvent(tx, { type: "password.changed", actor: { kind: "member", name: account.email, requestId } });
  return true;
}

export async function changePassword(
  platform: Platform,
  person: Person,
  current: string,
  request: Request,
): Promise<void> {
  const wrong = invalidInput([{ path: "/current_password", message: "This is not your password." }]);
  const account = await checkPassword(platform, { email: person.email, password: current, address: request.address });
  const [tenant] = await tenantsOf(platform, person);
  if (!account) throw wrong;
  if (!tenant) throw new Problem("forbidden", "You are in no tenant. Ask an owner for an invitation.");
  const hash = await hashPassword(request.password);
  const db = platform.database.forTenant(tenant.id);
  if (!(await db.transaction((tx) => replacePassword(tx, account, hash, request.requestId)))) throw wrong;
}

type OpenReset = { reset: Prisma.PasswordResetGetPayload<object>; account: AccountRow };

export async function findReset({ database }: Platform, token: string): Promise<OpenReset> {
  const where = { hash: hashToken(token), expiresAt: { gt: new Date() } };
  const reset = await database.unsafe.passwordReset.findFirst({ where });
  const account = reset && (await database.unsafe.account.findUnique({ where: { id: reset.accountId } }));
  if (!reset || !account || sha256(account.passwordHash ?? "") !== reset.replaces) throw spent();
  return { reset, account };
}

/** Whoever knew the old password may have made personal tokens with it, so those end too. */
export async function resetPassword(platform: Platform, token: string, request: Request): Promise<void> {
  const { reset, account } = await findReset(platform, token);
  const opened = await tenantsOf(platform, personOf(account, null));
  const hash = await hashPassword(request.password);
  await platform.database.forTenant(reset.tenantId).transaction(async (tx) => {
    if (reset.issuerId) {
      // The account may have joined another tenant, or been given more, since the link was made.
      const issuer = await loadMember(tx, { id: reset.issuerId });
      if (!issuer || (await barToLink(tx, issuer, reset.byOperator, account))) throw spent();
    }
    if (!(await replacePassword(tx, account, hash, request.requestId))) throw spent();
    const OR = [{ onlyTenantId: null }, { onlyTenantId: { in: opened.map(({ id }) => id) } }];
    await tx.unsafeShared.personalToken.updateMany({
      where: { accountId: account.id, revokedAt: null, OR },
      data: { revokedAt: new Date() },
    });
  });
  await forgetFailures(platform, { email: account.email, address: request.address });
}
