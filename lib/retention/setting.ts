import { z } from "zod";
import type { Tables } from "@/lib/platform/database/tenant";

export const retentionSchema = z.strictObject({
  plan_values_days: z
    .number("Must be a number of days, or null to keep values for ever.")
    .min(0)
    .max(36_500)
    .nullable()
    .default(null)
    .describe("How long a Plan keeps its values after it has ended. Null: for ever."),
});
export type Retention = z.output<typeof retentionSchema>;

export async function loadRetention(db: Tables): Promise<Retention> {
  const sql = `SELECT "planValuesDays" AS "plan_values_days" FROM "Tenant" WHERE "id" = $1`;
  const [retention] = await db.unsafeSql<Retention>(sql, db.tenantId);
  return retention ?? { plan_values_days: null };
}
