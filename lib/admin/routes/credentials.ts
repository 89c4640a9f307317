import { connectionTestSchema, testConnection, testRequestSchema } from "@/lib/calls/test-connection";
import {
  assignedConnectionSchema,
  connectAndAssign,
  madeConnectionSchema,
} from "@/lib/connect-links/assigned-connection";
import { removeCustomer } from "@/lib/connect-links/remove-customer";
import { noInput, route, TENANT } from "@/lib/http/route";

export const credentialRoutes = [
  route({
    method: "POST",
    path: `${TENANT}/connections`,
    summary: "Make a Connection and its Assignment together",
    permission: "config.apply",
    input: assignedConnectionSchema,
    output: madeConnectionSchema,
    handle: connectAndAssign,
  }),
  route({
    method: "POST",
    path: `${TENANT}/connections/{name}/test`,
    summary: "Test a Connection with a real read, for a principal and a customer",
    permission: "config.apply",
    input: testRequestSchema,
    output: connectionTestSchema,
    handle: (context, request, { params }) => testConnection(context, params.name, request),
  }),
  route({
    method: "DELETE",
    path: `${TENANT}/customers/{key}`,
    summary: "Remove a customer, with their Connections and secrets, Assignments, tokens and connect links",
    permission: "config.apply",
    input: noInput,
    output: "nothing",
    handle: (context, _, { params }) => removeCustomer(context, params.key),
  }),
] as const;
