import { z } from "zod";
import { MCP_PATH } from "@/lib/access/access-token";
import { jsonReply } from "@/lib/http/message";
import { originOf } from "@/lib/http/origin";
import { route, TENANT } from "@/lib/http/route";
import { nameSchema } from "@/lib/platform/schemas";
import { authorizationSchema, checkAuthorization } from "./authorization";
import { clientIdOf, clientSchema, GRANT_TYPES } from "./clients";
import { consentSchema, describeConsent, grantConsent } from "./consent";
import { discoveryRoutes } from "./discovery";
import { exchange } from "./exchange";
import { revokeGrant } from "./grants";
import { protocolRoute } from "./protocol-route";

const register = route({
  method: "POST",
  path: "/api/oauth/register",
  summary: "Register an MCP client (RFC 7591)",
  permission: "public",
  input: clientSchema,
  output: "reply",
  handle(_, client) {
    const fixed = { token_endpoint_auth_method: "none", grant_types: GRANT_TYPES, response_types: ["code"] };
    return { ...jsonReply({ client_id: clientIdOf(client), ...client, ...fixed }), status: 201 };
  },
});

const token = route({
  method: "POST",
  path: "/api/oauth/token",
  summary: `Trade a code or a refresh token, sent as a form, for an access token to ${MCP_PATH}`,
  permission: "public",
  input: z.record(z.string(), z.string()),
  output: "reply",
  handle: async (context, form, { request }) => jsonReply(await exchange(context, request, form)),
});

const revoke = route({
  method: "POST",
  path: "/api/oauth/revoke",
  summary: "End the grant behind an access or refresh token, sent as a form, and cancel its open Plans (RFC 7009)",
  permission: "public",
  input: z.object({ token: z.string() }),
  output: z.object({}),
  async handle(context, input, { request }) {
    await revokeGrant(context, input.token, request.id);
    return {};
  },
});

export const oauthRoutes = [
  ...discoveryRoutes,
  protocolRoute("invalid_client_metadata", register),
  protocolRoute("invalid_request", token),
  protocolRoute("invalid_request", revoke),
  route({
    method: "GET",
    path: "/api/v1/consent",
    summary: "Check an MCP client's authorization request, and see which agents you could let it use",
    permission: "person",
    input: authorizationSchema,
    output: consentSchema,
    async handle(context, query, { request }) {
      const asked = await checkAuthorization(context, originOf(request, context.config.publicUrl), query);
      return describeConsent(context, context.person, asked);
    },
  }),
  route({
    method: "POST",
    path: `${TENANT}/consent`,
    summary: "Let an MCP client use an agent on your behalf",
    permission: "member",
    input: z.strictObject({ request: authorizationSchema, agent: nameSchema, customer: nameSchema.nullish() }),
    output: z.object({ url: z.string().describe("Takes the browser back to the client, with a code.") }),
    async handle(context, { request: query, ...choice }, { request }) {
      const asked = await checkAuthorization(context, originOf(request, context.config.publicUrl), query);
      return { url: asked.answer({ code: await grantConsent(context, asked, choice) }) };
    },
  }),
] as const;
