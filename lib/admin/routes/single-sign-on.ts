import { parse as parseCookies, serialize as serializeCookie } from "cookie";
import { encode } from "next-auth/jwt";
import { z } from "zod";
import { localPath } from "@/lib/access/local-path";
import { beginSignIn, FLOW_SECONDS, finishSignIn, SSO_SESSION_SECONDS } from "@/lib/access/sso/flow";
import { loadProviders, providerPath, providerSchema } from "@/lib/access/sso/provider";
import { loadSection, versionSchema } from "@/lib/apply/versions";
import type { HttpReply } from "@/lib/http/message";
import { originOf } from "@/lib/http/origin";
import { noInput, route, TENANT } from "@/lib/http/route";
import { type CookieKind, cookieName } from "@/lib/platform/cookies";
import { asProblem } from "@/lib/platform/database/failures";
import type { Platform } from "@/lib/platform/platform";
import { text } from "@/lib/platform/schemas";

const SECONDS = { session: SSO_SESSION_SECONDS, "sign-in": FLOW_SECONDS, refusal: 20 };

function redirect({ config }: Platform, location: string, kind: CookieKind, value: string): HttpReply {
  const options = { httpOnly: true, sameSite: "lax", path: "/", maxAge: SECONDS[kind] } as const;
  const secure = config.publicUrl.startsWith("https:");
  const cookie = serializeCookie(cookieName(config.publicUrl, kind), value, { ...options, secure });
  return { status: 303, headers: { location, "set-cookie": cookie }, body: null };
}

/** The reason travels in a cookie. In the address, anyone could write one for the sign-in page to show. */
function backToSignIn(platform: Platform, slug: string, error: unknown): HttpReply {
  const { code, message, cause } = asProblem(error);
  platform.log.warn({ code, tenant: slug, err: cause }, "A single sign-on failed");
  return redirect(platform, `/sign-in?${new URLSearchParams({ tenant: slug, refused: "1" })}`, "refusal", message);
}

export const singleSignOnRoutes = [
  route({
    method: "GET",
    path: `${TENANT}/single-sign-on`,
    summary: "The tenant's identity providers, without secrets",
    permission: "members.manage",
    input: noInput,
    output: z.object({
      providers: z.array(providerSchema),
      version: versionSchema,
      public_url: z.string(),
      requirement: z.object({
        required: z.boolean().describe("The setting require_single_sign_on."),
        version: versionSchema,
        idle_seconds: z.int().describe("Where it is required, how long after a member's sign-in their tokens pause."),
      }),
    }),
    handle: async ({ db, config }) => ({
      ...(await loadSection.single_sign_on(db)),
      public_url: config.publicUrl,
      requirement: {
        ...(await loadSection.require_single_sign_on(db)),
        idle_seconds: config.limits.single_sign_on_idle_seconds,
      },
    }),
  }),
  route({
    method: "GET",
    path: "/api/v1/sign-in-options",
    summary:
      "The ways to sign in to a tenant besides a password. Where the server has one tenant, it need not be named",
    permission: "public",
    input: z.strictObject({ tenant: text(100).optional() }),
    output: z.object({
      providers: z.array(z.object({ label: z.string(), path: z.string() })),
      required: z.boolean().describe("Whether the tenant is closed to passwords."),
      elsewhere: z.boolean().describe("Whether naming a tenant may give more."),
    }),
    async handle({ database }, { tenant: slug }) {
      const [tenant, other] = await database.unsafe.tenant.findMany({ where: { slug }, take: 2 });
      const providers = (tenant && !other ? await loadProviders(database.forTenant(tenant.id)) : []).map(
        ({ name, label = name }) => ({ label, path: providerPath(tenant?.slug ?? "", name) }),
      );
      const elsewhere = providers.length === 0 && (await database.unsafe.identityProvider.count()) > 0;
      return { providers, required: !other && tenant?.requireSingleSignOn === true, elsewhere };
    },
  }),
  route({
    method: "GET",
    path: `${TENANT}/single-sign-on/{name}`,
    summary: "Send the browser to an identity provider",
    permission: "public",
    input: z.object({ next: z.string().max(2_500).optional() }),
    output: "reply",
    async handle(context, { next }, { params, request }) {
      const { publicUrl } = context.config;
      // The provider sends the browser back to the public address, so the cookie must be set under that name.
      if (originOf(request, publicUrl) !== publicUrl)
        return { status: 303, headers: { location: `${publicUrl}${request.path}?${request.query}` }, body: null };
      return beginSignIn(context, params, localPath(next)).then(
        ({ url, sealed }) => redirect(context, url, "sign-in", sealed),
        (error) => backToSignIn(context, params.slug, error),
      );
    },
  }),
  route({
    method: "GET",
    path: `${TENANT}/single-sign-on/{name}/callback`,
    summary: "Where an identity provider sends the browser back",
    permission: "public",
    input: z.object({}),
    output: "reply",
    async handle(context, _, { params, request }) {
      const sealed = parseCookies(request.headers.cookie ?? "")[cookieName(context.config.publicUrl, "sign-in")];
      try {
        const { sid, next } = await finishSignIn(context, params, sealed ?? "", request.query);
        const token = await encode({ token: { sid }, secret: context.keyring.keyFor("session") });
        return redirect(context, next, "session", token);
      } catch (error) {
        return backToSignIn(context, params.slug, error);
      }
    },
  }),
] as const;
