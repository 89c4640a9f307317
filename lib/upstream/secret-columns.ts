import type { ConnectionRow } from "@/lib/platform/database/rows";
import { hashOf } from "@/lib/platform/hash";
import type { Keyring } from "@/lib/platform/keyring";
import { type Owner, sealSecret, trySecret } from "./sealed-secret";
import { isClientCredentials, type Secret } from "./secret";

export type SecretColumns = Pick<
  ConnectionRow,
  | "secret"
  | "secretType"
  | "secretSetAt"
  | "grant"
  | "refreshingUntil"
  | "needsAuthorization"
  | "needsNoSecret"
  | "refusedAt"
>;

export const NO_SECRET: SecretColumns = {
  secret: null,
  secretType: null,
  secretSetAt: null,
  grant: null,
  refreshingUntil: null,
  needsAuthorization: false,
  needsNoSecret: false,
  refusedAt: null,
};

/** What a person authorized outlives a change of the client's own secret: only they could give it again. */
function keepsGrant(old: Secret | null, next: Secret): boolean {
  if (old?.type !== "oauth2" || next.type !== "oauth2" || isClientCredentials(next)) return false;
  return (["token_url", "client_id", "scope", "refresh_token"] as const).every((key) => old[key] === next[key]);
}

/** What to write to a Connection's row to give it this secret. Undefined where the stored one stays. */
export function secretColumns(
  { keyring, now }: { keyring: Keyring; now: Date },
  owner: Owner,
  stored: SecretColumns | undefined,
  secret: Secret | null | undefined,
): Partial<SecretColumns> | undefined {
  if (secret === undefined) return undefined;
  if (secret === null)
    return stored?.needsNoSecret && !stored.secret ? undefined : { ...NO_SECRET, needsNoSecret: true };
  const old = trySecret(keyring, owner, stored?.secret ?? null);
  if (hashOf(old) === hashOf(secret)) return undefined;
  const set = {
    secret: sealSecret(keyring, owner, secret),
    secretType: secret.type,
    secretSetAt: now,
    refusedAt: null,
  };
  // The grant is left unwritten, since another instance may be refreshing it at this moment.
  if (stored?.grant && keepsGrant(old, secret)) return { ...set, needsAuthorization: false };
  const awaitsPerson = secret.type === "oauth2" && !secret.refresh_token && !isClientCredentials(secret);
  return { ...NO_SECRET, ...set, needsAuthorization: awaitsPerson };
}
