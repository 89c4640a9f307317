-- Finds a caller's newest implicit Run among those of all its agent's callers. The schema file cannot express it.
CREATE INDEX "Run_implicit_idx" ON "Run"("tenantId", "agentId", "principalId", COALESCE("customerId", ''), "id")
  WHERE "implicitKey" IS NOT NULL;
