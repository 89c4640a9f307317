import { AuthorizationResponseError, ResponseBodyError } from "openid-client";
import { startSession } from "@/lib/access/browser-sessions";
import type { TenantDb } from "@/lib/platform/database/tenant";
import { Problem } from "@/lib/platform/errors";
import type { Platform } from "@/lib/platform/platform";
import type { Upstream } from "@/lib/upstream/upstream";
import { admitIdentity } from "./admit-identity";
import { authorizationRequest, type Checks, claimsFrom, discover } from "./client";
import { type Provider, providerPath, providerSchema, secretPlace } from "./provider";

type Context = Platform & { readonly upstream: Upstream };
export type Place = { slug: string; name: string };

/** What the browser keeps while it is at the provider. */
type Flow = { checks: Checks; next: string; expiresAt: number };

export const FLOW_SECONDS = 15 * 60;
/** Short, because a change at the provider is seen only at the next sign-in. */
export const SSO_SESSION_SECONDS = 12 * 60 * 60;

async function findProvider(
  { database, keyring }: Platform,
  { slug, name }: Place,
): Promise<{ db: TenantDb; provider: Provider; secret: string | null }> {
  const tenant = await database.unsafe.tenant.findUnique({ where: { slug } });
  const row = tenant && (await database.forTenant(tenant.id).identityProvider.findFirst({ where: { name } }));
  if (!row) throw new Problem("not_found", "There is no such single sign-on. Ask an owner for the address.");
  const provider = providerSchema.parse(row.settings);
  const secret = row.secret && keyring.open("credential", row.secret, secretPlace(row.tenantId, provider));
  return { db: database.forTenant(row.tenantId), provider, secret };
}

/** The provider's own sentences are not repeated: they would be shown as if they were this server's. */
function explain(error: Error): never {
  if (error.cause instanceof Problem) throw error.cause;
  const isRefusal = error instanceof AuthorizationResponseError || error instanceof ResponseBodyError;
  const code = isRefusal ? /^[a-z_]{1,40}$/.exec(error.error)?.[0] : undefined;
  const what = code ? `The provider refused the sign-in (${code}).` : "The provider's answer was not valid.";
  const cure = "Try again, or ask an owner to check its issuer, client id and secret.";
  throw new Problem("unauthenticated", `${what} ${cure}`, { cause: error.message });
}

function callbackOf({ config }: Platform, { slug, name }: Place): string {
  return `${config.publicUrl}${providerPath(slug, name)}/callback`;
}

/** Gives the provider's address, and the sealed text for the browser to bring back. */
export async function beginSignIn(
  context: Context,
  place: Place,
  next: string,
): Promise<{ url: string; sealed: string }> {
  const { provider, secret } = await findProvider(context, place);
  const callback = callbackOf(context, place);
  const { url, checks } = await discover(context.upstream.transport, provider, secret)
    .then((client) => authorizationRequest(client, provider, callback))
    .catch(explain);
  const flow: Flow = { checks, next, expiresAt: Date.now() + FLOW_SECONDS * 1000 };
  return { url, sealed: context.keyring.seal("sign-in", JSON.stringify(flow), `${callback} ${provider.issuer}`) };
}

/** Gives the id of a new session, and the page that the person was going to. */
export async function finishSignIn(
  context: Context,
  place: Place,
  sealed: string,
  answer: URLSearchParams,
): Promise<{ sid: string; next: string }> {
  const { db, provider, secret } = await findProvider(context, place);
  const callback = callbackOf(context, place);
  const flow: Flow | null = JSON.parse(
    context.keyring.open("sign-in", sealed, `${callback} ${provider.issuer}`) ?? "null",
  );
  if (!flow || flow.expiresAt < Date.now())
    throw new Problem("unauthenticated", "This sign-in took too long, or began in another browser. Start it again.");
  const claims = await discover(context.upstream.transport, provider, secret)
    .then((client) => claimsFrom(client, provider, new URL(`${callback}?${answer}`), flow.checks))
    .catch(explain);
  const person = await admitIdentity(db, provider, claims);
  return { sid: await startSession(context, person, SSO_SESSION_SECONDS), next: flow.next };
}
