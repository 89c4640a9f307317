import { z } from "zod";
import { cureFor } from "@/lib/platform/certificates";
import { Problem } from "@/lib/platform/errors";
import { VERSION } from "@/lib/platform/package-root";
import type { OAuthSecret } from "./secret";
import type { Transport, WireAnswer } from "./transport";

/** The tokens that an OAuth provider has given. Times are in milliseconds since 1970, and null for never. */
export type Grant = {
  accessToken: string;
  refreshToken: string | null;
  refreshAt: number | null;
  expiresAt: number | null;
};

/** `refusal` is OAuth's code for a no that asking again will not change, such as `invalid_grant`. */
export type TokenResult = { grant: Grant } | { refusal: string };

export const TOKEN_TIMEOUT_MS = 10_000;
const MOST_BYTES = 256 * 1024;
const EARLY_MS = 60_000;
/** A token that comes with no lifetime may still die when idle, and a write must not be the one to find that out. */
const UNSTATED_LIFE_MS = 10 * 60_000;

/** Only codes from this list are repeated to anyone: a provider's own words could hold what it was sent. */
const REFUSALS = [
  "invalid_grant",
  "invalid_client",
  "invalid_scope",
  "unauthorized_client",
  "unsupported_grant_type",
  "access_denied",
  "interaction_required",
  "consent_required",
  "login_required",
  "invalid_refresh_token",
  "bad_refresh_token",
  "bad_verification_code",
] as const;

const refusalSchema = z.object({ error: z.enum(REFUSALS) });
const tokensSchema = z.object({
  access_token: z.string().regex(/^[\x20-\x7e]+$/),
  refresh_token: z.string().nullish(),
  expires_in: z.coerce.number().positive().nullish().catch(null),
});

function inForm(text: string): string {
  return new URLSearchParams({ "": text }).toString().slice(1);
}

/** The value after "Basic". RFC 6749 encodes each half as in a form first. */
export function basicOf({ client_id, client_secret = "" }: Pick<OAuthSecret, "client_id" | "client_secret">): string {
  return Buffer.from(`${inForm(client_id)}:${inForm(client_secret)}`).toString("base64");
}

function jsonOf({ body }: WireAnswer): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(body));
  } catch {
    return null;
  }
}

function grantOf({ access_token, refresh_token, expires_in }: z.output<typeof tokensSchema>, asked: number): Grant {
  const life = expires_in ? expires_in * 1000 : null;
  return {
    accessToken: access_token,
    refreshToken: refresh_token || null,
    refreshAt: asked + (life ? life - Math.min(EARLY_MS, life / 2) : UNSTATED_LIFE_MS),
    expiresAt: life && asked + life,
  };
}

/** Asks once, under the same egress rules as any call. Throws where asking again later may work. */
export async function requestTokens(
  transport: Transport,
  secret: OAuthSecret,
  parameters: Readonly<Record<string, string>>,
): Promise<TokenResult> {
  const { client_id, client_secret, resource } = secret;
  const inHeader = client_secret !== undefined && secret.client_auth !== "body";
  const client = inHeader ? {} : { client_id, ...(client_secret && { client_secret }) };
  const { origin, pathname, search } = new URL(secret.token_url);
  const asked = Date.now();
  const result = await transport.send({
    origin,
    path: pathname + search,
    method: "POST",
    headers: {
      accept: "application/json",
      "content-type": "application/x-www-form-urlencoded",
      "user-agent": `Countersign/${VERSION}`,
      ...(inHeader && { authorization: `Basic ${basicOf(secret)}` }),
    },
    body: new URLSearchParams({
      ...Object.fromEntries(new URLSearchParams(secret.token_params)),
      ...parameters,
      ...client,
      ...(resource && { resource }),
    } as Record<string, string>).toString(),
    write: true,
    timeoutMs: TOKEN_TIMEOUT_MS,
    maxBytes: MOST_BYTES,
  });
  if (!result.ok && result.fault === "blocked") {
    const cure = "The operator must list it in COUNTERSIGN_EGRESS_ALLOW.";
    throw new Problem("unavailable", `The Connection's token_url points at a blocked address. ${cure}`);
  }
  if (!result.ok) {
    const code = result.fault === "timeout" ? "app_timeout" : "app_error";
    throw new Problem(
      code,
      `The App's token endpoint gave no answer (${result.code || result.fault}). ${cureFor(result.code, "Try again later.")}`,
    );
  }
  const { status } = result.answer;
  const body = jsonOf(result.answer);
  const tokens = tokensSchema.safeParse(body);
  if (status < 300 && tokens.success) return { grant: grantOf(tokens.data, asked) };
  // Some providers refuse with a 200.
  const refusal = refusalSchema.safeParse(body).data?.error ?? (status === 401 ? "invalid_client" : null);
  if (refusal && status < 500 && status !== 429) return { refusal };
  const cure = "Try again later. If it lasts, an owner must check the Connection's token_url.";
  throw new Problem("app_error", `The App's token endpoint answered ${status}, with no access token. ${cure}`);
}
