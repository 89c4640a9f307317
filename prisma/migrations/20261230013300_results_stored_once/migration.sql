-- AlterTable
ALTER TABLE "Attempt" ADD COLUMN     "result" TEXT;

-- An answer is stored once: in its attempt while the Step runs, and in the Step from then on.
CREATE FUNCTION clear_attempt_result() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  UPDATE "Attempt" SET "result" = NULL
  WHERE "tenantId" = NEW."tenantId" AND "planId" = NEW."planId" AND "stepIndex" = NEW."index"
    AND "outcome" = 'accepted' AND "result" = NEW."result";
  RETURN NULL;
END $$;
CREATE TRIGGER "Step_takes_its_result" AFTER UPDATE OF "result" ON "Step"
  FOR EACH ROW WHEN (NEW."result" IS NOT NULL) EXECUTE FUNCTION clear_attempt_result();
