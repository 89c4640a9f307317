-- AlterTable
ALTER TABLE "Plan" ADD COLUMN     "requestId" TEXT,
ADD COLUMN     "traceparent" TEXT;
