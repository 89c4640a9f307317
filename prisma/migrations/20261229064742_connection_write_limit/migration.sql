-- AlterTable
ALTER TABLE "Connection" ADD COLUMN     "writeLimit" INTEGER;
