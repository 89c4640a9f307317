import { changeTenant } from "@/lib/access/change-tenant";
import { applyWithin } from "@/lib/apply/apply";
import { recordEvent } from "@/lib/audit/record-event";
import { findConnection } from "@/lib/bindings/find-connection";
import { trialRead } from "@/lib/calls/trial-read";
import { CredentialRefused } from "@/lib/connectors/connector";
import type { Tx } from "@/lib/platform/database/tenant";
import { invalidInput, Problem } from "@/lib/platform/errors";
import { checkInput } from "@/lib/platform/parse-input";
import { clientCredentialsRequest } from "@/lib/upstream/refresh-grant";
import { sealGrant, sealSecret } from "@/lib/upstream/sealed-secret";
import { type Secret, secretSchema } from "@/lib/upstream/secret";
import { type Grant, requestTokens } from "@/lib/upstream/token-endpoint";
import { connectWithin } from "./assigned-connection";
import { type Blank, spentLink } from "./offer";
import { isOvertaken, type OpenLink } from "./open-link";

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

function refused({ app }: OpenLink): Problem {
  return new Problem("app_rejected", `${app.name} did not accept this. Check what you entered, and try again.`);
}

/** Only a clear no from the App stops a key: one that cannot be tried just now may well be right. */
async function tryOut(link: OpenLink, secret: Secret): Promise<Grant | null> {
  const { context, row, offer, app, values } = link;
  if (secret.type === "oauth2") {
    const { refresh_token } = secret;
    const request = refresh_token ? { grant_type: "refresh_token", refresh_token } : clientCredentialsRequest(secret);
    const result = await requestTokens(context.upstream.transport, secret, request);
    if ("grant" in result) return result.grant;
    throw refused(link);
  }
  const { settings } = offer;
  const sealedSecret = sealSecret(context.keyring, { id: row.id, baseUrl: settings.base_url }, secret);
  const connection = { id: row.id, tenantId: row.tenantId, name: row.connection, settings, sealedSecret };
  const { problem } = await trialRead(context, { connection, app }, values);
  if (problem instanceof CredentialRefused) throw refused(link);
  return null;
}

export async function enterCredential(link: OpenLink, values: Partial<Record<Blank, string>>): Promise<void> {
  const { form, blanks } = link.offer;
  if (blanks.length === 0)
    throw invalidInput([{ path: "/values", message: "This link takes none. Authorize instead." }]);
  const given = Object.fromEntries(blanks.map((blank) => [blank, values[blank] ?? ""]));
  const checked = checkInput(secretSchema, { ...form, ...given });
  if (!checked.ok) throw invalidInput(checked.issues.map(({ path, message }) => ({ path: `/values${path}`, message })));
  await spendLink(link, checked.value, await tryOut(link, checked.value));
}
