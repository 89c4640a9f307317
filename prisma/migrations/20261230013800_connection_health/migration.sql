-- AlterTable
ALTER TABLE "Connection" ADD COLUMN     "needsNoSecret" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "refusedAt" TIMESTAMPTZ(3);
