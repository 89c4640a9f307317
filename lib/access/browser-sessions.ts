import { recordEvent } from "@/lib/audit/record-event";
import { Problem } from "@/lib/platform/errors";
import type { Platform } from "@/lib/platform/platform";
import { emailSchema } from "@/lib/platform/schemas";
import { secondsAfter } from "@/lib/platform/time";
import { checkPassword, passwordSchema } from "./password";
import { type Person, personOf, tenantsOf } from "./person";

export const SESSION_SECONDS = 7 * 24 * 60 * 60;

/** The browser's cookie only names a row here, so that signing out ends it on the server too. */
export async function startSession(platform: Platform, person: Person, seconds = SESSION_SECONDS): Promise<string> {
  const { accountId, onlyTenantId } = person;
  const session = await platform.database.unsafe.browserSession.create({
    data: { accountId, onlyTenantId, expiresAt: secondsAfter(new Date(), seconds) },
  });
  for (const tenant of await tenantsOf(platform, person)) {
    await platform.database
      .forTenant(tenant.id)
      .transaction(async (tx) =>
        recordEvent(tx, { type: "member.signed_in", actor: { kind: "member", name: person.email } }),
      );
  }
  return session.id;
}

/** Gives the id of a new session. */
export async function signIn(
  platform: Platform,
  attempt: { email: unknown; password: unknown; address: string },
): Promise<string> {
  const email = emailSchema.safeParse(attempt.email).data;
  const password = passwordSchema.safeParse(attempt.password).data;
  const account = email && password && (await checkPassword(platform, { email, password, address: attempt.address }));
  if (!account) throw new Problem("unauthenticated", "The email address or the password is wrong.");
  return startSession(platform, personOf(account, "password", null));
}

export async function findSession({ database }: Platform, id: string): Promise<Person | null> {
  const session = await database.unsafe.browserSession.findFirst({
    where: { id, expiresAt: { gt: new Date() } },
    include: { account: true },
  });
  return (
    session && personOf(session.account, session.onlyTenantId ? "single_sign_on" : "password", session.onlyTenantId)
  );
}

export async function signOut({ database }: Platform, id: string): Promise<void> {
  await database.unsafe.browserSession.deleteMany({ where: { id } });
}
