import { z } from "zod";
import { loadMember, type Member, type MemberContext, servesCustomer } from "@/lib/access/member";
import { holds } from "@/lib/access/permissions";
import { hashToken } from "@/lib/access/token";
import { faultsOfSettings } from "@/lib/apply/apply-connections";
import { findCustomer } from "@/lib/bindings/caller";
import { loadApp } from "@/lib/bindings/contracts";
import type { TemplateValues } from "@/lib/bindings/template";
import type { App } from "@/lib/contract/catalog";
import type { Prisma } from "@/lib/platform/database/rows";
import type { Tables } from "@/lib/platform/database/tenant";
import { timeSchema } from "@/lib/platform/schemas";
import type { Services } from "@/lib/services";
import { originOf } from "@/lib/upstream/address";
import type { Slot } from "./assigned-connection";
import { BLANKS, type Offer, openOffer, spentLink } from "./offer";

/** A link that can be used now. It acts with the present rights of the member who made it. */
export interface OpenLink {
  readonly context: Services & MemberContext;
  readonly row: Prisma.ConnectLinkGetPayload<object>;
  readonly offer: Offer;
  readonly app: App;
  /** Null where it renews a Connection. */
  readonly slot: Slot | null;
  /** Whom the credential is for, as far as the link says. */
  readonly values: TemplateValues;
}

export const linkPreviewSchema = z.object({
  tenant: z.object({ slug: z.string(), name: z.string() }),
  app: z.string().describe("The App's name."),
  origin: z.string().describe("The only place to which the credential will be sent."),
  owner: z.string().nullable().describe("The name of the customer, or the address of the member, that it is for."),
  fields: z.array(z.enum(BLANKS)).describe("What to enter. None: authorize by OAuth."),
  expires_at: timeSchema,
});
export type LinkPreview = z.output<typeof linkPreviewSchema>;

/** A link must not undo what an owner has done since it was made, least of all a revocation. */
export async function isOvertaken(db: Tables, { row, slot }: Pick<OpenLink, "row" | "slot">): Promise<boolean> {
  if (!slot) return false;
  const since = { gt: row.createdAt };
  const changes = await db.assignment.count({ where: { ...slot, OR: [{ createdAt: since }, { revokedAt: since }] } });
  return changes + (await db.connection.count({ where: { name: row.connection } })) > 0;
}

export type LinkRow = Prisma.ConnectLinkGetPayload<{ include: { app: true } }>;

/** What a link stands on, or null if it can no longer work. Using a link and listing it both ask this. */
export async function standingOf(
  { db, tenant, keyring, config }: Pick<MemberContext, "db" | "tenant" | "keyring" | "config">,
  row: LinkRow,
): Promise<(Omit<OpenLink, "context"> & { member: Member }) | null> {
  const offer = openOffer(keyring, row);
  if (!offer || row.expiresAt <= new Date() || row.app.removedAt) return null;
  const slot = row.key && row.scope ? { key: row.key, scope: row.scope, owner: row.owner ?? "" } : null;
  const member = await loadMember(db, { id: row.creatorId });
  const principal = slot?.scope === "principal" ? await loadMember(db, { email: slot.owner }) : member;
  const tied = slot ? null : (await db.connection.findFirst({ where: { name: row.connection } }))?.customerId;
  const whose = slot?.scope === "customer" ? { key: slot.owner } : tied ? { id: tied } : null;
  const customer = whose && (await findCustomer(db, whose));
  if (!member || !holds(member, "config.apply") || !principal || (whose && !customer)) return null;
  if (!servesCustomer(member, customer?.key ?? null) || (await isOvertaken(db, { row, slot }))) return null;
  const app = await loadApp(db, row.app);
  if (slot && faultsOfSettings({ config, slug: tenant.slug }, app, offer.settings).length > 0) return null;
  return { row, offer, app, slot, values: { principal, customer }, member };
}

export async function openLink(services: Services, token: string, requestId: string): Promise<OpenLink> {
  const where = { hash: hashToken(token) };
  const row = await services.database.unsafe.connectLink.findFirst({ where, include: { app: true } });
  if (!row) throw spentLink();
  const scope = { ...services, ...(await services.database.freshScope(row.tenantId)) };
  const standing = await standingOf(scope, row);
  if (!standing) throw spentLink();
  const { member, ...link } = standing;
  return { ...link, context: { ...scope, member, actor: { kind: "gateway", name: "connect link", requestId } } };
}

export function previewOf({ context, row, offer, app, slot, values }: OpenLink): LinkPreview {
  return {
    tenant: context.tenant,
    app: app.name,
    origin: originOf(offer.settings.base_url),
    owner: slot?.scope === "principal" ? slot.owner : (values.customer?.name ?? null),
    fields: offer.blanks,
    expires_at: row.expiresAt.toISOString(),
  };
}
