import { z } from "zod";
import { changeTenant } from "@/lib/access/change-tenant";
import { type MemberContext, servesCustomer } from "@/lib/access/member";
import { mintToken } from "@/lib/access/token";
import { recordEvent } from "@/lib/audit/record-event";
import { settingsSchema } from "@/lib/bindings/connection";
import { loadApp } from "@/lib/bindings/contracts";
import { type FoundConnection, findConnection } from "@/lib/bindings/find-connection";
import { discoverOAuth } from "@/lib/connectors/protocols";
import type { App } from "@/lib/contract/catalog";
import { invalidInput, Problem } from "@/lib/platform/errors";
import { nameSchema, timeSchema } from "@/lib/platform/schemas";
import { secondsAfter } from "@/lib/platform/time";
import type { Services } from "@/lib/services";
import { stdioNameOf } from "@/lib/upstream/address";
import { openSecret } from "@/lib/upstream/sealed-secret";
import { type SecretForm, secretFormSchema } from "@/lib/upstream/secret";
import {
  type AssignedConnection,
  assignedConnectionSchema,
  connectWithin,
  type Slot,
  slotOf,
} from "./assigned-connection";
import { applicantFor } from "./oauth-client";
import { blanksOf, formOf, type Offer, sealOffer } from "./offer";

const DAY = 24 * 60 * 60;

export const linkLifeSchema = z.strictObject({
  expires_in: z
    .int()
    .min(1)
    .max(30 * DAY)
    .default(7 * DAY)
    .describe("Seconds."),
});

export const newLinkSchema = assignedConnectionSchema.extend({
  ...linkLifeSchema.shape,
  headers: settingsSchema.shape.headers.unwrap().optional().describe("Left out: those of secret_like."),
  reserved_params: settingsSchema.shape.reserved_params.unwrap().optional().describe("Left out: those of secret_like."),
  secret: secretFormSchema.optional().describe("A secret without the values that the person will give."),
  secret_like: nameSchema
    .optional()
    .describe("Or a Connection that signs in the same way. Its OAuth client is reused."),
});

export const madeLinkSchema = z.object({
  id: z.string(),
  url: z.string().describe("Shown once. Whoever has it can give the credential, one time."),
  connection: z.string(),
  expires_at: timeSchema,
});
export type MadeLink = z.output<typeof madeLinkSchema>;

class Rehearsed extends Error {}

/** Does all that using the link will do, and takes it back, so that faults reach the member who can mend them. */
async function rehearse(context: MemberContext, request: AssignedConnection): Promise<string> {
  let name = "";
  await changeTenant(context.db, async (tx) => {
    name = await connectWithin(tx, context, request);
    throw new Rehearsed();
  }).catch((error) => {
    if (!(error instanceof Rehearsed)) throw error;
  });
  return name;
}

function storedForm({ keyring }: MemberContext, { row, settings }: FoundConnection): Omit<Offer, "settings"> {
  if (row.secret) return formOf(openSecret(keyring, { id: row.id, baseUrl: settings.base_url }, row.secret));
  throw new Problem(
    "unavailable",
    `Connection "${row.name}" has no secret, so a link would not know what to ask for. Set one first.`,
  );
}

/** With no token_url, an OAuth form is completed by asking the MCP server. */
async function givenForm(
  context: Services & MemberContext,
  app: App,
  baseUrl: string,
  form: SecretForm,
): Promise<Omit<Offer, "settings">> {
  if (form.type !== "oauth2" || form.token_url) return { form, blanks: blanksOf(form) };
  if (app.protocol !== "mcp" || stdioNameOf(baseUrl) !== null)
    throw invalidInput([
      { path: "/secret/token_url", message: "Missing. Give an address such as https://app.example.com/oauth/token" },
    ]);
  const { upstream, config, tenant } = context;
  return {
    form: await discoverOAuth(upstream.transport, baseUrl, applicantFor(config, tenant.slug, form)),
    blanks: [],
  };
}

/** A new link replaces the earlier ones for the same Connection or Assignment. */
function storeLink(
  { db, keyring, config, member, actor }: MemberContext,
  about: { appId: string; connection: string; slot?: Slot; seconds: number },
  offer: Offer,
): Promise<MadeLink> {
  const { appId, connection, slot, seconds } = about;
  const { token, hash } = mintToken("connect");
  const expiresAt = secondsAfter(new Date(), seconds);
  return db.transaction(async (tx) => {
    await tx.lock("connect links");
    await tx.connectLink.deleteMany({ where: { OR: [{ connection }, ...(slot ? [slot] : [])] } });
    const made = {
      hash,
      offer: sealOffer(keyring, hash, offer),
      creatorId: member.id,
      createdBy: member.email,
      expiresAt,
    };
    const { id } = await tx.connectLink.create({ data: { ...made, ...slot, appId, connection } });
    const customer = slot?.scope === "customer" ? slot.owner : null;
    recordEvent(tx, { type: "connect_link.created", actor, connection, customer, data: { id, ...slot } });
    // In the fragment, the token reaches no server's log.
    return { id, url: `${config.publicUrl}/connect-link#${token}`, connection, expires_at: expiresAt.toISOString() };
  });
}

/** A link that makes a Connection and its Assignment. */
export async function createLink(
  context: Services & MemberContext,
  request: z.output<typeof newLinkSchema>,
): Promise<MadeLink> {
  const { db, member } = context;
  const { secret, secret_like, expires_in, name, app, assignment, ...given } = request;
  if ((secret === undefined) === (secret_like === undefined)) {
    throw invalidInput([
      { path: "/secret", message: 'Give either "secret", such as {"type": "bearer"}, or "secret_like".' },
    ]);
  }
  const model = secret ? null : await findConnection(db, member, secret_like ?? "");
  const like = model && storedForm(context, model);
  // They are part of signing in: without its Sudo header, an administrator's key acts as the administrator.
  const settings = {
    ...given,
    headers: given.headers ?? model?.settings.headers ?? {},
    reserved_params: given.reserved_params ?? model?.settings.reserved_params ?? [],
  };
  const connection = await rehearse(context, { ...settings, name, app, assignment });
  const row = await db.app.findFirstOrThrow({ where: { key: app } });
  const asked = like ?? (await givenForm(context, await loadApp(db, row), settings.base_url, secret as SecretForm));
  return storeLink(
    context,
    { appId: row.id, connection, slot: slotOf(assignment), seconds: expires_in },
    { settings, ...asked },
  );
}

/** A link that gives a Connection a new credential of the kind that it has. */
export async function createRenewalLink(context: MemberContext, name: string, seconds: number): Promise<MadeLink> {
  const { db, member } = context;
  const found = await findConnection(db, member, name);
  if (!servesCustomer(member, found.row.customer?.key ?? null)) {
    throw new Problem("forbidden", "This Connection serves customers beyond your own. Ask an owner.");
  }
  const offer = { settings: found.settings, ...storedForm(context, found) };
  return storeLink(context, { appId: found.row.appId, connection: name, seconds }, offer);
}
