-- AlterTable
ALTER TABLE "Member" ADD COLUMN     "lastSingleSignOnAt" TIMESTAMPTZ(3);

-- AlterTable
ALTER TABLE "Tenant" ADD COLUMN     "requireSingleSignOn" BOOLEAN NOT NULL DEFAULT false;
