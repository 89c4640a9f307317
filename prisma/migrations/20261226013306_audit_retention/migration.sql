-- DropForeignKey
ALTER TABLE "AuditEvent" DROP CONSTRAINT "AuditEvent_tenantId_fkey";

-- DropIndex
DROP INDEX "AuditEvent_tenantId_id_idx";

-- AlterTable
ALTER TABLE "AuditEvent" DROP CONSTRAINT "AuditEvent_pkey",
ADD CONSTRAINT "AuditEvent_pkey" PRIMARY KEY ("tenantId", "id");

-- AlterTable
ALTER TABLE "AuditHead" ADD COLUMN     "clearedHash" TEXT NOT NULL DEFAULT '',
ADD COLUMN     "clearedSequence" INTEGER NOT NULL DEFAULT 0;

-- CreateIndex
CREATE INDEX "AuditEvent_tenantId_recordId_id_idx" ON "AuditEvent"("tenantId", "recordId", "id");

-- CreateIndex
CREATE INDEX "AuditEvent_tenantId_agent_id_idx" ON "AuditEvent"("tenantId", "agent", "id");

-- CreateIndex
CREATE INDEX "AuditEvent_tenantId_connection_id_idx" ON "AuditEvent"("tenantId", "connection", "id");

-- A link of the chain may go only once the head has taken note of where the rest begins.
CREATE FUNCTION refuse_uncleared_link() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF OLD."sequence" <= (SELECT "clearedSequence" FROM "AuditHead" WHERE "tenantId" = OLD."tenantId") THEN
    RETURN OLD;
  END IF;
  RAISE EXCEPTION 'The audit log is append-only.';
END $$;
CREATE OR REPLACE TRIGGER "AuditEvent_chain_is_never_deleted" BEFORE DELETE ON "AuditEvent"
  FOR EACH ROW WHEN (OLD."sequence" IS NOT NULL) EXECUTE FUNCTION refuse_uncleared_link();
