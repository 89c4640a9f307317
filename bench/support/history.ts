import type { Pool } from "pg";

const AT_ONCE = 10_000;
/** Within the time for which reads are kept. */
const SPAN_MS = 25 * 24 * 60 * 60 * 1000;

export interface History {
  readonly events: number;
  readonly plans: number;
  /** Real Plans, of which the others are copies. One in twenty waits for review. */
  readonly completedId: string;
  readonly awaitingId: string;
}

/** A UUIDv7 of a time, in SQL. */
function idAt(time: string, salt: string): string {
  const ms = `lpad(to_hex((extract(epoch FROM ${time}) * 1000)::bigint), 12, '0')`;
  return `(${ms} || '7' || substr(md5((${salt})::text), 1, 19))::uuid::text`;
}

/** Copies each row of `table`, known as `t`, that `join` pairs with a row of `copies`, known as `c`. */
function copy(table: string, join: string, changes: Record<string, string>): string {
  const pairs = Object.entries(changes).map(([column, value]) => `'${column}', ${value}`);
  return `INSERT INTO "${table}" SELECT made.* FROM copies c JOIN "${table} as it was" t ON ${join},
    jsonb_populate_record(NULL::"${table}", to_jsonb(t) || jsonb_build_object(${pairs.join(", ")})) made ORDER BY c.n`;
}

const OF_PLAN = `t."planId" = c.original`;
const EVENT = { at: "c.at", requestId: "gen_random_uuid()", customer: "c.customer", recordId: "c.n::text" };

const COPY_PLANS = [
  copy("Plan", `t."id" = c.original`, {
    id: "c.id",
    customerId: `c."customerId"`,
    contentHash: "'v1:' || md5(c.id) || md5(c.at::text)",
    createdAt: "c.at",
  }),
  copy("Step", OF_PLAN, { planId: "c.id", recordKey: `t."recordKey" || c.n` }),
  copy("Attempt", OF_PLAN, { planId: "c.id" }),
  copy("Decision", OF_PLAN, { planId: "c.id", id: "c.id" }),
  copy("AuditEvent", `${OF_PLAN} AND t."sequence" IS NOT NULL`, {
    ...EVENT,
    id: idAt("c.at", "c.id || t.id"),
    planId: "c.id",
    sequence: `100000 + c.n * 100 + t."sequence" % 100`,
  }),
];
const COPY_READS = [
  "SELECT add_call_days(array_agg(id::uuid)) FROM copies",
  copy("Call", `t."operation" = 'thing.detail'`, { ...EVENT, id: "c.id" }),
];

async function inParts(pool: Pool, total: number, history: History, statements: string[]): Promise<void> {
  for (let from = 0; from < total; from += AT_ONCE) {
    await pool.query(`BEGIN;
      CREATE TEMP TABLE copies ON COMMIT DROP AS
      WITH customers AS (SELECT "id", "key", row_number() OVER () - 1 AS place FROM "Customer")
      SELECT n, at, ${idAt("at", "n")} AS id, customers."id" AS "customerId", customers."key" AS customer,
        CASE WHEN n % 20 = 0 THEN '${history.awaitingId}' ELSE '${history.completedId}' END AS original
      FROM generate_series(${from}, ${Math.min(total, from + AT_ONCE) - 1}) n
      JOIN customers ON place = n % (SELECT count(*) FROM "Customer"),
      LATERAL (SELECT now() - (1 - n / ${total}.0) * interval '${SPAN_MS} ms' AS at) past;
      ${statements.join(";\n")}; COMMIT`);
  }
}

/**
 * Fills a tenant's past with copies of what the gateway itself stored, which would take hours through the API. The
 * copied events keep their originals' hashes, so this chain does not verify.
 */
export async function fillHistory(pool: Pool, history: History): Promise<void> {
  const tables = ["Plan", "Step", "Attempt", "Decision", "AuditEvent", "Call"];
  for (const table of tables)
    await pool.query(`CREATE TABLE "${table} as it was" AS TABLE "${table}"; ANALYZE "${table} as it was"`);
  await inParts(pool, history.plans, history, COPY_PLANS);
  const { rows } = await pool.query(`SELECT count(*)::int FROM "AuditEvent"`);
  await inParts(pool, history.events - rows[0].count, history, COPY_READS);
  await pool.query(`UPDATE "AuditHead" SET "sequence" = (SELECT max("sequence") FROM "AuditEvent")`);
  for (const table of tables) await pool.query(`DROP TABLE "${table} as it was"`);
  await pool.query("VACUUM ANALYZE");
}

/** With indexes. */
export async function bytesPerRow(pool: Pool, table: string, ...withIt: string[]): Promise<number> {
  const sizes = [table, ...withIt].map(
    (name) =>
      `(SELECT coalesce(sum(pg_total_relation_size(relid)), pg_total_relation_size('"${name}"')) FROM pg_partition_tree('"${name}"'))`,
  );
  const { rows } = await pool.query(`SELECT (${sizes.join(" + ")})::float8 / count(*) AS bytes FROM "${table}"`);
  return rows[0].bytes;
}
