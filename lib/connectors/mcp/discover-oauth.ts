import {
  type AuthorizationServerMetadata,
  checkResourceAllowed,
  discoverOAuthServerInfo,
  extractWWWAuthenticateParams,
  type FetchLike,
  registerClient,
} from "@modelcontextprotocol/client";
import { Problem } from "@/lib/platform/errors";
import { checkInput } from "@/lib/platform/parse-input";
import { fetchThrough } from "@/lib/upstream/provider-fetch";
import { type OAuthSecret, secretSchema } from "@/lib/upstream/secret";
import type { Transport } from "@/lib/upstream/transport";

/** The gateway as an OAuth client, in the words of RFC 7591. */
export type ClientMetadata = {
  client_name: string;
  redirect_uris: string[];
  grant_types: string[];
  response_types: string[];
};

export interface Applicant {
  /** What an owner has given: a client that they registered by hand, or the scopes to ask for. */
  readonly given: Partial<OAuthSecret>;
  readonly metadata: ClientMetadata;
  /** Where the gateway publishes `metadata`, if it has an address by HTTPS. */
  readonly documentUrl: string | null;
}

type OAuthClient = Pick<OAuthSecret, "client_id" | "client_secret" | "client_auth">;

function notFound(fault: string, cause?: unknown): Problem {
  const cure = 'Give "token_url", "authorization_url" and "client_id" by hand, or use a key.';
  return new Problem("app_error", `${fault} ${cure}`, { cause });
}

/** The library's errors quote the other side at any length, so they go only to the log. */
function orNotFound(fault: string): (error: unknown) => never {
  return (error) => {
    throw error instanceof Problem ? error : notFound(fault, error);
  };
}

async function clientAt(
  server: AuthorizationServerMetadata,
  applicant: Applicant,
  scope: string | undefined,
  fetchFn: FetchLike,
): Promise<OAuthClient> {
  const { given, metadata, documentUrl } = applicant;
  const methods = server.token_endpoint_auth_methods_supported ?? ["client_secret_basic"];
  if (given.client_id) {
    const client_auth = given.client_auth ?? (methods.includes("client_secret_basic") ? "basic" : "body");
    return { client_id: given.client_id, client_secret: given.client_secret, client_auth };
  }
  // Registering comes first, since a provider often cannot reach a self-hosted gateway to fetch its document.
  if (server.registration_endpoint) {
    const method = ["client_secret_basic", "client_secret_post"].find((each) => methods.includes(each)) ?? "none";
    const clientMetadata = { ...metadata, token_endpoint_auth_method: method };
    const made = await registerClient(server.issuer, { metadata: server, clientMetadata, scope, fetchFn }).catch(
      orNotFound("The server's OAuth provider refused to register the gateway."),
    );
    const granted = made.token_endpoint_auth_method ?? method;
    if (granted === "none") return { client_id: made.client_id };
    return {
      client_id: made.client_id,
      client_secret: made.client_secret,
      client_auth: granted === "client_secret_post" ? "body" : "basic",
    };
  }
  if (server.client_id_metadata_document_supported && documentUrl) return { client_id: documentUrl };
  const cure = `Register it there with the redirect URI ${metadata.redirect_uris[0]}, and give its "client_id".`;
  throw new Problem("app_rejected", `The server's OAuth provider does not let the gateway register itself. ${cure}`);
}

/** Finds out how a person authorizes the gateway at an MCP server, and gets a client there. */
export async function discoverOAuth(transport: Transport, url: string, applicant: Applicant): Promise<OAuthSecret> {
  const fetchFn = fetchThrough(transport);
  const challenge = extractWWWAuthenticateParams(
    await fetchFn(url, {
      method: "POST",
      headers: { "content-type": "application/json", accept: "application/json, text/event-stream" },
      body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list" }),
    }),
  );
  const { resourceMetadata, authorizationServerMetadata: server } = await discoverOAuthServerInfo(url, {
    resourceMetadataUrl: challenge.resourceMetadataUrl,
    fetchFn,
  }).catch(orNotFound("The description of the server's OAuth provider cannot be used."));
  if (!server) throw notFound("The server names no OAuth provider.");
  const resource = resourceMetadata?.resource ?? url;
  // Otherwise a server could have people give it their tokens for another.
  if (!URL.canParse(resource) || !checkResourceAllowed({ requestedResource: url, configuredResource: resource }))
    throw notFound("The server asks for tokens that are meant for another address than its own.");

  const asked = challenge.scope ?? resourceMetadata?.scopes_supported?.join(" ");
  // An approval may come days after the proposal, which takes a refresh token.
  const lasting = asked && server.scopes_supported?.includes("offline_access") ? ["offline_access"] : [];
  const scope =
    applicant.given.scope ?? ([...new Set([...(asked?.split(" ") ?? []), ...lasting])].join(" ") || undefined);
  const checked = checkInput(secretSchema, {
    type: "oauth2",
    token_url: server.token_endpoint,
    authorization_url: server.authorization_endpoint,
    ...(await clientAt(server, applicant, scope, fetchFn)),
    scope,
    resource,
    issuer: server.issuer,
    names_issuer: server.authorization_response_iss_parameter_supported === true,
  });
  if (checked.ok) return checked.value as OAuthSecret;
  throw notFound(`The server's OAuth provider gives no usable ${checked.issues[0]?.path.slice(1)}.`);
}
