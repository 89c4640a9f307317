import { z } from "zod";
import { nextCursor } from "@/lib/admin/views/listing";
import { listRuns, runDetailSchema, runQuerySchema, runViewSchema, showRun } from "@/lib/admin/views/runs";
import { noInput, route, TENANT } from "@/lib/http/route";

export const runLogRoutes = [
  route({
    method: "GET",
    path: `${TENANT}/runs`,
    summary: "List Runs, newest first",
    permission: "audit.read",
    input: runQuerySchema,
    output: z.object({ runs: z.array(runViewSchema), next_cursor: nextCursor }),
    handle: listRuns,
  }),
  route({
    method: "GET",
    path: `${TENANT}/runs/{id}`,
    summary: "Show a Run with its pins. Its calls are in the audit log, under its run_id",
    permission: "audit.read",
    input: noInput,
    output: z.object({ run: runDetailSchema }),
    handle: async (context, _, { params }) => ({ run: await showRun(context, params.id) }),
  }),
] as const;
