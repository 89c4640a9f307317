-- CreateTable
CREATE TABLE "ConnectLink" (
    "id" TEXT NOT NULL,
    "tenantId" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "appId" TEXT NOT NULL,
    "connection" TEXT NOT NULL,
    "offer" TEXT NOT NULL,
    "key" TEXT,
    "scope" "Scope",
    "owner" TEXT,
    "creatorId" TEXT NOT NULL,
    "createdBy" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "ConnectLink_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "ConnectLink_hash_key" ON "ConnectLink"("hash");

-- CreateIndex
CREATE INDEX "ConnectLink_tenantId_connection_idx" ON "ConnectLink"("tenantId", "connection");

-- CreateIndex
CREATE INDEX "ConnectLink_tenantId_scope_owner_idx" ON "ConnectLink"("tenantId", "scope", "owner");

-- AddForeignKey
ALTER TABLE "ConnectLink" ADD CONSTRAINT "ConnectLink_tenantId_appId_fkey" FOREIGN KEY ("tenantId", "appId") REFERENCES "App"("tenantId", "id") ON DELETE RESTRICT ON UPDATE CASCADE;
