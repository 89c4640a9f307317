import type { TenantBody } from "@/components/api/routes";

type Part = {
  key: string;
  label: string;
  hint?: string;
  placeholder?: string;
  secret?: true;
  optional?: true;
  choices?: Readonly<Record<string, string>>;
};

export type CredentialKind = "bearer" | "header" | "query" | "basic" | "oauth2" | "none";

/** What was typed, by the keys of a Connection's `secret`. */
export type CredentialDraft = { kind: CredentialKind; parts: Readonly<Record<string, string>> };

const SEALED = "Stored encrypted. Nobody can read it again.";
const TOKEN: Part = { key: "token", label: "Token", hint: SEALED, secret: true };

export const CREDENTIAL_KINDS: Record<CredentialKind, { label: string; parts: readonly Part[] }> = {
  bearer: { label: "Bearer token", parts: [TOKEN] },
  header: {
    label: "Key in a header",
    parts: [
      { key: "name", label: "Header name", placeholder: "X-Api-Key" },
      { key: "prefix", label: "Prefix", hint: 'Sent before the token, such as "token ". Optional.', optional: true },
      TOKEN,
    ],
  },
  query: {
    label: "Key in a query parameter",
    parts: [{ key: "name", label: "Parameter name", placeholder: "api_key" }, TOKEN],
  },
  basic: {
    label: "User name and password",
    parts: [
      { key: "username", label: "User name", optional: true },
      { key: "password", label: "Password", hint: SEALED, secret: true, optional: true },
    ],
  },
  oauth2: {
    label: "OAuth 2",
    parts: [
      { key: "token_url", label: "Token address", placeholder: "https://app.example.com/oauth/token" },
      { key: "client_id", label: "Client ID" },
      { key: "client_secret", label: "Client secret", hint: SEALED, secret: true, optional: true },
      {
        key: "client_auth",
        label: "Send the client secret",
        choices: { basic: "In a basic header", body: "In the body" },
      },
      { key: "scope", label: "Scopes", hint: "With spaces between them. Optional.", optional: true },
      {
        key: "authorization_url",
        label: "Authorization address",
        hint: "Only if a person must sign in to the App to authorize this Connection.",
        optional: true,
      },
      {
        key: "authorization_params",
        label: "More parameters for consent",
        hint: "Such as access_type=offline&prompt=consent. Optional.",
        optional: true,
      },
      {
        key: "token_params",
        label: "More parameters for tokens",
        hint: "Such as audience=https://api.example.com. Optional.",
        optional: true,
      },
      {
        key: "refresh_token",
        label: "Refresh token",
        hint: "Only if you have one already.",
        secret: true,
        optional: true,
      },
    ],
  },
  none: { label: "None", parts: [] },
};

const DISCOVERED: Readonly<Record<string, string>> = {
  token_url: "Optional. Empty: the server is asked for its provider.",
  client_id: "Optional. Empty: the gateway registers itself, if the provider allows that.",
  authorization_url: "Only beside a token address, and if a person must sign in.",
  refresh_token: "Only beside a token address, and if you have one already.",
};

/** An MCP server can say itself how it wants OAuth. */
export function asDiscoverable(part: Part): Part {
  const hint = DISCOVERED[part.key];
  return hint ? { ...part, hint, optional: true } : part;
}

export const NEW_CREDENTIAL: CredentialDraft = { kind: "bearer", parts: {} };

/** Whether the parts are all there is for the server to say. */
export function secretOf({ kind, parts }: CredentialDraft): TenantBody<"POST /connect">["secret"] {
  if (kind === "none") return null;
  const given = CREDENTIAL_KINDS[kind].parts.map(({ key }) => [key, parts[key] ?? ""]);
  // Basic authentication takes an empty name or password, where the other kinds take none.
  return { type: kind, ...Object.fromEntries(given.filter(([, value]) => value || kind === "basic")) };
}

/** The parts that were typed, for a credential that keeps its others. */
export function changesOf({ kind, parts }: CredentialDraft): Record<string, string> {
  return Object.fromEntries(CREDENTIAL_KINDS[kind].parts.flatMap(({ key }) => (parts[key] ? [[key, parts[key]]] : [])));
}

const GIVEN_BY_HOLDER = ["token", "username", "password", "refresh_token"];

/** The parts that a connect link's maker gives. Its holder gives the rest, or their own OAuth client. */
export function linkParts(kind: CredentialKind): Part[] {
  return CREDENTIAL_KINDS[kind].parts
    .filter(({ key }) => !GIVEN_BY_HOLDER.includes(key))
    .map((part) => (part.key === "client_id" ? { ...part, optional: true } : part));
}

export function secretFormOf({ kind, parts }: CredentialDraft): TenantBody<"POST /connect-links">["secret"] {
  const given = linkParts(kind).flatMap(({ key }) => (parts[key] ? [[key, parts[key]]] : []));
  return { type: kind, ...Object.fromEntries(given) };
}

/** A Connection's `secret_type` as a kind. */
export function kindOf(secretType: string | null): CredentialKind {
  return (secretType ?? "none") as CredentialKind;
}
