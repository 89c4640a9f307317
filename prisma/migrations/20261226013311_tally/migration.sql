-- CreateTable
CREATE TABLE "Tally" (
    "tenantId" TEXT NOT NULL,
    "customer" TEXT NOT NULL,
    "hour" TIMESTAMPTZ(3) NOT NULL,
    "measure" TEXT NOT NULL,
    "subject" TEXT NOT NULL,
    "outcome" TEXT NOT NULL,
    "count" INTEGER NOT NULL,

    CONSTRAINT "Tally_pkey" PRIMARY KEY ("tenantId","customer","measure","hour","subject","outcome")
);

-- What the schema file cannot express.

-- Lists the log without agents' calls, however many of them lie between its other events.
CREATE INDEX "AuditEvent_chained_idx" ON "AuditEvent"("tenantId", "id") WHERE "sequence" IS NOT NULL;

CREATE FUNCTION tally_audit_events() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  WITH used AS (
    SELECT "tenantId", "customer", date_trunc('hour', "at", 'UTC') AS "hour", "type", "connection", "outcome",
      count(*) AS "count"
    FROM added WHERE "type" IN ('call', 'step.ended') AND "connection" IS NOT NULL GROUP BY 1, 2, 3, 4, 5, 6
  ), counted AS (
    SELECT u."tenantId", u."customer", u."hour", split_part(u."type", '.', 1) AS "measure", a."key" AS "subject",
      u."outcome", u."count"
    FROM used u
    JOIN "Connection" c ON c."tenantId" = u."tenantId" AND c."name" = u."connection"
    JOIN "App" a ON a."id" = c."appId"
    UNION ALL
    SELECT e."tenantId", e."customer", date_trunc('hour', e."at", 'UTC'), 'plan', '',
      (SELECT CASE WHEN p."status" = 'failed' AND p."approval" <> 'approved' THEN p."approval"::text ELSE p."status"::text END
        FROM "Plan" p WHERE p."id" = e."planId"), 1
    FROM added e WHERE e."type" = 'plan.ended'
    UNION ALL
    SELECT e."tenantId", e."customer", date_trunc('hour', e."at", 'UTC'), 'decision', e."actorKind",
      (SELECT (ARRAY['60', '300', '900', '3600', '14400', '86400', 'later'])[1 + width_bucket(
        extract(epoch FROM p."decidedAt" - p."createdAt")::int, ARRAY[60, 300, 900, 3600, 14400, 86400])]
        FROM "Plan" p WHERE p."id" = e."planId"), 1
    FROM added e WHERE e."type" = 'plan.approved' OR (e."type" = 'plan.decided' AND e."outcome" = 'reject')
  )
  INSERT INTO "Tally" ("tenantId", "customer", "measure", "hour", "subject", "outcome", "count")
  SELECT "tenantId", scope."key", "measure", "hour", "subject", "outcome", sum("count")
  FROM counted, LATERAL (VALUES (''), ("customer")) AS scope("key")
  WHERE scope."key" IS NOT NULL AND "outcome" IS NOT NULL
  GROUP BY 1, 2, 3, 4, 5, 6
  -- Every writer locks these rows in one order, so none can deadlock with another.
  ORDER BY 1, 2, 3, 4, 5, 6
  ON CONFLICT ("tenantId", "customer", "measure", "hour", "subject", "outcome")
  DO UPDATE SET "count" = "Tally"."count" + excluded."count";
  RETURN NULL;
END $$;
CREATE TRIGGER "AuditEvent_is_tallied" AFTER INSERT ON "AuditEvent" REFERENCING NEW TABLE AS added
  FOR EACH STATEMENT EXECUTE FUNCTION tally_audit_events();
