import { z } from "zod";
import { enterTenant, membershipsOf } from "@/lib/access/person";
import { firstTokenSchema } from "@/lib/access/personal-tokens";
import { createTenant, newTenantSchema, setUp, setupSchema } from "@/lib/access/tenants";
import { noInput, route } from "@/lib/http/route";
import { VERSION } from "@/lib/platform/package-root";

const names = z.array(z.string()).readonly();

const meSchema = z.object({
  email: z.string(),
  operator: z.boolean(),
  has_password: z.boolean(),
  proof: z.enum(["password", "single_sign_on", "token"]).describe("How this request showed who it is."),
  tenants: z.array(
    z.object({ slug: z.string(), name: z.string(), roles: names, permissions: names, customers: names }),
  ),
  needs_single_sign_on: z
    .array(z.object({ slug: z.string(), name: z.string() }))
    .describe("More tenants of theirs, which require_single_sign_on closes to this password or token."),
});
export type Me = z.output<typeof meSchema>;

export const serverRoutes = [
  route({
    method: "GET",
    path: "/api/health",
    summary: "Whether the server is ready and reaches its database",
    permission: "public",
    input: z.object({}),
    output: z.object({ status: z.literal("ok"), version: z.string() }),
    async handle({ database }) {
      await database.unsafeLookUp("SELECT unnest($1::text[]) AS key", "health");
      return { status: "ok" as const, version: VERSION };
    },
  }),
  route({
    method: "POST",
    path: "/api/v1/setup",
    summary: "Make the operator and the first tenant, once",
    permission: "public",
    input: setupSchema,
    output: firstTokenSchema,
    handle: async (context, input, { request }) => ({ token: await setUp(context, input, request.id) }),
  }),
  route({
    method: "GET",
    path: "/api/v1/me",
    summary: "Who is signed in, and their rights in each of their tenants",
    permission: "person",
    input: noInput,
    output: meSchema,
    async handle(context) {
      const { person } = context;
      const { open, closed } = await membershipsOf(context, person);
      const tenants = open.map(async ({ slug, name }) => {
        const { member } = await enterTenant(context, person, slug);
        return { ...member, slug, name };
      });
      const { email, operator, hasPassword: has_password, proof } = person;
      return {
        email,
        operator,
        has_password,
        proof,
        tenants: await Promise.all(tenants),
        needs_single_sign_on: closed,
      };
    },
  }),
  route({
    method: "POST",
    path: "/api/v1/tenants",
    summary: "Create a tenant, owned by the operator",
    permission: "operator",
    input: newTenantSchema,
    output: newTenantSchema,
    async handle(context, tenant) {
      await createTenant(context, context.person, context.actor, tenant);
      return tenant;
    },
  }),
] as const;
