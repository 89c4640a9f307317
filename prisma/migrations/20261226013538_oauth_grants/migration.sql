-- CreateTable
CREATE TABLE "ClientGrant" (
    "id" TEXT NOT NULL,
    "tenantId" TEXT NOT NULL,
    "tokenId" TEXT NOT NULL,
    "clientId" TEXT NOT NULL,
    "clientName" TEXT NOT NULL,
    "redirectUri" TEXT NOT NULL,
    "codeChallenge" TEXT NOT NULL,

    CONSTRAINT "ClientGrant_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "GrantSecret" (
    "hash" TEXT NOT NULL,
    "tenantId" TEXT NOT NULL,
    "grantId" TEXT NOT NULL,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,
    "usedAt" TIMESTAMPTZ(3),

    CONSTRAINT "GrantSecret_pkey" PRIMARY KEY ("hash")
);

-- CreateIndex
CREATE UNIQUE INDEX "ClientGrant_tokenId_key" ON "ClientGrant"("tokenId");

-- CreateIndex
CREATE UNIQUE INDEX "ClientGrant_tenantId_id_key" ON "ClientGrant"("tenantId", "id");

-- CreateIndex
CREATE INDEX "GrantSecret_tenantId_grantId_idx" ON "GrantSecret"("tenantId", "grantId");

-- CreateIndex
CREATE INDEX "GrantSecret_expiresAt_idx" ON "GrantSecret"("expiresAt");

-- AddForeignKey
ALTER TABLE "GrantSecret" ADD CONSTRAINT "GrantSecret_tenantId_grantId_fkey" FOREIGN KEY ("tenantId", "grantId") REFERENCES "ClientGrant"("tenantId", "id") ON DELETE RESTRICT ON UPDATE CASCADE;
