-- AlterTable
ALTER TABLE "Step" ADD COLUMN     "intent" TEXT;

-- CreateIndex
CREATE INDEX "Step_tenantId_intent_idx" ON "Step"("tenantId", "intent");
