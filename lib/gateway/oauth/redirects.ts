import { z } from "zod";
import { isLoopbackUrl } from "@/lib/platform/loopback";

/** Schemes that a browser would run or show itself, where it should hand the address to a program. */
const BROWSERS_OWN = /^(javascript|vbscript|data|blob|file|filesystem|about|view-source|ftp|wss?):$/;

function isSafe(uri: string): boolean {
  if (!/^[\x21-\x7e]+$/.test(uri) || uri.includes("#") || !URL.canParse(uri)) return false;
  const { protocol } = new URL(uri);
  return protocol === "http:" ? isLoopbackUrl(uri) : !BROWSERS_OWN.test(protocol);
}

export const redirectUriSchema = z
  .string()
  .max(1_000)
  .refine(isSafe, "Must be https, http on loopback, or a program's own scheme, and have no fragment.");

/** A program that listens on loopback takes whichever port is free (RFC 8252). All else must match to the letter. */
export function isRegistered(uri: string, registered: readonly string[]): boolean {
  const withoutPort = (each: string): string => each.replace(/^(http:\/\/[^/?]*?)(:\d+)?(?=[/?]|$)/, "$1");
  return registered.some((each) => withoutPort(each) === withoutPort(uri));
}

/** Where the code would go, as a person can judge it. */
export function destinationOf(uri: string): { kind: "site" | "computer"; name: string } {
  const { protocol, host } = new URL(uri);
  if (protocol === "https:") return { kind: "site", name: host };
  return { kind: "computer", name: protocol === "http:" ? host : `${protocol}//${host}` };
}
