import { z } from "zod";
import { loadMember, type MemberContext } from "@/lib/access/member";
import { holds } from "@/lib/access/permissions";
import { hashToken } from "@/lib/access/token";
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

export async function openLink(services: Services, token: string, requestId: string): Promise<OpenLink> {
  const row = await services.database.unsafe.connectLink.findFirst({
    where: { hash: hashToken(token), expiresAt: { gt: new Date() }, app: { removedAt: null } },
    include: { app: true },
  });
  if (!row) throw spentLink();
  const scope = await services.database.freshScope(row.tenantId);
  const { db } = scope;
  const slot = row.key && row.scope ? { key: row.key, scope: row.scope, owner: row.owner ?? "" } : null;
  const member = await loadMember(db, { id: row.creatorId });
  const principal = slot?.scope === "principal" ? await loadMember(db, { email: slot.owner }) : member;
  const tied = slot ? null : (await db.connection.findFirst({ where: { name: row.connection } }))?.customerId;
  const whose = slot?.scope === "customer" ? { key: slot.owner } : tied ? { id: tied } : null;
  const customer = whose && (await findCustomer(db, whose));
  if (!member || !holds(member, "config.apply") || !principal || (whose && !customer)) throw spentLink();
  if (await isOvertaken(db, { row, slot })) throw spentLink();

  const actor = { kind: "gateway", name: "connect link", requestId } as const;
  const context = { ...services, ...scope, member, actor };
  const offer = openOffer(services.keyring, row);
  return { context, row, offer, app: await loadApp(db, row.app), slot, values: { principal, customer } };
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
