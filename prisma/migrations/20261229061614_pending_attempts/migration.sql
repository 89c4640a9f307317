-- AlterEnum
ALTER TYPE "AttemptOutcome" ADD VALUE 'pending';
