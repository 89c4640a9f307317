-- AlterTable
ALTER TABLE "Plan" ADD COLUMN "nextConnectionId" TEXT NOT NULL DEFAULT '';

UPDATE "Plan" p SET "nextConnectionId" = COALESCE((
  SELECT s."connectionId" FROM "Step" s
  WHERE s."tenantId" = p."tenantId" AND s."planId" = p."id" AND s."status" IN ('pending', 'running')
  ORDER BY s."index" LIMIT 1), '')
WHERE p."dueAt" IS NOT NULL;

-- The dispatcher reads a tenant's approved Plans in this order.
CREATE INDEX "Plan_queued_idx" ON "Plan"("tenantId", "decidedAt", "id") WHERE "dueAt" IS NOT NULL;
