import { z } from "zod";
import { authorizationUrl, completeAuthorization } from "@/lib/connect-links/authorize-link";
import {
  createLink,
  createRenewalLink,
  linkLifeSchema,
  madeLinkSchema,
  newLinkSchema,
} from "@/lib/connect-links/create-link";
import { linkPageSchema, linkQuerySchema, listLinks, revokeLink } from "@/lib/connect-links/list-links";
import { clientDocument } from "@/lib/connect-links/oauth-client";
import { BLANKS } from "@/lib/connect-links/offer";
import { linkPreviewSchema, openLink, previewOf } from "@/lib/connect-links/open-link";
import { enterCredential } from "@/lib/connect-links/use-link";
import { noInput, route, TENANT } from "@/lib/http/route";
import { timeSchema } from "@/lib/platform/schemas";

const holder = z.strictObject({ link_token: z.string().describe('The part of the link after "#".') });

export const connectLinkRoutes = [
  route({
    method: "POST",
    path: `${TENANT}/connect-links`,
    summary: "Make a one-time link by which a customer or a member connects their own credential",
    permission: "config.apply",
    input: newLinkSchema,
    output: madeLinkSchema,
    handle: createLink,
  }),
  route({
    method: "POST",
    path: `${TENANT}/connections/{name}/connect-links`,
    summary: "Make a one-time link by which a Connection's credential is entered or authorized again",
    permission: "config.apply",
    input: linkLifeSchema,
    output: madeLinkSchema,
    handle: (context, { expires_in }, { params }) => createRenewalLink(context, params.name, expires_in),
  }),
  route({
    method: "GET",
    path: `${TENANT}/connect-links`,
    summary: "List the connect links that can still be used",
    permission: "config.apply",
    input: linkQuerySchema,
    output: linkPageSchema,
    handle: listLinks,
  }),
  route({
    method: "DELETE",
    path: `${TENANT}/connect-links/{id}`,
    summary: "Revoke a connect link",
    permission: "config.apply",
    input: noInput,
    output: "nothing",
    handle: (context, _, { params }) => revokeLink(context, params.id),
  }),
  route({
    method: "GET",
    path: "/api/v1/connect-links/clients/{tenant}",
    summary: "The document by which an MCP server's OAuth provider knows the gateway",
    permission: "public",
    input: noInput,
    output: z.object({
      client_id: z.string(),
      client_name: z.string(),
      redirect_uris: z.array(z.string()),
      grant_types: z.array(z.string()),
      response_types: z.array(z.string()),
      token_endpoint_auth_method: z.string(),
    }),
    handle: async ({ config }, _, { params }) => clientDocument(config, params.tenant),
  }),
  route({
    method: "POST",
    path: "/api/v1/connect-links/preview",
    summary: "See what a connect link is for, and what it asks",
    permission: "public",
    input: holder,
    output: linkPreviewSchema,
    handle: async (services, input, { request }) => previewOf(await openLink(services, input.link_token, request.id)),
  }),
  route({
    method: "POST",
    path: "/api/v1/connect-links/enter",
    summary: "Use a connect link by entering a key. One that the App does not take leaves the link open",
    permission: "public",
    input: holder.extend({ values: z.partialRecord(z.enum(BLANKS), z.string()) }),
    output: z.object({
      tested: z.boolean().describe("False: it is stored, but the App has no read by which to try it."),
    }),
    async handle(services, input, { request }) {
      return { tested: await enterCredential(await openLink(services, input.link_token, request.id), input.values) };
    },
  }),
  route({
    method: "POST",
    path: "/api/v1/connect-links/authorize",
    summary: "Begin to use a connect link by OAuth, and get the address at which the person consents",
    permission: "public",
    input: holder,
    output: z.object({ url: z.string() }),
    async handle(services, input, { request }) {
      return { url: authorizationUrl(await openLink(services, input.link_token, request.id)) };
    },
  }),
  route({
    method: "POST",
    path: "/api/v1/connect-links/complete",
    summary: "Use a connect link with the code that OAuth sent back",
    permission: "public",
    input: holder.extend({ code: z.string(), state: z.string(), iss: z.string().optional() }),
    output: z.object({
      ends_at: timeSchema.optional().describe("The provider gave no refresh token, so the access ends then."),
    }),
    async handle(services, input, { request }) {
      const end = await completeAuthorization(await openLink(services, input.link_token, request.id), input);
      return { ends_at: end?.toISOString() };
    },
  }),
] as const;
