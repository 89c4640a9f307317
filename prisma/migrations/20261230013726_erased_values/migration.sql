-- AlterTable
ALTER TABLE "Handle" ALTER COLUMN "result" DROP NOT NULL;

-- AlterTable
ALTER TABLE "Plan" ADD COLUMN     "erasedAt" TIMESTAMPTZ(3),
ADD COLUMN     "hasValues" BOOLEAN NOT NULL DEFAULT true;

-- AlterTable
ALTER TABLE "Step" ADD COLUMN     "erasedAt" TIMESTAMPTZ(3);

-- AlterTable
ALTER TABLE "Tenant" ADD COLUMN     "planValuesDays" DOUBLE PRECISION;

-- Retention looks only at these.
CREATE INDEX "Plan_ended_with_values" ON "Plan" ("tenantId", "endedAt") WHERE "hasValues" AND "endedAt" IS NOT NULL;

-- A customer who is removed keeps no name.
UPDATE "Customer" SET "name" = "key" WHERE "removedAt" IS NOT NULL;
