import type { Database } from "@/lib/platform/database/database";

const PURGE = `
  WITH ended AS (
    SELECT "tenantId", "id", "expiresAt" FROM "Run"
    WHERE "expiresAt" >= $1 AND "expiresAt" < $3 AND ("expiresAt", "id") > ($1, $2) ORDER BY "expiresAt", "id" LIMIT 500
  ), results AS (
    DELETE FROM "Handle" h USING ended WHERE h."tenantId" = ended."tenantId" AND h."runId" = ended."id"
  ), gone AS (
    DELETE FROM "Run" r USING ended WHERE r."id" = ended."id"
      AND NOT EXISTS (SELECT FROM "Plan" p WHERE p."tenantId" = r."tenantId" AND p."runId" = r."id")
    RETURNING 1
  )
  SELECT "id", "expiresAt", (SELECT count(*)::int FROM gone) AS "count" FROM ended ORDER BY 2 DESC, 1 DESC LIMIT 1`;

type Place = { id: string; expiresAt: Date };

/**
 * Deletes Runs whose life is over, and the results that their handles kept. A Run that a Plan refers to stays, because
 * its pins say what the Plan's Steps meant.
 */
export class RunPurger {
  readonly #database: Database;
  /** Those that stay are read once, not in every round. */
  #reached: Place = { id: "", expiresAt: new Date(0) };

  constructor(database: Database) {
    this.#database = database;
  }

  /** Yields after each batch, with the number deleted. */
  async *purge(endedBefore: Date): AsyncGenerator<number> {
    for (;;) {
      const { expiresAt, id } = this.#reached;
      const [last] = await this.#database.unsafeSql<Place & { count: number }>(PURGE, expiresAt, id, endedBefore);
      if (!last) return;
      this.#reached = last;
      yield last.count;
    }
  }
}
