import { loadMember, type MemberContext } from "@/lib/access/member";
import { hashToken, mintToken } from "@/lib/access/token";
import type { Actor, AuditEvent } from "@/lib/audit/event";
import { recordEvent } from "@/lib/audit/record-event";
import type { Telling } from "@/lib/notify/words";
import type { Prisma } from "@/lib/platform/database/rows";
import type { Tx } from "@/lib/platform/database/tenant";
import { Problem } from "@/lib/platform/errors";
import { iso, secondsAfter } from "@/lib/platform/time";
import { commandOf } from "./app";

// The console gives a code, and the member types it in Slack. The other way round, a member could be sent a link that
// ties someone else's Slack account to their vote.

const CODE_SECONDS = 10 * 60;

/** Taken by whatever adds or deletes a tenant's users or messages, or changes several of them. */
export const SLACK_LOCK = "slack";

export function linkPage({ config, tenant }: Telling): string {
  return `${config.publicUrl}/t/${tenant.slug}/slack`;
}

/** A personal token must not buy a way to vote that outlasts it, so this needs a sign-in. */
export async function issueCode(
  { db, tenant, member }: MemberContext,
  isSignedIn: boolean,
): Promise<{ command: string; expires_at: string }> {
  if (!(await db.slackApp.findFirst()))
    throw new Problem("unavailable", "Slack is not set up for this tenant. Ask an owner to install the app.");
  if (!isSignedIn) throw new Problem("forbidden", "A token cannot link a Slack account. Sign in to the console.");
  const { token, hash } = mintToken("slack");
  const code = { hash, expiresAt: secondsAfter(new Date(), CODE_SECONDS) };
  const where = { tenantId_memberId: { tenantId: tenant.id, memberId: member.id } };
  await db.slackCode.upsert({ where, create: { memberId: member.id, ...code }, update: code });
  return { command: `${commandOf(tenant)} ${token}`, expires_at: iso(code.expiresAt) };
}

async function endLinks(tx: Tx, actor: Actor, where: Prisma.SlackUserWhereInput): Promise<void> {
  const users = await tx.slackUser.findMany({
    where: { ...where, memberId: { not: null } },
    include: { member: true },
  });
  for (const { id, member } of users) {
    await tx.slackUser.updateMany({ where: { id }, data: { memberId: null } });
    recordEvent(tx, { type: "slack.unlinked", actor, data: { email: member?.email ?? null, slack_user: id } });
  }
}

/** Also spends a code that they have not used. */
export async function unlinkMember(tx: Tx, actor: Actor, memberId: string): Promise<void> {
  await tx.lock(SLACK_LOCK);
  await tx.slackCode.deleteMany({ where: { memberId } });
  await endLinks(tx, actor, { member: { id: memberId } });
}

/** Whoever knew the old password may have linked an account of their own with it. */
export async function followPasswords(tx: Tx, events: readonly AuditEvent[]): Promise<void> {
  for (const { actor, data } of events.filter(({ type }) => type === "password.changed")) {
    const member = await loadMember(tx, { email: String(data?.email ?? actor.name) });
    if (member) await unlinkMember(tx, actor, member.id);
  }
}

/** For when their messages can no longer be reached. */
export async function forgetUsers(tx: Tx, actor: Actor): Promise<void> {
  await tx.lock(SLACK_LOCK);
  await endLinks(tx, actor, {});
  await tx.slackUser.deleteMany();
}

/** Gives what to tell the person. */
export function redeemCode(telling: Telling, user: { id: string; name: string }, text: string): Promise<string> {
  const { id, name } = user;
  return telling.db.transaction(async (tx) => {
    await tx.lock(SLACK_LOCK);
    const where = { hash: hashToken(text.replace(/[\s`]/g, "")), expiresAt: { gt: new Date() } };
    const code = await tx.slackCode.findFirst({ where });
    const member = code && (await loadMember(tx, { id: code.memberId }));
    if (!member)
      throw new Problem("not_found", `This code is unknown, used or expired. Get a new one at ${linkPage(telling)}`);
    const other = await tx.member.findFirst({ where: { slackUser: { id }, removedAt: null, id: { not: member.id } } });
    if (other)
      throw new Problem("already_exists", `This Slack account is linked to ${other.email}. Unlink it there first.`);

    const actor: Actor = { kind: "member", name: member.email, via: "slack" };
    await unlinkMember(tx, actor, member.id);
    const link = { name, memberId: member.id, linkedAt: new Date(), readyAt: null, failures: 0, fault: null };
    const key = { tenantId_id: { tenantId: tx.tenantId, id } };
    await tx.slackUser.upsert({ where: key, create: { id, ...link }, update: link });
    recordEvent(tx, { type: "slack.linked", actor, data: { email: member.email, slack_user: id } });
    return `This Slack account is now linked to ${member.email}. Plans that await your vote come as direct messages.`;
  });
}
