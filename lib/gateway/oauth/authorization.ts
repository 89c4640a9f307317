import { z } from "zod";
import { MCP_PATH } from "@/lib/access/access-token";
import { Problem } from "@/lib/platform/errors";
import type { Services } from "@/lib/services";
import { findClient } from "./clients";
import { isRegistered, redirectUriSchema } from "./redirects";

/** The query with which a client sends its user to the consent page. Scopes are ignored: roles and Policies decide. */
export const authorizationSchema = z.object({
  response_type: z.literal("code"),
  client_id: z.string().max(4_000),
  redirect_uri: redirectUriSchema.optional(),
  code_challenge: z.string("Missing. The client must use PKCE.").regex(/^[\w-]{43}$/, "Must be an S256 challenge."),
  code_challenge_method: z.literal("S256"),
  state: z.string().max(4_000).optional(),
  resource: z.string().optional(),
});

/** A client's request, checked. */
export interface Authorization {
  readonly client: { id: string; name: string; host: string | null };
  readonly redirectUri: string;
  readonly codeChallenge: string;
  /** The address that takes the browser back to the client with this answer. */
  answer(parameters: Record<string, string>): string;
}

/** Older clients name no resource, or only the origin. There is just the one here, so they mean that. */
export function isOwnResource(resource: string | undefined, origin: string): boolean {
  return resource === undefined || [origin + MCP_PATH, origin].includes(resource.replace(/\/$/, ""));
}

/** A fault is shown to the member and never redirected: anyone can register, so that would be an open redirect. */
export async function checkAuthorization(
  services: Services,
  origin: string,
  asked: z.output<typeof authorizationSchema>,
): Promise<Authorization> {
  if (!isOwnResource(asked.resource, origin)) {
    const cure = `Give the client the address ${origin}${MCP_PATH}.`;
    throw new Problem("malformed_request", `The client asks for access to another server. ${cure}`);
  }
  const { client_name, redirect_uris, host } = await findClient(services, asked.client_id);
  const redirectUri = asked.redirect_uri ?? (redirect_uris.length === 1 ? redirect_uris[0] : undefined);
  if (!redirectUri || !isRegistered(redirectUri, redirect_uris)) {
    const cure = "Remove this server from the client, and add it again.";
    throw new Problem("malformed_request", `The client did not register this redirect_uri. ${cure}`);
  }
  return {
    client: { id: asked.client_id, name: client_name || "Unnamed client", host },
    redirectUri,
    codeChallenge: asked.code_challenge,
    answer(parameters) {
      const query = new URLSearchParams({ ...parameters, ...(asked.state && { state: asked.state }), iss: origin });
      return `${redirectUri}${redirectUri.includes("?") ? "&" : "?"}${query}`;
    },
  };
}
