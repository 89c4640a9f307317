-- CreateTable
CREATE TABLE "Call" (
    "id" UUID NOT NULL,
    "tenantId" UUID NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "requestId" UUID,
    "runId" UUID,
    "planId" UUID,
    "agent" TEXT NOT NULL,
    "principal" TEXT NOT NULL,
    "customer" TEXT,
    "connection" TEXT,
    "operation" TEXT,
    "recordId" TEXT,
    "outcome" TEXT NOT NULL,
    "data" TEXT NOT NULL,

    CONSTRAINT "Call_pkey" PRIMARY KEY ("tenantId","id")
) PARTITION BY RANGE ("id");

-- CreateIndex
CREATE INDEX "Call_runId_id_idx" ON "Call"("runId", "id");

-- CreateIndex
CREATE INDEX "Call_tenantId_agent_id_idx" ON "Call"("tenantId", "agent", "id");

-- CreateIndex
CREATE INDEX "Step_tenantId_recordId_idx" ON "Step"("tenantId", "recordId");

-- What the schema file cannot express.

-- A list has neither, and pays for neither.
CREATE INDEX "Call_of_plan_idx" ON "Call"("planId", "id") WHERE "planId" IS NOT NULL;
CREATE INDEX "Call_of_record_idx" ON "Call"("tenantId", "recordId", "id") WHERE "recordId" IS NOT NULL;

CREATE TRIGGER "Call_is_never_updated" BEFORE UPDATE ON "Call" EXECUTE FUNCTION refuse_audit_change();

-- An id begins with its time in milliseconds. Days are counted from 1970, in UTC.
CREATE FUNCTION first_call_id(day bigint) RETURNS uuid LANGUAGE sql IMMUTABLE
  RETURN rpad(lpad(to_hex(day * 86400000), 12, '0'), 32, '0')::uuid;

-- Makes the partitions that these calls need. Unlike PARTITION OF, attaching a table does not wait for readers.
CREATE FUNCTION add_call_days(ids uuid[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  day bigint;
  name text;
BEGIN
  FOR day IN
    SELECT DISTINCT ('x' || left(replace(id::text, '-', ''), 12))::bit(48)::bigint / 86400000 FROM unnest(ids) id
  LOOP
    name := format('%I', 'Call_' || to_char(date '1970-01-01' + day::int, 'YYYYMMDD'));
    CONTINUE WHEN to_regclass(name) IS NOT NULL;
    LOCK TABLE ONLY "Call" IN SHARE UPDATE EXCLUSIVE MODE;
    CONTINUE WHEN to_regclass(name) IS NOT NULL;
    EXECUTE format('CREATE TABLE %s (LIKE "Call")', name);
    EXECUTE format('ALTER TABLE "Call" ATTACH PARTITION %s FOR VALUES FROM (%L) TO (%L)',
      name, first_call_id(day), first_call_id(day + 1));
  END LOOP;
END $$;

-- Drops the oldest day that ended before this time, and gives about how many rows it had. Null if there is none.
-- New calls would queue behind its wait for a long reader, such as a backup, so it gives up soon.
CREATE FUNCTION drop_call_day(before timestamptz) RETURNS float8 LANGUAGE plpgsql SET lock_timeout = '200ms' AS $$
DECLARE
  oldest record;
BEGIN
  SELECT oid::regclass AS name, greatest(reltuples, 0) AS count INTO oldest
  FROM pg_inherits JOIN pg_class ON oid = inhrelid
  WHERE inhparent = '"Call"'::regclass AND relname < 'Call_' || to_char(before AT TIME ZONE 'UTC', 'YYYYMMDD')
  ORDER BY relname LIMIT 1;
  IF NOT FOUND THEN
    RETURN NULL;
  END IF;
  EXECUTE format('DROP TABLE %s', oldest.name);
  RETURN oldest.count;
END $$;

CREATE FUNCTION tally_calls() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO "Tally" ("tenantId", "customer", "measure", "hour", "subject", "outcome", "count")
  SELECT used."tenantId", scope."key", 'call', used."hour", a."key", used."outcome", sum(used."count")
  FROM (
    SELECT "tenantId"::text, "customer", date_trunc('hour', "at", 'UTC') AS "hour", "connection", "outcome", count(*)
    FROM added WHERE "connection" IS NOT NULL GROUP BY added."tenantId", 2, 3, 4, 5
  ) used
  JOIN "Connection" c ON c."tenantId" = used."tenantId" AND c."name" = used."connection"
  JOIN "App" a ON a."id" = c."appId",
  LATERAL (VALUES (''), (used."customer")) AS scope("key")
  WHERE scope."key" IS NOT NULL
  GROUP BY 1, 2, 4, 5, 6
  -- Every writer locks these rows in one order, so none can deadlock with another.
  ORDER BY 1, 2, 4, 5, 6
  ON CONFLICT ("tenantId", "customer", "measure", "hour", "subject", "outcome")
  DO UPDATE SET "count" = "Tally"."count" + excluded."count";
  RETURN NULL;
END $$;
CREATE TRIGGER "Call_is_tallied" AFTER INSERT ON "Call" REFERENCING NEW TABLE AS added
  FOR EACH STATEMENT EXECUTE FUNCTION tally_calls();
