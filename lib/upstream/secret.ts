import { z } from "zod";
import { Problem } from "@/lib/platform/errors";
import type { Keyring } from "@/lib/platform/keyring";

/** Headers that frame the request, or that the gateway sets. */
const OWN_HEADERS =
  /^(host|connection|keep-alive|upgrade|expect|te|transfer-encoding|content-(length|type)|if-match)$/i;

export const headerNameSchema = z
  .string()
  .regex(/^[\w!#$%&'*+.^`|~-]{1,200}$/, "Must be a header's name, such as X-Api-Key.")
  .refine((name) => !OWN_HEADERS.test(name), "The gateway sets this header itself. Remove it.");

const token = z
  .string({ error: 'Give the token. "token_env" is read by `countersign apply`, not by the API.' })
  .trim()
  .regex(/^[\x20-\x7e]{1,8192}$/, "Must be one line of printable ASCII, and not empty.");

export const secretSchema = z.discriminatedUnion(
  "type",
  [
    z.strictObject({ type: z.literal("bearer"), token }),
    z.strictObject({
      type: z.literal("header"),
      name: headerNameSchema,
      prefix: z
        .string()
        .regex(/^[\x20-\x7e]{0,100}$/)
        .optional()
        .describe('Sent before the token, such as "token ".'),
      token,
    }),
    z.strictObject({ type: z.literal("query"), name: z.string().min(1).max(200), token }),
    z.strictObject({ type: z.literal("basic"), username: z.string().max(2_000), password: z.string().max(2_000) }),
  ],
  { error: 'Give a "type": bearer, header, query or basic.' },
);
export type Secret = z.output<typeof secretSchema>;

/** A secret opens only for the Connection and the origin that it was given for. */
type Owner = { id: string; baseUrl: string };

function binding({ id, baseUrl }: Owner): string {
  return `${id} ${new URL(baseUrl).origin}`;
}

export function sealSecret(keyring: Keyring, owner: Owner, secret: Secret): string {
  return keyring.seal("credential", JSON.stringify(secret), binding(owner));
}

export function openSecret(keyring: Keyring, owner: Owner, sealed: string): Secret {
  const text = keyring.open("credential", sealed, binding(owner));
  if (text !== null) return JSON.parse(text);
  const cure =
    "The operator must restore the COUNTERSIGN_SECRET that it was stored under, or an owner must set it again.";
  throw new Problem("unavailable", `The Connection's secret cannot be decrypted. ${cure}`);
}

export function isSameSecret(keyring: Keyring, owner: Owner, sealed: string, secret: Secret): boolean {
  return keyring.open("credential", sealed, binding(owner)) === JSON.stringify(secret);
}
