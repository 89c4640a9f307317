import { areTokensPaused, type Requirement, signInUrl } from "@/lib/access/sso/requirement";
import { namesIn, requireOwner } from "./apply-single-sign-on";
import { type Applying, noteChange, noteFault, noteWarning } from "./applying";

const SETTING = "require_single_sign_on";

/** Only a sign-in shows that a provider works, and that it knows this member. */
async function refuseLockOut(applying: Applying, required: Requirement, path: string): Promise<void> {
  const { tx, member } = applying;
  if ((await tx.identityProvider.count()) === 0)
    return noteFault(
      applying,
      path,
      `With no provider, ${SETTING} would lock everyone out. It must be off until there is one.`,
    );
  const isKnown = (await tx.identity.count({ where: { memberId: member.id } })) > 0;
  if (isKnown && !areTokensPaused(required, member)) return;
  const cure = `Add the provider first, sign in through it at ${signInUrl(required)}, and then make this change.`;
  noteFault(
    applying,
    path,
    `This could lock you out, since you have not lately used a provider that would remain. ${cure}`,
  );
}

/** The way back in, should the new providers not work. Where passwords are shut out, that is the operator's command. */
async function requireOwnerWithPassword(applying: Applying): Promise<void> {
  const where = { roles: { has: "owner" }, accountId: { not: null }, ssoOnly: false, removedAt: null };
  if ((await applying.tx.member.count({ where })) > 0) return;
  noteFault(
    applying,
    "/single_sign_on",
    "A mistake here could lock everyone out. First invite an owner, who sets a password.",
  );
}

async function warnOfPauses(applying: Applying, required: Requirement): Promise<void> {
  const { tx, now } = applying;
  const live = { revokedAt: null, OR: [{ expiresAt: null }, { expiresAt: { gt: now } }] };
  const personal = { ...live, AND: { OR: [{ onlyTenantId: null }, { onlyTenantId: tx.tenantId }] } };
  const holders = await tx.member.findMany({
    where: {
      removedAt: null,
      OR: [{ agentTokens: { some: live } }, { account: { personalTokens: { some: personal } } }],
    },
    orderBy: { email: "asc" },
  });
  const paused = holders.filter((each) => areTokensPaused(required, each));
  if (paused.length === 0) return;
  noteWarning(
    applying,
    `/${SETTING}`,
    `The tokens of these members pause until they use single sign-on: ${namesIn(paused)}.`,
  );
}

/** Follows `single_sign_on`, since a change of providers can lock people out just as the setting can. */
export async function applySignOnRequirement(applying: Applying, wanted: boolean | undefined): Promise<void> {
  const { tx, config, slug, changes } = applying;
  const hasNewProviders = changes.some(({ kind }) => kind === "single_sign_on");
  if (wanted === undefined && !hasNewProviders) return;
  const where = { id: tx.tenantId };
  const { requireSingleSignOn: was } = await tx.unsafeShared.tenant.findUniqueOrThrow({ where });
  const required = { config, tenant: { slug, requireSingleSignOn: true } };
  if (hasNewProviders && !(wanted ?? was)) await requireOwnerWithPassword(applying);
  if (wanted === undefined || wanted === was) {
    if (was && hasNewProviders) await refuseLockOut(applying, required, "/single_sign_on");
    return;
  }
  requireOwner(applying);
  if (wanted) {
    await refuseLockOut(applying, required, `/${SETTING}`);
    await warnOfPauses(applying, required);
  }
  await tx.unsafeShared.tenant.update({ where, data: { requireSingleSignOn: wanted } });
  noteChange(applying, SETTING, SETTING, true, { required: wanted });
}
