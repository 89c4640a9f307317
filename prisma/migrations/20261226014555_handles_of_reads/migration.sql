-- AlterTable
ALTER TABLE "Handle" DROP COLUMN "planId",
ALTER COLUMN "result" SET NOT NULL;
