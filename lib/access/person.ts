import type { TenantScope } from "@/lib/platform/database/database";
import type { AccountRow, Prisma, TenantRow } from "@/lib/platform/database/rows";
import type { Tx } from "@/lib/platform/database/tenant";
import { Problem } from "@/lib/platform/errors";
import type { Platform } from "@/lib/platform/platform";
import { loadMember, type Member } from "./member";
import { signInUrl, whyTokensPaused } from "./sso/requirement";

type Proof = "password" | "single_sign_on" | "token";

/** Someone who has proved who they are, by a browser sign-in or a personal token. */
export interface Person {
  readonly accountId: string;
  readonly email: string;
  readonly operator: boolean;
  readonly hasPassword: boolean;
  readonly proof: Proof;
  /** The one tenant in which the proof counts, or null for each of theirs. */
  readonly onlyTenantId: string | null;
}

export function personOf(account: AccountRow, proof: Proof, onlyTenantId: string | null): Person {
  const operator = account.operator === true && onlyTenantId === null;
  return {
    accountId: account.id,
    email: account.email,
    operator,
    hasPassword: account.passwordHash !== null,
    proof,
    onlyTenantId,
  };
}

/** Makes one, without a password, if the address has none. */
export async function accountFor({ unsafeShared: { account } }: Tx, email: string): Promise<AccountRow> {
  await account.createMany({ data: { email }, skipDuplicates: true });
  return account.findUniqueOrThrow({ where: { email } });
}

/** The person's tenants in which their proof says who they are. Such a tenant may still ask for a better one. */
function tenantsKnowing({ accountId, onlyTenantId }: Person): Prisma.TenantWhereInput {
  const members = { some: { accountId, removedAt: null, ssoOnly: onlyTenantId ? undefined : false } };
  return { id: onlyTenantId ?? undefined, members };
}

async function memberIn(
  platform: Platform,
  person: Person,
  tenant: TenantRow,
): Promise<TenantScope & { member: Member }> {
  const scope = platform.database.scopeOf(tenant);
  const member = await scope.cached(`account ${person.accountId}`, async () => {
    const found = await loadMember(scope.db, { accountId: person.accountId });
    if (!found) throw absent();
    return found;
  });
  return { ...scope, member };
}

/** What `require_single_sign_on` has against this proof, or null. */
function whyClosed({ config }: Platform, { proof }: Person, tenant: TenantRow, member: Member): string | null {
  if (proof === "token") return whyTokensPaused({ config, tenant }, member);
  if (proof === "single_sign_on" || !tenant.requireSingleSignOn) return null;
  return `This tenant requires single sign-on, so no password opens it. Sign in at ${signInUrl({ config, tenant })}`;
}

/** The tenants that the person's proof opens, and those that it would open but for `require_single_sign_on`. */
export async function membershipsOf(
  platform: Platform,
  person: Person,
): Promise<{ open: TenantRow[]; closed: TenantRow[] }> {
  const all = await platform.database.unsafe.tenant.findMany({
    where: tenantsKnowing(person),
    orderBy: { name: "asc" },
  });
  const closed: TenantRow[] = [];
  for (const tenant of all.filter(({ requireSingleSignOn }) => requireSingleSignOn)) {
    const { member } = await memberIn(platform, person, tenant);
    if (whyClosed(platform, person, tenant, member)) closed.push(tenant);
  }
  return { open: all.filter((tenant) => !closed.includes(tenant)), closed };
}

export async function tenantsOf(platform: Platform, person: Person): Promise<TenantRow[]> {
  return (await membershipsOf(platform, person)).open;
}

function absent(): Problem {
  return new Problem("not_found", "You are in no tenant with this slug. GET /api/v1/me lists yours.");
}

/** A member who signed in some other way than this tenant needs is told which. A token knows only its own tenant. */
async function refusalFor({ database, config }: Platform, person: Person, slug: string): Promise<Problem> {
  if (person.proof === "token" && person.onlyTenantId) return absent();
  const where = { accountId: person.accountId, removedAt: null, tenant: { slug } };
  const member = await database.unsafe.member.findFirst({ where, include: { tenant: true } });
  if (!member) return absent();
  const { tenant, ssoOnly } = member;
  const hasProvider = (await database.forTenant(tenant.id).identityProvider.count()) > 0;
  if (ssoOnly && !hasProvider)
    return new Problem(
      "forbidden",
      "You joined this tenant by a single sign-on that it no longer has. Ask an owner to invite you.",
    );
  const way = ssoOnly || tenant.requireSingleSignOn ? "its own single sign-on" : "your password";
  return new Problem("forbidden", `This tenant needs ${way}. Sign in at ${signInUrl({ config, tenant })}`);
}

/** A tenant that the person is not in does not exist for them. */
export async function enterTenant(
  platform: Platform,
  person: Person,
  slug: string,
): Promise<TenantScope & { member: Member }> {
  const tenant = await platform.database.unsafe.tenant.findFirst({ where: { ...tenantsKnowing(person), slug } });
  if (!tenant) throw await refusalFor(platform, person, slug);
  const entered = await memberIn(platform, person, tenant);
  const why = whyClosed(platform, person, tenant, entered.member);
  if (why) throw new Problem("forbidden", why);
  return entered;
}
