-- AlterTable
ALTER TABLE "Plan" ADD COLUMN     "afterPlanIds" TEXT[] DEFAULT ARRAY[]::TEXT[],
ADD COLUMN     "leftOut" TEXT;

-- AlterTable
ALTER TABLE "Step" ADD COLUMN     "claim" TEXT,
ADD COLUMN     "expected" TEXT,
ADD COLUMN     "takenUpBy" TEXT;

-- CreateIndex
CREATE INDEX "Step_tenantId_takenUpBy_idx" ON "Step"("tenantId", "takenUpBy");

-- CreateIndex
CREATE UNIQUE INDEX "Step_tenantId_claim_key" ON "Step"("tenantId", "claim");
