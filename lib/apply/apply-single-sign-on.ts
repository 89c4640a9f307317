import { beyondRights, loadRoles } from "@/lib/access/member";
import { type Provider, type ProviderEntry, secretPlace } from "@/lib/access/sso/provider";
import { Problem } from "@/lib/platform/errors";
import { type Applying, indexBy, isSame, lookUp, noteChange, noteFault, noteWarning } from "./applying";

const MOST_NAMED = 10;

type Plain = { settings: Provider; secret: string | null };

async function loadStored({ tx, keyring }: Applying): Promise<Map<string, Plain>> {
  const all = (await tx.identityProvider.findMany()).map((row) => {
    const settings = row.settings as Provider;
    return {
      settings,
      secret: row.secret && keyring.open("credential", row.secret, secretPlace(tx.tenantId, settings)),
    };
  });
  return indexBy(all, ({ settings }) => settings.name);
}

/** Whoever chooses the provider, or holds the Slack app's secrets, can act as other members. */
export function requireOwner({ member }: Applying, what = "single sign-on"): void {
  if (beyondRights(member, { permissions: ["*"], customers: [] }))
    throw new Problem("forbidden", `Only an owner can change ${what}. Ask one to apply it.`);
}

export function namesIn(members: readonly { email: string }[]): string {
  const named = members.slice(0, MOST_NAMED).map(({ email }) => email);
  return named.join(", ") + (members.length > named.length ? ` and ${members.length - named.length} more` : "");
}

async function warnOfStranded(applying: Applying): Promise<void> {
  const where = { ssoOnly: true, removedAt: null };
  const stranded = await applying.tx.member.findMany({ where, orderBy: { email: "asc" } });
  if (stranded.length === 0) return;
  const message = `These members came by single sign-on, and need an invitation to sign in without it: ${namesIn(stranded)}.`;
  noteWarning(applying, "/single_sign_on", message);
}

export async function applySingleSignOn(applying: Applying, entries: readonly ProviderEntry[]): Promise<void> {
  const { tx, keyring } = applying;
  const stored = await loadStored(applying);
  const providers = entries.map(({ client_secret, ...settings }, at): Plain => {
    const old = stored.get(settings.name);
    if (client_secret === undefined && old?.secret && old.settings.issuer !== settings.issuer)
      noteFault(applying, `/single_sign_on/${at}/client_secret`, "A new issuer needs a new secret. Give it, or null.");
    if (client_secret === undefined && !old?.secret)
      noteWarning(
        applying,
        `/single_sign_on/${at}/client_secret`,
        `The provider "${settings.name}" has no client secret. Give one, or null if it needs none.`,
      );
    return { settings, secret: client_secret === undefined ? (old?.secret ?? null) : client_secret };
  });
  const isKept = (each: Plain): boolean => isSame(each, stored.get(each.settings.name) ?? null);
  if (providers.length === stored.size && providers.every(isKept)) return;

  requireOwner(applying);
  const roles = await loadRoles(tx);
  for (const [at, { groups }] of entries.entries()) {
    for (const [row, group] of groups.entries())
      for (const role of group.roles)
        lookUp(applying, `/single_sign_on/${at}/groups/${row}/roles`, "role", roles, role);
  }
  if (providers.length === 0) await warnOfStranded(applying);

  const issuers = providers.map(({ settings }) => settings.issuer);
  if ([...stored.values()].some(({ settings }) => !issuers.includes(settings.issuer))) {
    await tx.unsafeShared.browserSession.deleteMany({ where: { onlyTenantId: tx.tenantId } });
    await tx.identity.deleteMany({ where: { issuer: { notIn: issuers } } });
  }
  await tx.identityProvider.deleteMany();
  await tx.identityProvider.createMany({
    data: providers.map(({ settings, secret }) => ({
      name: settings.name,
      settings,
      secret: secret && keyring.seal("credential", secret, secretPlace(tx.tenantId, settings)),
    })),
  });
  const detail = { providers: providers.map(({ settings }) => settings) };
  noteChange(applying, "single_sign_on", "single_sign_on", stored.size > 0, detail);
}
