import { z } from "zod";
import { type Checked, checkInput } from "@/lib/platform/parse-input";

/** Headers that frame the request, or that the gateway sets. */
const OWN_HEADERS =
  /^(host|connection|keep-alive|upgrade|expect|te|transfer-encoding|content-(length|type)|if-match)$/i;

export const headerNameSchema = z
  .string()
  .regex(/^[\w!#$%&'*+.^`|~-]{1,200}$/, "Must be a header's name, such as X-Api-Key.")
  .refine((name) => !OWN_HEADERS.test(name), "The gateway sets this header itself. Remove it.");

const token = z
  .string({ error: 'Missing. Give it as text. Only `countersign apply` reads keys such as "token_env".' })
  .trim()
  .regex(/^[\x20-\x7e]{1,8192}$/, "Must be one line of printable ASCII, and not empty.");

const loginPart = z.string().max(2_000);

/** Over plain HTTP too, since an App on a private network may have nothing else. */
const endpointUrl = z
  .url({ protocol: /^https?$/, error: "Must be an address such as https://app.example.com/oauth/token", abort: true })
  .max(2_000)
  .refine((url) => {
    const { username, password, hash } = new URL(url);
    return !(username || password || hash);
  }, "Must have no user or fragment.");

/** The gateway's own, which tie an authorization to its link and its client. */
const OWN_PARAMS = /^(client_(id|secret)|code(_\w+)?|grant_type|redirect_uri|refresh_token|response_type|state)$/;

const extraParams = token
  .regex(/^[^=&\s]+=[^&]*(&[^=&\s]+=[^&]*)*$/, "Must be written as a query is: name=value&other=value")
  .refine(
    (text) => ![...new URLSearchParams(text).keys()].some((name) => OWN_PARAMS.test(name)),
    "The gateway sets one of these parameters itself. Remove it.",
  )
  .optional();

const bearer = z.strictObject({ type: z.literal("bearer"), token });
const header = z.strictObject({
  type: z.literal("header"),
  name: headerNameSchema,
  prefix: z
    .string()
    .regex(/^[\x20-\x7e]{0,100}$/)
    .optional()
    .describe('Sent before the token, such as "token ".'),
  token,
});
const query = z.strictObject({ type: z.literal("query"), name: z.string().min(1).max(200), token });
const basic = z.strictObject({ type: z.literal("basic"), username: loginPart, password: loginPart });
const oauth2 = z.strictObject({
  type: z.literal("oauth2"),
  token_url: endpointUrl,
  authorization_url: endpointUrl.optional().describe("Where a person authorizes the Connection, by a connect link."),
  client_id: token,
  client_secret: token.optional(),
  client_auth: z.enum(["basic", "body"]).optional().describe("How the client's secret is sent. Left out: basic."),
  scope: token.optional().describe("Scopes, with spaces between them."),
  authorization_params: extraParams.describe("Added to the request for consent, such as access_type=offline."),
  token_params: extraParams.describe("Added to each request for tokens, such as audience=https://api.example.com."),
  resource: token.optional().describe("What the tokens are for, by RFC 8707. For an MCP server, its address."),
  issuer: token.optional().describe("An authorization that names another provider is refused."),
  names_issuer: z.boolean().optional().describe("So is one that names none."),
  refresh_token: token.optional().describe("With neither this nor authorization_url, the grant is client credentials."),
});

const TYPES = { error: 'Give a "type": bearer, header, query, basic or oauth2.' };

export const secretSchema = z
  .discriminatedUnion("type", [bearer, header, query, basic, oauth2], TYPES)
  .refine((secret) => secret.type !== "oauth2" || secret.client_secret || !isClientCredentials(secret), {
    path: ["client_secret"],
    error: 'Missing. Give it for client credentials, or give "refresh_token" or "authorization_url".',
  });
export type Secret = z.output<typeof secretSchema>;
export type OAuthSecret = z.output<typeof oauth2>;
export type StaticSecret = Exclude<Secret, OAuthSecret>;

/** A secret without the values that a person gives through a connect link. */
export const secretFormSchema = z
  .discriminatedUnion(
    "type",
    [
      bearer.omit({ token: true }),
      header.omit({ token: true }),
      query.omit({ token: true }),
      basic.pick({ type: true }),
      oauth2.omit({ refresh_token: true }).partial({ client_id: true, token_url: true }),
    ],
    TYPES,
  )
  .refine((form) => form.type !== "oauth2" || !form.authorization_url || form.client_id, {
    path: ["client_id"],
    error: "Missing. Give the id under which the gateway is registered with the App.",
  });
export type SecretForm = z.output<typeof secretFormSchema>;

export function isClientCredentials(secret: OAuthSecret): boolean {
  return secret.refresh_token === undefined && secret.authorization_url === undefined;
}

export const secretChangesSchema = z
  .record(z.string().max(100), z.string().max(8_192))
  .describe("Parts of the stored secret to replace, such as its token. Its kind and its other parts are kept.");
export type SecretChanges = z.output<typeof secretChangesSchema>;

/** The stored secret with some parts replaced. What is kept never goes to another kind or another provider. */
export function changeSecret(stored: Secret | null, changes: SecretChanges): Checked<Secret> {
  const refuse = (path: string, message: string): Checked<Secret> => ({ ok: false, issues: [{ path, message }] });
  const cure = "Enter the whole credential instead.";
  if (!stored) return refuse("", `No credential is stored that could be kept. ${cure}`);
  if ((changes.type ?? stored.type) !== stored.type) return refuse("/type", `Another kind keeps nothing. ${cure}`);
  const changed = checkInput(secretSchema, { ...stored, ...changes });
  if (!changed.ok || changed.value.type !== "oauth2" || stored.type !== "oauth2") return changed;
  if (new URL(changed.value.token_url).origin === new URL(stored.token_url).origin) return changed;
  return refuse("/token_url", `What is stored is never sent to another provider. ${cure}`);
}
