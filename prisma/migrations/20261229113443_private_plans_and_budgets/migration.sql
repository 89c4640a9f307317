-- CreateEnum
CREATE TYPE "BudgetEntryKind" AS ENUM ('spent', 'exceeded');

-- AlterTable
ALTER TABLE "Plan" ADD COLUMN     "appliedRules" TEXT,
ADD COLUMN     "deciders" TEXT[] DEFAULT ARRAY['*']::TEXT[],
ADD COLUMN     "overBudget" TEXT,
ADD COLUMN     "privateTo" TEXT[] DEFAULT ARRAY[]::TEXT[];

-- CreateTable
CREATE TABLE "BudgetEntry" (
    "id" TEXT NOT NULL,
    "tenantId" TEXT NOT NULL,
    "rule" TEXT NOT NULL,
    "kind" "BudgetEntryKind" NOT NULL,
    "steps" INTEGER NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "BudgetEntry_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "BudgetEntry_tenantId_rule_at_idx" ON "BudgetEntry"("tenantId", "rule", "at");

-- Each list of Plans asks which groups there are. Few Plans are private.
CREATE INDEX "Plan_private_idx" ON "Plan"("tenantId", "privateTo") WHERE "privateTo" <> '{}';

-- A Step that calls an App's own tool needed no permission of that App.
UPDATE "Plan" p SET "readPermissions" = p."readPermissions" || tools."permissions"
FROM (
  SELECT s."planId", array_agg(DISTINCT a."key" || '.*') AS "permissions"
  FROM "Step" s JOIN "Connection" c ON c."id" = s."connectionId" JOIN "App" a ON a."id" = c."appId"
  WHERE s."operation" LIKE 'tool.%' GROUP BY 1
) AS tools WHERE tools."planId" = p."id";
