-- AlterTable
ALTER TABLE "App" ADD COLUMN     "protocol" TEXT NOT NULL DEFAULT 'http';

-- CreateTable
CREATE TABLE "ToolListing" (
    "tenantId" TEXT NOT NULL,
    "connectionId" TEXT NOT NULL,
    "baseUrl" TEXT NOT NULL,
    "digest" TEXT,
    "tools" TEXT,
    "listedAt" TIMESTAMPTZ(3),
    "triedAt" TIMESTAMPTZ(3) NOT NULL,
    "error" TEXT,
    "told" TEXT[] DEFAULT ARRAY[]::TEXT[],

    CONSTRAINT "ToolListing_pkey" PRIMARY KEY ("tenantId","connectionId")
);

-- AddForeignKey
ALTER TABLE "ToolListing" ADD CONSTRAINT "ToolListing_tenantId_connectionId_fkey" FOREIGN KEY ("tenantId", "connectionId") REFERENCES "Connection"("tenantId", "id") ON DELETE RESTRICT ON UPDATE CASCADE;
