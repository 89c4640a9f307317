/** A session, a single sign-on in progress, or why one was refused. */
export type CookieKind = "session" | "sign-in" | "refusal";

/** The prefix keeps a neighbouring subdomain from setting the cookie. Browsers take it only over https. */
export function cookieName(publicUrl: string, kind: CookieKind): string {
  return `${publicUrl.startsWith("https:") ? "__Host-" : ""}countersign.${kind}`;
}
