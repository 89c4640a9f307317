import { z } from "zod";
import { deploymentSignatures, deploymentSignaturesSchema } from "@/lib/calls/deployment-signatures";
import { route, TENANT } from "@/lib/http/route";

export const signatureRoutes = [
  route({
    method: "GET",
    path: `${TENANT}/agents/{agent}/operations`,
    summary: "List the operations of a Deployment, with the schemas of their arguments and results",
    permission: "catalog.read",
    input: z.strictObject({ deployment: z.coerce.number().int().min(1).optional().describe("Left out: the newest.") }),
    output: deploymentSignaturesSchema,
    handle: (context, { deployment }, { params }) => deploymentSignatures(context, params.agent, deployment),
  }),
] as const;
