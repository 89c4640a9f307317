import { z } from "zod";
import type { Actor } from "@/lib/audit/event";
import { recordEvent } from "@/lib/audit/record-event";
import type { Prisma } from "@/lib/platform/database/rows";
import type { Tables, Tx } from "@/lib/platform/database/tenant";
import { invalidInput, Problem } from "@/lib/platform/errors";
import { parseInput } from "@/lib/platform/parse-input";
import type { Platform } from "@/lib/platform/platform";
import { secondsAfter } from "@/lib/platform/time";
import { changeTenant } from "./change-tenant";
import { beyondRights, loadMember, type Member, type MemberContext } from "./member";
import { checkPassword, hashPassword, newPasswordSchema } from "./password";
import { holds } from "./permissions";
import { accountFor } from "./person";
import { issuePersonalToken } from "./personal-tokens";
import { type Requirement, signInUrl } from "./sso/requirement";
import { hashToken, mintToken } from "./token";

const INVITATION_SECONDS = 7 * 24 * 60 * 60;

type OpenInvitation = Prisma.InvitationGetPayload<{ include: { member: { include: { tenant: true } } } }>;

function spent(): Problem {
  return new Problem("unauthenticated", "This invitation is unknown, used or expired. Ask an owner for a new one.");
}

/** Queues a mail with this link, and says whether it could: the server may have no mail. */
export type MailLink = (tx: Tx, link: { email: string; url: string }) => Promise<boolean>;

/** An invitation gives a password and a token, either of which would be a way round the provider. */
function refuseIfClosed(context: Requirement): void {
  if (!context.tenant.requireSingleSignOn) return;
  const cure = `A member needs none, and signs in at ${signInUrl(context)}`;
  throw new Problem("unavailable", `This tenant requires single sign-on, so invitations do not work. ${cure}`);
}

/** The member may have been given more, or the inviter left with less, since the link was made. */
export function invitationStands(inviter: Member | undefined, invitee: Member | undefined): boolean {
  return !!inviter && !!invitee && holds(inviter, "members.manage") && !beyondRights(inviter, invitee);
}

async function requireStanding(db: Tables, { inviterId, memberId }: OpenInvitation): Promise<void> {
  if (invitationStands(await loadMember(db, { id: inviterId }), await loadMember(db, { id: memberId }))) return;
  throw new Problem(
    "unauthenticated",
    "Whoever sent this invitation may no longer invite you. Ask an owner for a new one.",
  );
}

/** A new invitation replaces the member's earlier ones. */
export function invite(
  context: MemberContext,
  email: string,
  mail: MailLink,
): Promise<{ invitation_token: string; url: string; mailed: boolean }> {
  refuseIfClosed(context);
  return context.db.transaction(async (tx) => {
    const invitee = await loadMember(tx, { email });
    if (!invitee) {
      throw invalidInput([{ path: "/email", message: 'No member has this address. Add it under "members" first.' }]);
    }
    // Whoever holds the link can become the member, so giving one out is a grant of the member's rights.
    const excess = beyondRights(context.member, invitee);
    if (excess) throw new Problem("forbidden", `${email} has ${excess}. Ask an owner to invite them.`);

    const { token, hash } = mintToken("invitation");
    const expiresAt = secondsAfter(new Date(), INVITATION_SECONDS);
    await tx.invitation.deleteMany({ where: { memberId: invitee.id, usedAt: null } });
    await tx.invitation.create({ data: { memberId: invitee.id, inviterId: context.member.id, hash, expiresAt } });
    recordEvent(tx, { type: "invitation.created", actor: context.actor, data: { email } });
    // In the fragment, the token reaches no server's log.
    const url = `${context.config.publicUrl}/invitation#${token}`;
    return { invitation_token: token, url, mailed: await mail(tx, { email, url }) };
  });
}

async function findOpen({ database, config }: Platform, token: string): Promise<OpenInvitation> {
  const invitation = await database.unsafe.invitation.findFirst({
    where: { hash: hashToken(token), usedAt: null, expiresAt: { gt: new Date() }, member: { removedAt: null } },
    include: { member: { include: { tenant: true } } },
  });
  if (!invitation) throw spent();
  refuseIfClosed({ config, tenant: invitation.member.tenant });
  await requireStanding(database.forTenant(invitation.tenantId), invitation);
  return invitation;
}

export async function previewInvitation(
  platform: Platform,
  token: string,
): Promise<{ email: string; tenant: { slug: string; name: string }; has_account: boolean }> {
  const { email, tenant } = (await findOpen(platform, token)).member;
  const has_account =
    (await platform.database.unsafe.account.count({ where: { email, passwordHash: { not: null } } })) > 0;
  return { email, tenant: { slug: tenant.slug, name: tenant.name }, has_account };
}

/** Joins the member to an account, and gives a personal token for that tenant alone if one is wanted. */
export async function acceptInvitation(
  platform: Platform,
  input: { token: string; password: string; address: string; requestId: string; wantsToken: boolean },
): Promise<string> {
  const invitation = await findOpen(platform, input.token);
  const { email } = invitation.member;
  const stored = (await platform.database.unsafe.account.findUnique({ where: { email } }))?.passwordHash;
  if (stored && !(await checkPassword(platform, { ...input, email }))) {
    throw new Problem("unauthenticated", `${email} already has an account here. Give that account's password.`);
  }
  const passwordHash =
    stored ?? (await hashPassword(parseInput(z.object({ password: newPasswordSchema }), input).password));
  const actor: Actor = { kind: "member", name: email, requestId: input.requestId };

  return changeTenant(platform.database.forTenant(invitation.tenantId), async (tx) => {
    const used = await tx.invitation.updateMany({
      where: { id: invitation.id, usedAt: null },
      data: { usedAt: new Date() },
    });
    if (used.count === 0) throw spent();
    // Again, now that the tenant is locked.
    const tenant = await tx.unsafeShared.tenant.findUniqueOrThrow({ where: { id: tx.tenantId } });
    refuseIfClosed({ config: platform.config, tenant });
    await requireStanding(tx, invitation);

    const { id: accountId } = await accountFor(tx, email);
    // An account from single sign-on may be given its first password here: that opens none of its other tenants.
    const where = { id: accountId, passwordHash: stored ?? null };
    if ((await tx.unsafeShared.account.updateMany({ where, data: { passwordHash } })).count === 0)
      throw new Problem("unauthenticated", `The password of ${email} has just been set. Give that password.`);
    await tx.member.update({ where: { id: invitation.memberId }, data: { accountId, ssoOnly: false } });
    recordEvent(tx, { type: "invitation.accepted", actor });
    if (!input.wantsToken) return "";
    return (await issuePersonalToken(tx, actor, { accountId, onlyTenantId: tx.tenantId, name: "Invitation" })).token;
  });
}
