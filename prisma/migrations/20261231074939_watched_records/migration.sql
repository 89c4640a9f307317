-- AlterTable
ALTER TABLE "Step" ADD COLUMN     "watched" TEXT;
-- Erasure reaches only Steps that have ended, so none of those may keep another record's values here.
ALTER TABLE "Step" ADD CONSTRAINT "Step_watches_only_while_marked" CHECK ("watched" IS NULL OR "status" = 'running');
