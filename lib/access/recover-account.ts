import { randomBytes } from "node:crypto";
import type { Actor } from "@/lib/audit/event";
import { recordEvent } from "@/lib/audit/record-event";
import type { Database } from "@/lib/platform/database/database";
import type { AccountRow, MemberRow } from "@/lib/platform/database/rows";
import type { Tx } from "@/lib/platform/database/tenant";
import { Problem } from "@/lib/platform/errors";
import { changeTenant } from "./change-tenant";
import { mintReset } from "./issue-reset";
import { hashPassword } from "./password";
import { accountFor } from "./person";
import { replacePassword, revokeTokensOfPassword } from "./set-password";

/** Whoever can open the database. */
const COMMAND: Actor = { kind: "gateway", name: "countersign reset-password" };

type Request = { publicUrl: string; email: string; slug?: string };
export type Recovery = { url: string; isRequirementLifted: boolean };

/** The old password ends at once: it may have been set through another tenant, and must not come to open this one. */
async function openToPassword(tx: Tx, member: MemberRow, unknownHash: string): Promise<AccountRow> {
  const account = await accountFor(tx, member.email);
  if (!(await replacePassword(tx, account, unknownHash, COMMAND)))
    throw new Problem("unavailable", "The password has just been changed. Run this again.");
  await revokeTokensOfPassword(tx, account);
  await tx.member.update({ where: { id: member.id }, data: { accountId: account.id, ssoOnly: false } });
  const data = { kind: "member", name: member.email, single_sign_on_only: false };
  recordEvent(tx, { type: "config.changed", actor: COMMAND, outcome: "updated", data });
  return { ...account, passwordHash: unknownHash };
}

async function liftRequirement(tx: Tx): Promise<boolean> {
  const where = { id: tx.tenantId, requireSingleSignOn: true };
  if ((await tx.unsafeShared.tenant.updateMany({ where, data: { requireSingleSignOn: false } })).count === 0)
    return false;
  const data = { kind: "require_single_sign_on", name: "require_single_sign_on", required: false };
  recordEvent(tx, { type: "config.changed", actor: COMMAND, outcome: "updated", data });
  return true;
}

/** The last way in, which needs no mail, provider or owner. With `slug`, the new password also opens that tenant. */
export async function recoverAccount(database: Database, { publicUrl, email, slug }: Request): Promise<Recovery> {
  // A tenant keeps the link and its audit event. One that they have left will do.
  const member = await database.unsafe.member.findFirst({
    where: slug === undefined ? { email } : { email, tenant: { slug }, removedAt: null },
    orderBy: [{ removedAt: { sort: "desc", nulls: "first" } }, { accountId: { sort: "asc", nulls: "last" } }],
  });
  if (!member) {
    const place = slug === undefined ? "any tenant. Check the address" : `"${slug}". Check the address and the slug`;
    throw new Problem("not_found", `${email} is no member of ${place}.`);
  }
  const unknownHash = await hashPassword(randomBytes(32).toString("base64url"));
  return changeTenant(database.forTenant(member.tenantId), async (tx) => {
    const account =
      slug === undefined
        ? await tx.unsafeShared.account.findUnique({ where: { email } })
        : await openToPassword(tx, member, unknownHash);
    if (!account?.passwordHash)
      throw new Problem(
        "unavailable",
        `${email} has no password. Add --tenant to give them one that opens that tenant.`,
      );
    const isRequirementLifted = slug !== undefined && (await liftRequirement(tx));
    return { url: await mintReset(tx, publicUrl, COMMAND, account, "printed"), isRequirementLifted };
  });
}
