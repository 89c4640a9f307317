import { type Actor, GATEWAY } from "@/lib/audit/event";
import { recordEvent } from "@/lib/audit/record-event";
import type { AccountRow } from "@/lib/platform/database/rows";
import type { Tx } from "@/lib/platform/database/tenant";
import { invalidInput, Problem } from "@/lib/platform/errors";
import { sha256 } from "@/lib/platform/hash";
import type { Platform } from "@/lib/platform/platform";
import { secondsAfter } from "@/lib/platform/time";
import { Allowance } from "./allowance";
import type { MailLink } from "./invitations";
import { beyondRights, loadMember, type Member, type MemberContext } from "./member";
import { holds } from "./permissions";
import type { Person } from "./person";
import { mintToken } from "./token";

const RESET_SECONDS = 2 * 60 * 60;
const MAILS_TO_AN_ADDRESS = 3;
const REQUESTS_FROM_A_CLIENT = 30;

/** How the link reaches the person: by mail, from the operator's command, or from a member who passes it on. */
type Delivery = "mailed" | "printed" | { issuerId: string; byOperator: boolean };

/** Whoever holds the link gets all that the password opens. Says why this member may not hold it, or gives null. */
export async function barToLink(
  tx: Tx,
  issuer: Member,
  byOperator: boolean,
  account: AccountRow,
): Promise<string | null> {
  if (byOperator) return null;
  const member = await loadMember(tx, { email: account.email });
  const excess = member && beyondRights(issuer, member);
  if (!member || excess || !holds(issuer, "members.manage"))
    return `${account.email} has ${excess ?? "rights beyond your own"}. Ask an owner to make the link.`;
  const members = { some: { accountId: account.id, ssoOnly: false, removedAt: null } };
  const elsewhere = await tx.unsafeShared.tenant.count({ where: { id: { not: tx.tenantId }, members } });
  if (elsewhere === 0 && !account.operator) return null;
  return `The password of ${account.email} opens more than this tenant. Ask the operator to run "countersign reset-password", or to set up mail.`;
}

export async function mintReset(
  tx: Tx,
  publicUrl: string,
  actor: Actor,
  account: AccountRow,
  delivery: Delivery,
): Promise<string> {
  const issuer = typeof delivery === "object" ? delivery : {};
  const { token, hash } = mintToken("reset");
  const replaces = sha256(account.passwordHash ?? "");
  const expiresAt = secondsAfter(new Date(), RESET_SECONDS);
  await tx.passwordReset.create({ data: { hash, accountId: account.id, replaces, expiresAt, ...issuer } });
  recordEvent(tx, {
    type: "password.reset_requested",
    actor,
    data: { email: account.email, mailed: delivery === "mailed" },
  });
  return `${publicUrl}/reset-password#${token}`;
}

/** With mail, only the member's own mailbox gets the link. Without, whoever asks gets it to pass on. */
export function resetForMember(
  { db, config, actor, member, person }: MemberContext & { readonly person: Person },
  email: string,
  mail: MailLink,
): Promise<{ url: string | null; mailed: boolean }> {
  return db.transaction(async (tx) => {
    // One who has not joined yet needs the password of their account to accept the invitation.
    const account =
      (await tx.member.count({ where: { email, removedAt: null } })) > 0 &&
      (await tx.unsafeShared.account.findFirst({ where: { email, passwordHash: { not: null } } }));
    if (!account)
      throw invalidInput([{ path: "/email", message: "No member has this address and a password. Invite them." }]);
    if (config.smtpUrl) {
      const url = await mintReset(tx, config.publicUrl, actor, account, "mailed");
      return { url: null, mailed: await mail(tx, { email, url }) };
    }
    const bar = await barToLink(tx, member, person.operator, account);
    if (bar) throw new Problem("forbidden", bar);
    const issuer = { issuerId: member.id, byOperator: person.operator };
    return { url: await mintReset(tx, config.publicUrl, actor, account, issuer), mailed: false };
  });
}

/** Answers alike whether or not the address has an account. */
export async function forgotPassword(
  platform: Platform,
  { email, address, requestId }: { email: string; address: string; requestId: string },
  mail: MailLink,
): Promise<void> {
  const { database, config } = platform;
  if (!config.smtpUrl) {
    const cure =
      'Ask an owner of your tenant for a link that resets your password, or have the operator run "countersign reset-password".';
    throw new Problem("unavailable", `This server sends no mail. ${cure}`);
  }
  await new Allowance(platform, `resets from ${address}`, REQUESTS_FROM_A_CLIENT).spend("Too many requests.");
  await new Allowance(platform, `resets to ${email}`, MAILS_TO_AN_ADDRESS).spend("Too many requests.");
  const account = await database.unsafe.account.findFirst({ where: { email, passwordHash: { not: null } } });
  // A tenant keeps the audit event and the notice. One that has only invited them will do.
  const member = await database.unsafe.member.findFirst({
    where: { email, removedAt: null },
    orderBy: [{ accountId: { sort: "asc", nulls: "last" } }, { id: "asc" }],
  });
  if (!account || !member) return;
  await database.forTenant(member.tenantId).transaction(async (tx) => {
    await mail(tx, { email, url: await mintReset(tx, config.publicUrl, { ...GATEWAY, requestId }, account, "mailed") });
  });
}
