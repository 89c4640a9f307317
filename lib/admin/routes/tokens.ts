import { z } from "zod";
import {
  issuePersonalToken,
  listPersonalTokens,
  personalTokenViewSchema,
  revokePersonalToken,
} from "@/lib/access/personal-tokens";
import { agentTokenQuerySchema, agentTokenViewSchema, listAgentTokens } from "@/lib/admin/views/agent-tokens";
import { nextCursor } from "@/lib/admin/views/listing";
import { issueAgentToken, lifetimeSchema, newAgentTokenSchema } from "@/lib/bindings/agent-tokens";
import { revokeAgentToken } from "@/lib/gateway/revoke-token";
import { noInput, route, TENANT } from "@/lib/http/route";
import { Problem } from "@/lib/platform/errors";
import { text } from "@/lib/platform/schemas";
import { secondsAfter } from "@/lib/platform/time";

const issuedSchema = z.object({ id: z.string(), token: z.string().describe("Shown once. Only its hash is stored.") });

export const tokenRoutes = [
  route({
    method: "GET",
    path: `${TENANT}/tokens`,
    summary: "List agent tokens: your own, and with tokens.issue_for_others or config.apply, everyone's",
    permission: "member",
    input: agentTokenQuerySchema,
    output: z.object({ tokens: z.array(agentTokenViewSchema), next_cursor: nextCursor }),
    handle: listAgentTokens,
  }),
  route({
    method: "POST",
    path: `${TENANT}/agents/{agent}/tokens`,
    summary: "Issue an agent token. For another member, this needs tokens.issue_for_others",
    permission: "member",
    input: newAgentTokenSchema,
    output: issuedSchema,
    handle: (context, input, { params }) => issueAgentToken(context, params.agent, input),
  }),
  route({
    method: "GET",
    path: `${TENANT}/personal-tokens`,
    summary: "List your own personal tokens",
    permission: "member",
    input: noInput,
    output: z.object({ tokens: z.array(personalTokenViewSchema) }),
    handle: async (context) => ({ tokens: await listPersonalTokens(context) }),
  }),
  route({
    method: "POST",
    path: `${TENANT}/personal-tokens`,
    summary: "Issue yourself a personal token for this tenant",
    permission: "member",
    input: z.strictObject({ name: text(100).trim().min(1, "Must not be empty."), expires_in: lifetimeSchema }),
    output: issuedSchema,
    handle({ db, person, actor, tenant }, { name, expires_in }) {
      const expiresAt = expires_in ? secondsAfter(new Date(), expires_in) : undefined;
      return db.transaction((tx) =>
        issuePersonalToken(tx, actor, { accountId: person.accountId, onlyTenantId: tenant.id, name, expiresAt }),
      );
    },
  }),
  route({
    method: "DELETE",
    path: `${TENANT}/tokens/{id}`,
    summary: "Revoke a token, and cancel the Plans that it proposed",
    permission: "member",
    input: noInput,
    output: "nothing",
    async handle(context, _, { params }) {
      if ((await revokePersonalToken(context, params.id)) || (await revokeAgentToken(context, params.id))) return;
      throw new Problem("not_found", "There is no such token that you may revoke. Check its id.");
    },
  }),
] as const;
