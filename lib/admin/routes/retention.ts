import { z } from "zod";
import { loadSection, versionSchema } from "@/lib/apply/versions";
import { noInput, route, TENANT } from "@/lib/http/route";
import { erase, erasedSchema, erasureSchema } from "@/lib/retention/erase";
import { retentionSchema } from "@/lib/retention/setting";

export const retentionRoutes = [
  route({
    method: "GET",
    path: `${TENANT}/retention`,
    summary: "How long Plans keep their values",
    permission: "config.apply",
    input: noInput,
    output: retentionSchema.extend({ version: versionSchema }),
    handle: ({ db }) => loadSection.retention(db),
  }),
  route({
    method: "POST",
    path: `${TENANT}/erase`,
    summary: "Erase the stored values of one record, one customer or one Plan, for good. It changes nothing in an App",
    permission: "config.apply",
    input: erasureSchema,
    query: z.strictObject({ dry_run: z.stringbool().default(false) }),
    output: erasedSchema,
    handle: (context, erasure, { query }) => erase(context, erasure, query.dry_run),
  }),
] as const;
