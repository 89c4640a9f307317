type Part = { key: string; label: string; hint?: string; placeholder?: string; secret?: true; optional?: true };

export type CredentialKind = "bearer" | "header" | "query" | "basic" | "none";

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
  none: { label: "None", parts: [] },
};

export const NEW_CREDENTIAL: CredentialDraft = { kind: "bearer", parts: {} };

export function secretOf({ kind, parts }: CredentialDraft): object | null {
  if (kind === "none") return null;
  const given = CREDENTIAL_KINDS[kind].parts.map(({ key }) => [key, parts[key] ?? ""]);
  return { type: kind, ...Object.fromEntries(given) };
}
