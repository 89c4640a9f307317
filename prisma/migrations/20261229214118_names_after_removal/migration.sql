-- DropIndex
DROP INDEX "Agent_tenantId_name_key";

-- DropIndex
DROP INDEX "Customer_tenantId_key_key";

-- DropIndex
DROP INDEX "Member_tenantId_email_key";

-- CreateIndex
CREATE INDEX "Agent_tenantId_name_idx" ON "Agent"("tenantId", "name");

-- CreateIndex
CREATE INDEX "Customer_tenantId_key_idx" ON "Customer"("tenantId", "key");

-- CreateIndex
CREATE INDEX "Member_tenantId_email_idx" ON "Member"("tenantId", "email");

-- A name is free again once it has been removed.
CREATE UNIQUE INDEX "Agent_live_key" ON "Agent"("tenantId", "name") WHERE "removedAt" IS NULL;
CREATE UNIQUE INDEX "Customer_live_key" ON "Customer"("tenantId", "key") WHERE "removedAt" IS NULL;
CREATE UNIQUE INDEX "Member_live_key" ON "Member"("tenantId", "email") WHERE "removedAt" IS NULL;
