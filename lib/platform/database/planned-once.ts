import { sha256 } from "@/lib/platform/hash";
import type { Store } from "./store";

const MARKER = "/* planned once */";

/**
 * Has each database connection keep the plan of this statement, since planning takes longer than running it. It is for
 * statements of a few fixed texts that go by a key, whose best plan is the same for every tenant.
 */
export function plannedOnce(sql: string): string {
  return `${MARKER} ${sql}`;
}

/** The keys of a look-up, as rows. If the planner could count them, it would plan anew for each short list. */
export const EACH_KEY = "unnest((SELECT $1::text[]))";

/** The name under which a plan is kept. It is empty for none, and always behind a pooler, which mixes names up. */
export function nameOfPlan({ isPooled }: Store, sql: string): string {
  return !isPooled && sql.startsWith(MARKER) ? sha256(sql).slice(0, 32) : "";
}
