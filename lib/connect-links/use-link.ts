import { changeTenant } from "@/lib/access/change-tenant";
import { applyWithin } from "@/lib/apply/apply";
import { recordEvent } from "@/lib/audit/record-event";
import { findConnection } from "@/lib/bindings/find-connection";
import type { Tx } from "@/lib/platform/database/tenant";
import { invalidInput, Problem } from "@/lib/platform/errors";
import { checkInput } from "@/lib/platform/parse-input";
import { clientCredentialsRequest } from "@/lib/upstream/refresh-grant";
import { sealGrant, sealSecret } from "@/lib/upstream/sealed-secret";
import { type OAuthSecret, type Secret, secretSchema } from "@/lib/upstream/secret";
import { type Grant, requestTokens } from "@/lib/upstream/token-endpoint";
import { connectWithin } from "./assigned-connection";
import { type Blank, spentLink } from "./offer";
import { isOvertaken, type OpenLink } from "./open-link";
import { refused, tryKey } from "./try-key";

async function renewWithin(tx: Tx, { context, row: link }: OpenLink, secret: Secret): Promise<void> {
  const { row, settings } = await findConnection(tx, context.member, link.connection);
  const { name, app, customer, disabled } = row;
  const entry = { ...settings, name, app: app.key, customer: customer?.key, disabled, secret };
  await applyWithin(tx, context, { connections: [{ path: "", removed: false, entry }] });
}

/** Spends the link, and stores the credential with whatever the link makes, all or nothing. */
export async function spendLink(link: OpenLink, secret: Secret, grant: Grant | null): Promise<void> {
  const { context, row, offer, app, slot, values } = link;
  const { db, keyring, actor } = context;
  const name = row.connection;
  await changeTenant(db, async (tx) => {
    const { count } = await tx.connectLink.deleteMany({ where: { id: row.id } });
    if (count === 0 || (await isOvertaken(tx, link))) throw spentLink();
    if (slot) await connectWithin(tx, context, { ...offer.settings, name, app: app.key, secret, assignment: slot });
    else await renewWithin(tx, link, secret);
    if (grant) {
      const { id } = await tx.connection.findFirstOrThrow({ where: { name } });
      const owner = { id, baseUrl: offer.settings.base_url };
      // Sealed anew even if it is the same, so that every instance forgets the tokens of the earlier grant.
      const sealed = { secret: sealSecret(keyring, owner, secret), grant: sealGrant(keyring, owner, grant) };
      const data = {
        ...sealed,
        secretSetAt: new Date(),
        refreshingUntil: null,
        needsAuthorization: false,
        refusedAt: null,
      };
      await tx.connection.update({ where: { id }, data });
    }
    const about = { connection: name, customer: values.customer?.key };
    recordEvent(tx, { type: "connect_link.used", actor, ...about, data: { id: row.id, created_by: row.createdBy } });
  }).catch((error) => {
    // The configuration has moved on. Its faults name things that the holder of a link may not know.
    throw error instanceof Problem && error.body.status < 500 ? spentLink() : error;
  });
}

/** Whether the link would take the place of a credential that may well work. */
async function replacesKey({ context: { db }, row, slot }: OpenLink): Promise<boolean> {
  const place = slot
    ? { assignments: { some: { ...slot, current: true, revokedAt: null } } }
    : { name: row.connection };
  return (
    (await db.connection.count({ where: { ...place, removedAt: null, refusedAt: null, secret: { not: null } } })) > 0
  );
}

async function grantFor(link: OpenLink, secret: OAuthSecret): Promise<Grant> {
  const { refresh_token } = secret;
  const request = refresh_token ? { grant_type: "refresh_token", refresh_token } : clientCredentialsRequest(secret);
  const result = await requestTokens(link.context.upstream.transport, secret, request);
  if ("grant" in result) return result.grant;
  throw refused(link);
}

/** Gives whether the App took the credential. One that could not be tried is stored only where it replaces none. */
export async function enterCredential(link: OpenLink, values: Partial<Record<Blank, string>>): Promise<boolean> {
  const { form, blanks } = link.offer;
  if (blanks.length === 0)
    throw invalidInput([{ path: "/values", message: "This link takes none. Authorize instead." }]);
  const given = Object.fromEntries(blanks.map((blank) => [blank, values[blank] ?? ""]));
  const checked = checkInput(secretSchema, { ...form, ...given });
  if (!checked.ok) throw invalidInput(checked.issues.map(({ path, message }) => ({ path: `/values${path}`, message })));
  const secret = checked.value;
  const grant = secret.type === "oauth2" ? await grantFor(link, secret) : null;
  const isTested = grant !== null || (await tryKey(link, secret));
  if (!isTested && (await replacesKey(link))) {
    const cure = "Tell the link's sender, who can set it on the Connection's page.";
    throw new Problem(
      "unavailable",
      `This cannot be tried with ${link.app.name}, so the present credential is kept. ${cure}`,
    );
  }
  await spendLink(link, secret, grant);
  return isTested;
}
