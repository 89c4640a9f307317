import { Problem } from "@/lib/platform/errors";
import type { Keyring } from "@/lib/platform/keyring";
import { originOf } from "./address";
import type { Secret } from "./secret";
import type { Grant } from "./token-endpoint";

/** A secret opens only for the Connection and the origin that it was given for. */
export type Owner = { readonly id: string; readonly baseUrl: string };

function placeOf({ id, baseUrl }: Owner, what: "secret" | "grant"): string {
  return `${what} ${id} ${originOf(baseUrl)}`;
}

export function sealSecret(keyring: Keyring, owner: Owner, secret: Secret): string {
  return keyring.seal("credential", JSON.stringify(secret), placeOf(owner, "secret"));
}

/** Null where it does not open. */
export function trySecret(keyring: Keyring, owner: Owner, sealed: string | null): Secret | null {
  return JSON.parse(keyring.open("credential", sealed ?? "", placeOf(owner, "secret")) ?? "null");
}

export function openSecret(keyring: Keyring, owner: Owner, sealed: string): Secret {
  const secret = trySecret(keyring, owner, sealed);
  if (secret) return secret;
  const cure =
    "The operator must restore the COUNTERSIGN_SECRET that it was stored under, or an owner must set it again.";
  throw new Problem("unavailable", `The Connection's secret cannot be decrypted. ${cure}`);
}

export function sealGrant(keyring: Keyring, owner: Owner, grant: Grant): string {
  return keyring.seal("credential", JSON.stringify(grant), placeOf(owner, "grant"));
}

export function openGrant(keyring: Keyring, owner: Owner, sealed: string | null): Grant | null {
  return JSON.parse(keyring.open("credential", sealed ?? "", placeOf(owner, "grant")) ?? "null");
}
