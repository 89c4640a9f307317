-- AlterTable
ALTER TABLE "Plan" ADD COLUMN     "replacedById" TEXT;

-- CreateIndex
CREATE INDEX "Plan_tenantId_replacedById_idx" ON "Plan"("tenantId", "replacedById");

-- Every request of an agent asks whether its caller has an open Plan.
CREATE INDEX "Plan_open_idx" ON "Plan"("tenantId", "agentId", "principalId", "customerId") WHERE "endedAt" IS NULL;
