import type { TenantScope } from "@/lib/platform/database/database";
import type { AccountRow, TenantRow } from "@/lib/platform/database/rows";
import type { Tx } from "@/lib/platform/database/tenant";
import { Problem } from "@/lib/platform/errors";
import type { Platform } from "@/lib/platform/platform";
import { loadMember, type Member } from "./member";

/** Someone who has proved who they are, by a browser sign-in or a personal token. */
export interface Person {
  readonly accountId: string;
  readonly email: string;
  readonly operator: boolean;
  /** The one tenant in which the proof counts, or null for each of theirs. */
  readonly onlyTenantId: string | null;
}

export function personOf(account: AccountRow, onlyTenantId: string | null): Person {
  const operator = account.operator === true && onlyTenantId === null;
  return { accountId: account.id, email: account.email, operator, onlyTenantId };
}

/** Makes one, without a password, if the address has none. */
export async function accountFor({ unsafeShared: { account } }: Tx, email: string): Promise<AccountRow> {
  await account.createMany({ data: { email }, skipDuplicates: true });
  return account.findUniqueOrThrow({ where: { email } });
}

export function tenantsOf({ database }: Platform, person: Person, slug?: string): Promise<TenantRow[]> {
  return database.unsafe.tenant.findMany({
    where: {
      slug,
      id: person.onlyTenantId ?? undefined,
      members: {
        some: { accountId: person.accountId, removedAt: null, ssoOnly: person.onlyTenantId ? undefined : false },
      },
    },
    orderBy: { name: "asc" },
  });
}

/** A tenant that the person is not in does not exist for them. */
export async function enterTenant(
  platform: Platform,
  person: Person,
  slug: string,
): Promise<TenantScope & { member: Member }> {
  const absent = new Problem("not_found", "You are in no tenant with this slug. GET /api/v1/me lists yours.");
  const [tenant] = await tenantsOf(platform, person, slug);
  if (!tenant) throw absent;
  const scope = platform.database.scopeOf(tenant);
  const member = await scope.cached(`account ${person.accountId}`, async () => {
    const found = await loadMember(scope.db, { accountId: person.accountId });
    if (!found) throw absent;
    return found;
  });
  return { ...scope, member };
}
