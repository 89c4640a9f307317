-- CreateTable
CREATE TABLE "StepRevision" (
    "tenantId" TEXT NOT NULL,
    "planId" TEXT NOT NULL,
    "stepIndex" INTEGER NOT NULL,
    "revision" INTEGER NOT NULL,
    "status" "StepStatus" NOT NULL,
    "edited" BOOLEAN NOT NULL,
    "comment" TEXT,
    "dependsOn" INTEGER[],
    "content" TEXT,
    "record" TEXT,
    "baseline" TEXT,
    "replacedBy" TEXT NOT NULL,
    "replacedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "StepRevision_pkey" PRIMARY KEY ("tenantId","planId","stepIndex","revision")
);

-- AddForeignKey
ALTER TABLE "StepRevision" ADD CONSTRAINT "StepRevision_tenantId_planId_stepIndex_fkey" FOREIGN KEY ("tenantId", "planId", "stepIndex") REFERENCES "Step"("tenantId", "planId", "index") ON DELETE RESTRICT ON UPDATE CASCADE;
