import type { Settings } from "@/lib/bindings/connection";
import { Problem } from "@/lib/platform/errors";
import { parseJson, stringifyJson } from "@/lib/platform/json";
import type { Keyring } from "@/lib/platform/keyring";
import { isClientCredentials, type Secret, type SecretForm } from "@/lib/upstream/secret";

export const BLANKS = ["token", "username", "password", "client_id", "client_secret", "refresh_token"] as const;
export type Blank = (typeof BLANKS)[number];

/** What a connect link holds. With no blanks to fill, the person authorizes by OAuth. */
export type Offer = { settings: Settings; form: SecretForm; blanks: Blank[] };

export function blanksOf(form: SecretForm): Blank[] {
  if (form.type === "basic") return ["username", "password"];
  if (form.type !== "oauth2") return ["token"];
  return form.authorization_url ? [] : ["client_id", "client_secret"];
}

/** A secret's form, for giving it again. Of its secret parts, only an OAuth client that is not the person's stays. */
export function formOf(secret: Secret): Omit<Offer, "settings"> {
  const isByHand = secret.type === "oauth2" && !secret.authorization_url && !isClientCredentials(secret);
  const blanks: Blank[] = isByHand ? ["refresh_token"] : blanksOf(secret);
  const dropped: string[] = [...blanks, "refresh_token"];
  const form = Object.fromEntries(Object.entries(secret).filter(([key]) => !dropped.includes(key)));
  return { form: form as SecretForm, blanks };
}

export function spentLink(): Problem {
  return new Problem("unauthenticated", "This link is unknown, used or out of date. Ask its sender for a new one.");
}

export function sealOffer(keyring: Keyring, linkHash: string, offer: Offer): string {
  return keyring.seal("credential", stringifyJson(offer), `offer ${linkHash}`);
}

export function openOffer(keyring: Keyring, link: { hash: string; offer: string }): Offer | null {
  const text = keyring.open("credential", link.offer, `offer ${link.hash}`);
  return parseJson(text ?? "null") as unknown as Offer | null;
}
