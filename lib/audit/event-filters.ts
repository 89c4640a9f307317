import { z } from "zod";
import { idPageQuery, text } from "@/lib/platform/schemas";

const filter = text(500).optional();
const time = z.iso.datetime({ offset: true }).optional();

export const eventFiltersSchema = z.strictObject({
  type: filter,
  actor: filter,
  agent: filter,
  principal: filter,
  customer: filter,
  run_id: filter,
  plan_id: filter,
  connection: filter,
  operation: filter,
  record_id: filter.describe("Also gives the proposal, the votes and the end of each Plan with a Step on this record."),
  outcome: filter,
  without_calls: z.stringbool().optional().describe("Leaves out agents' calls, which are most of the log."),
  since: time,
  until: time.describe("The first moment that is left out."),
});
export type EventFilters = z.output<typeof eventFiltersSchema>;

export const eventQuerySchema = eventFiltersSchema.extend(idPageQuery);
export type EventQuery = z.output<typeof eventQuerySchema>;
