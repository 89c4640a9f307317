import { z } from "zod";
import { apply } from "@/lib/apply/apply";
import { configChangeSchema } from "@/lib/apply/applying";
import { type Route, route, TENANT } from "@/lib/http/route";
import { jsonObjectSchema } from "@/lib/platform/schemas";
import { deploymentRoutes } from "./agents";
import { assignmentRoutes } from "./assignments";
import { connectionRoutes } from "./connections";
import { memberRoutes } from "./members";
import { runLogRoutes } from "./run-log";

export const configurationRoutes: Route[] = [
  route({
    method: "POST",
    path: `${TENANT}/apply`,
    summary: "Apply a configuration. Members and roles need members.manage, and all else config.apply",
    permission: "member",
    takesDocument: true,
    input: jsonObjectSchema,
    query: z.strictObject({ dry_run: z.stringbool().default(false) }),
    output: z.object({ changes: z.array(configChangeSchema) }),
    handle: async (context, document, { query }) => ({ changes: await apply(context, document, query.dry_run) }),
  }),
  ...assignmentRoutes,
  ...connectionRoutes,
  ...deploymentRoutes,
  ...memberRoutes,
  ...runLogRoutes,
];
