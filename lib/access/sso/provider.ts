import { z } from "zod";
import type { Tables } from "@/lib/platform/database/tenant";
import { nameSchema, text } from "@/lib/platform/schemas";

const word = text(500).trim().min(1, "Must not be empty.");

export const providerSchema = z.strictObject({
  name: nameSchema,
  label: word.max(60).optional().describe("What the sign-in button calls it."),
  issuer: text(500)
    .regex(/^(https:\/\/[^\s/?#@]+|http:\/\/(localhost|127(\.\d+){3}|\[::1\])(:\d+)?)(\/[^\s?#]*)?$/, {
      error: "Must be the provider's issuer, an https address such as https://login.example.com.",
      abort: true,
    })
    .refine(URL.canParse, "Must be a valid address."),
  client_id: word,
  client_secret: word.nullish().describe("Left out: the stored one is kept. Null: there is none."),
  scopes: z.array(word).default(["email", "profile"]).describe("Asked for besides openid."),
  verified_claim: word.default("email_verified").describe("The claim that is true when the address is verified."),
  trusted_domains: z
    .array(word.toLowerCase().regex(/^[^\s@*]+$/, "Must be a domain alone, such as example.com."))
    .optional()
    .describe("Addresses of these domains count as verified. Only for a provider at which nobody chooses their own."),
  groups_claim: word.default("groups"),
  groups: z
    .array(z.strictObject({ group: word, roles: z.array(nameSchema).min(1, "Name at least one role.") }))
    .default([])
    .describe("At each sign-in, the roles named here are given to those in the group and taken from all others."),
});
export type ProviderEntry = z.output<typeof providerSchema>;
export type Provider = Omit<ProviderEntry, "client_secret">;

export const providersSchema = z
  .array(providerSchema)
  .max(10, "Must have at most 10 entries.")
  .refine((all) => new Set(all.map(({ name }) => name)).size === all.length, "Two entries have the same name.");

/** What a client secret is bound to. It is never sent to another issuer. */
export function secretPlace(tenantId: string, { issuer }: Provider): string {
  return `single sign-on ${tenantId} ${issuer}`;
}

/** The `single_sign_on` section without its secrets. Applying it changes nothing. */
export async function loadProviders(db: Tables): Promise<Provider[]> {
  const rows = await db.identityProvider.findMany({ orderBy: { name: "asc" } });
  return rows.map(({ settings }) => providerSchema.parse(settings));
}

/** Where a sign-in begins. Each provider has its own way back below it, so that one's code never goes to another. */
export function providerPath(slug: string, name: string): string {
  return `/api/v1/tenants/${slug}/single-sign-on/${name}`;
}
