import { z } from "zod";
import { apply } from "@/lib/apply/apply";
import { appliedSchema } from "@/lib/apply/applying";
import { exportConfiguration } from "@/lib/apply/export-configuration";
import { route, TENANT } from "@/lib/http/route";
import { type Json, stringifyJson } from "@/lib/platform/json";
import { jsonObjectSchema, text } from "@/lib/platform/schemas";
import { WorkerJobs } from "@/lib/platform/worker";

/** Writing a large Contract as YAML takes seconds. */
const yamlExports = new WorkerJobs<Json, string>("yaml-worker", {
  busy: "Other exports are waiting. Try again in a moment.",
  tooLarge: "This export takes too much time or memory as YAML. Use `countersign export`, or ask for JSON.",
});

export const configurationRoutes = [
  route({
    method: "POST",
    path: `${TENANT}/apply`,
    summary: "Apply a configuration. Members, roles and single sign-on need members.manage, and all else config.apply",
    permission: "member",
    takesDocument: true,
    input: jsonObjectSchema,
    query: z.strictObject({
      dry_run: z.stringbool().default(false),
      versions: z.stringbool().default(false),
      consequences: text(100).optional().describe("From a dry run. If they differ by now, nothing is applied."),
    }),
    output: appliedSchema,
    handle: (context, document, { query }) => apply(context, document, query),
  }),
  route({
    method: "GET",
    path: `${TENANT}/configuration`,
    summary:
      "Export the configuration without secrets, as apply takes it. Members, roles and single sign-on need members.manage",
    permission: "config.apply",
    input: z.strictObject({ format: z.enum(["json", "yaml"]).default("json") }),
    // Its own reply, because the usual one would turn a Contract's large integers into strings.
    output: "reply",
    async handle(context, { format }) {
      const document = await exportConfiguration(context);
      const headers = {
        "content-type": `application/${format}`,
        "content-disposition": `attachment; filename="countersign-${context.tenant.slug}.${format}"`,
      };
      const body = format === "yaml" ? await yamlExports.run(document, context.stopping) : stringifyJson(document);
      return { status: 200, headers, body };
    },
  }),
] as const;
