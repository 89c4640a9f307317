-- AlterTable
ALTER TABLE "Connection" ADD COLUMN     "removedWithApp" BOOLEAN NOT NULL DEFAULT false;
