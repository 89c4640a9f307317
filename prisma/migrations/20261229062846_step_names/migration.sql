-- AlterTable
ALTER TABLE "Step" ADD COLUMN     "names" TEXT;

-- AlterTable
ALTER TABLE "StepRevision" ADD COLUMN     "names" TEXT;
