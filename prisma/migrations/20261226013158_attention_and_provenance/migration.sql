-- AlterTable
ALTER TABLE "Step" ADD COLUMN     "attention" BOOLEAN NOT NULL DEFAULT false;

-- CreateTable
CREATE TABLE "Provenance" (
    "id" INTEGER NOT NULL,
    "writtenBy" TEXT NOT NULL,
    "folder" TEXT NOT NULL,

    CONSTRAINT "Provenance_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "Plan_tenantId_agentId_id_idx" ON "Plan"("tenantId", "agentId", "id");

-- CreateIndex
CREATE INDEX "Plan_tenantId_principalId_id_idx" ON "Plan"("tenantId", "principalId", "id");

-- CreateIndex
CREATE INDEX "Plan_tenantId_customerId_id_idx" ON "Plan"("tenantId", "customerId", "id");

-- CreateIndex
CREATE INDEX "Step_tenantId_attention_planId_index_idx" ON "Step"("tenantId", "attention", "planId", "index");

-- CreateIndex
CREATE INDEX "Plan_tenantId_sourcePlanId_idx" ON "Plan"("tenantId", "sourcePlanId");
