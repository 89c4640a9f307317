import { z } from "zod";
import { MCP_PATH } from "@/lib/access/access-token";
import { originOf } from "@/lib/http/origin";
import { type Route, route } from "@/lib/http/route";
import type { Config } from "@/lib/platform/config";
import type { JsonObject } from "@/lib/platform/json";
import { jsonObjectSchema } from "@/lib/platform/schemas";
import { GRANT_TYPES } from "./clients";

function resourceMetadata(origin: string): JsonObject {
  return {
    resource: origin + MCP_PATH,
    resource_name: "Countersign",
    authorization_servers: [origin],
    bearer_methods_supported: ["header"],
  };
}

function serverMetadata(origin: string, config: Config): JsonObject {
  return {
    issuer: origin,
    authorization_endpoint: `${origin}/authorize`,
    token_endpoint: `${origin}/api/oauth/token`,
    registration_endpoint: `${origin}/api/oauth/register`,
    revocation_endpoint: `${origin}/api/oauth/revoke`,
    response_types_supported: ["code"],
    response_modes_supported: ["query"],
    grant_types_supported: GRANT_TYPES,
    code_challenge_methods_supported: ["S256"],
    token_endpoint_auth_methods_supported: ["none"],
    revocation_endpoint_auth_methods_supported: ["none"],
    authorization_response_iss_parameter_supported: true,
    client_id_metadata_document_supported: config.clientDocuments,
  };
}

function wellKnown(name: string, summary: string, document: typeof serverMetadata): Route {
  return route({
    method: "GET",
    path: `/.well-known/${name}`,
    summary,
    permission: "public",
    input: z.object({}),
    output: jsonObjectSchema,
    handle: ({ config }, _, { request }) => document(originOf(request, config.publicUrl), config),
  });
}

export const discoveryRoutes: Route[] = [
  wellKnown(`oauth-protected-resource${MCP_PATH}`, "Where MCP clients sign in (RFC 9728)", resourceMetadata),
  wellKnown("oauth-protected-resource", "The same, for clients that look only at the root", resourceMetadata),
  wellKnown("oauth-authorization-server", "The OAuth endpoints and what they support (RFC 8414)", serverMetadata),
];
