-- CreateEnum
CREATE TYPE "Scope" AS ENUM ('tenant', 'customer', 'principal');

-- CreateEnum
CREATE TYPE "Approval" AS ENUM ('awaiting', 'approved', 'rejected', 'expired', 'cancelled');

-- CreateEnum
CREATE TYPE "PlanStatus" AS ENUM ('pending', 'running', 'completed', 'failed', 'partial');

-- CreateEnum
CREATE TYPE "OnError" AS ENUM ('stop', 'continue');

-- CreateEnum
CREATE TYPE "PlanOrigin" AS ENUM ('agent', 'reproposal', 'undo');

-- CreateEnum
CREATE TYPE "StepKind" AS ENUM ('create', 'update', 'delete', 'action');

-- CreateEnum
CREATE TYPE "StepStatus" AS ENUM ('pending', 'running', 'succeeded', 'failed', 'stale', 'unknown', 'skipped', 'excluded');

-- CreateEnum
CREATE TYPE "AttemptOutcome" AS ENUM ('accepted', 'refused', 'never_left', 'ambiguous');

-- CreateEnum
CREATE TYPE "Verdict" AS ENUM ('approve', 'reject');

-- CreateTable
CREATE TABLE "Account" (
    "id" TEXT NOT NULL,
    "email" TEXT NOT NULL,
    "passwordHash" TEXT,
    "operator" BOOLEAN,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Account_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "BrowserSession" (
    "id" TEXT NOT NULL,
    "accountId" TEXT NOT NULL,
    "onlyTenantId" TEXT,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "BrowserSession_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "PersonalToken" (
    "id" TEXT NOT NULL,
    "accountId" TEXT NOT NULL,
    "onlyTenantId" TEXT,
    "name" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "expiresAt" TIMESTAMPTZ(3),
    "lastUsedAt" TIMESTAMPTZ(3),
    "revokedAt" TIMESTAMPTZ(3),

    CONSTRAINT "PersonalToken_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Throttle" (
    "key" TEXT NOT NULL,
    "points" INTEGER NOT NULL,
    "expire" TIMESTAMPTZ(3),

    CONSTRAINT "Throttle_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "Tenant" (
    "id" TEXT NOT NULL,
    "slug" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "version" INTEGER NOT NULL DEFAULT 0,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Tenant_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Member" (
    "id" TEXT NOT NULL,
    "tenantId" TEXT NOT NULL,
    "email" TEXT NOT NULL,
    "accountId" TEXT,
    "roles" TEXT[],
    "customers" TEXT[],
    "attributes" JSONB NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "removedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Member_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Invitation" (
    "id" TEXT NOT NULL,
    "tenantId" TEXT NOT NULL,
    "memberId" TEXT NOT NULL,
    "inviterId" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,
    "usedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Invitation_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Role" (
    "tenantId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "permissions" TEXT[],

    CONSTRAINT "Role_pkey" PRIMARY KEY ("tenantId","name")
);

-- CreateTable
CREATE TABLE "Customer" (
    "id" TEXT NOT NULL,
    "tenantId" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "attributes" JSONB NOT NULL,
    "removedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Customer_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Policy" (
    "tenantId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "statements" JSONB NOT NULL,

    CONSTRAINT "Policy_pkey" PRIMARY KEY ("tenantId","name")
);

-- CreateTable
CREATE TABLE "App" (
    "id" TEXT NOT NULL,
    "tenantId" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "revision" TEXT NOT NULL,
    "sourceUrl" TEXT,
    "disabled" BOOLEAN NOT NULL DEFAULT false,
    "removedAt" TIMESTAMPTZ(3),

    CONSTRAINT "App_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "AppRevision" (
    "tenantId" TEXT NOT NULL,
    "appId" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "contract" TEXT NOT NULL,
    "readPermissions" TEXT[],
    "createdBy" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "AppRevision_pkey" PRIMARY KEY ("tenantId","appId","hash")
);

-- CreateTable
CREATE TABLE "Connection" (
    "id" TEXT NOT NULL,
    "tenantId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "appId" TEXT NOT NULL,
    "customerId" TEXT,
    "revision" INTEGER NOT NULL,
    "originSince" INTEGER NOT NULL DEFAULT 1,
    "secretType" TEXT,
    "secret" TEXT,
    "secretSetAt" TIMESTAMPTZ(3),
    "grant" TEXT,
    "refreshingUntil" TIMESTAMPTZ(3),
    "needsAuthorization" BOOLEAN NOT NULL DEFAULT false,
    "disabled" BOOLEAN NOT NULL DEFAULT false,
    "removedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Connection_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ConnectionRevision" (
    "tenantId" TEXT NOT NULL,
    "connectionId" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "settings" TEXT NOT NULL,
    "createdBy" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "ConnectionRevision_pkey" PRIMARY KEY ("tenantId","connectionId","number")
);

-- CreateTable
CREATE TABLE "Agent" (
    "id" TEXT NOT NULL,
    "tenantId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "deployment" INTEGER NOT NULL,
    "disabled" BOOLEAN NOT NULL DEFAULT false,
    "removedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Agent_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Deployment" (
    "tenantId" TEXT NOT NULL,
    "agentId" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "manifest" JSONB NOT NULL,
    "contracts" JSONB NOT NULL,
    "createdBy" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Deployment_pkey" PRIMARY KEY ("tenantId","agentId","number")
);

-- CreateTable
CREATE TABLE "Assignment" (
    "id" TEXT NOT NULL,
    "tenantId" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "scope" "Scope" NOT NULL,
    "owner" TEXT NOT NULL,
    "revision" INTEGER NOT NULL,
    "connectionId" TEXT NOT NULL,
    "current" BOOLEAN,
    "revokedAt" TIMESTAMPTZ(3),
    "createdBy" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Assignment_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "AgentToken" (
    "id" TEXT NOT NULL,
    "tenantId" TEXT NOT NULL,
    "agentId" TEXT NOT NULL,
    "principalId" TEXT NOT NULL,
    "customerId" TEXT,
    "hash" TEXT NOT NULL,
    "createdBy" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "expiresAt" TIMESTAMPTZ(3),
    "lastUsedAt" TIMESTAMPTZ(3),
    "revokedAt" TIMESTAMPTZ(3),

    CONSTRAINT "AgentToken_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Run" (
    "id" TEXT NOT NULL,
    "tenantId" TEXT NOT NULL,
    "agentId" TEXT NOT NULL,
    "deploymentNumber" INTEGER NOT NULL,
    "principalId" TEXT NOT NULL,
    "customerId" TEXT,
    "pins" JSONB NOT NULL,
    "implicitKey" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Run_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Handle" (
    "id" TEXT NOT NULL,
    "tenantId" TEXT NOT NULL,
    "runId" TEXT NOT NULL,
    "binding" TEXT NOT NULL,
    "operation" TEXT NOT NULL,
    "planId" TEXT,
    "result" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Handle_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Rule" (
    "tenantId" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "definition" JSONB NOT NULL,
    "authorId" TEXT NOT NULL,

    CONSTRAINT "Rule_pkey" PRIMARY KEY ("tenantId","position")
);

-- CreateTable
CREATE TABLE "Plan" (
    "id" TEXT NOT NULL,
    "tenantId" TEXT NOT NULL,
    "runId" TEXT NOT NULL,
    "tokenId" TEXT NOT NULL,
    "agentId" TEXT NOT NULL,
    "principalId" TEXT NOT NULL,
    "customerId" TEXT,
    "hash" TEXT NOT NULL,
    "revision" INTEGER NOT NULL DEFAULT 1,
    "approval" "Approval" NOT NULL DEFAULT 'awaiting',
    "status" "PlanStatus" NOT NULL DEFAULT 'pending',
    "onError" "OnError" NOT NULL,
    "reason" TEXT,
    "tool" TEXT,
    "origin" "PlanOrigin" NOT NULL DEFAULT 'agent',
    "sourcePlanId" TEXT,
    "readPermissions" TEXT[],
    "contentHash" TEXT NOT NULL,
    "dedupeHash" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,
    "decidedAt" TIMESTAMPTZ(3),
    "deadline" TIMESTAMPTZ(3),
    "endedAt" TIMESTAMPTZ(3),
    "leaseToken" TEXT,
    "dueAt" TIMESTAMPTZ(3),

    CONSTRAINT "Plan_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Step" (
    "tenantId" TEXT NOT NULL,
    "planId" TEXT NOT NULL,
    "index" INTEGER NOT NULL,
    "binding" TEXT NOT NULL,
    "connectionId" TEXT NOT NULL,
    "operation" TEXT NOT NULL,
    "kind" "StepKind" NOT NULL,
    "recordId" TEXT,
    "recordKey" TEXT,
    "targetLabel" TEXT,
    "recordUrl" TEXT,
    "reason" TEXT,
    "dependsOn" INTEGER[],
    "content" TEXT NOT NULL,
    "record" TEXT,
    "baseline" TEXT NOT NULL,
    "status" "StepStatus" NOT NULL DEFAULT 'pending',
    "edited" BOOLEAN NOT NULL DEFAULT false,
    "comment" TEXT,
    "holding" TEXT,
    "waits" INTEGER NOT NULL DEFAULT 0,
    "result" TEXT,
    "error" TEXT,
    "mismatches" TEXT,
    "drift" TEXT,
    "observed" TEXT,
    "settledBy" TEXT,
    "endedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Step_pkey" PRIMARY KEY ("tenantId","planId","index")
);

-- CreateTable
CREATE TABLE "Attempt" (
    "tenantId" TEXT NOT NULL,
    "planId" TEXT NOT NULL,
    "stepIndex" INTEGER NOT NULL,
    "number" INTEGER NOT NULL,
    "leaseToken" TEXT NOT NULL,
    "request" TEXT NOT NULL,
    "before" TEXT,
    "startedAt" TIMESTAMPTZ(3) NOT NULL,
    "outcome" "AttemptOutcome",
    "answer" TEXT,
    "endedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Attempt_pkey" PRIMARY KEY ("tenantId","planId","stepIndex","number")
);

-- CreateTable
CREATE TABLE "Decision" (
    "id" TEXT NOT NULL,
    "tenantId" TEXT NOT NULL,
    "planId" TEXT NOT NULL,
    "revision" INTEGER NOT NULL,
    "hash" TEXT NOT NULL,
    "memberId" TEXT NOT NULL,
    "rule" TEXT NOT NULL DEFAULT '',
    "verdict" "Verdict" NOT NULL,
    "comment" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Decision_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "AuditEvent" (
    "id" TEXT NOT NULL,
    "tenantId" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "type" TEXT NOT NULL,
    "actorKind" TEXT NOT NULL,
    "actor" TEXT NOT NULL,
    "requestId" TEXT,
    "agent" TEXT,
    "principal" TEXT,
    "customer" TEXT,
    "runId" TEXT,
    "planId" TEXT,
    "connection" TEXT,
    "operation" TEXT,
    "recordId" TEXT,
    "outcome" TEXT,
    "data" TEXT NOT NULL,
    "sequence" INTEGER,
    "hash" TEXT,

    CONSTRAINT "AuditEvent_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "AuditHead" (
    "tenantId" TEXT NOT NULL,
    "sequence" INTEGER NOT NULL DEFAULT 0,
    "hash" TEXT NOT NULL DEFAULT '',

    CONSTRAINT "AuditHead_pkey" PRIMARY KEY ("tenantId")
);

-- CreateIndex
CREATE UNIQUE INDEX "Account_email_key" ON "Account"("email");

-- CreateIndex
CREATE UNIQUE INDEX "Account_operator_key" ON "Account"("operator");

-- CreateIndex
CREATE INDEX "BrowserSession_accountId_idx" ON "BrowserSession"("accountId");

-- CreateIndex
CREATE UNIQUE INDEX "PersonalToken_hash_key" ON "PersonalToken"("hash");

-- CreateIndex
CREATE INDEX "PersonalToken_accountId_idx" ON "PersonalToken"("accountId");

-- CreateIndex
CREATE UNIQUE INDEX "Tenant_slug_key" ON "Tenant"("slug");

-- CreateIndex
CREATE INDEX "Member_accountId_idx" ON "Member"("accountId");

-- CreateIndex
CREATE UNIQUE INDEX "Member_tenantId_id_key" ON "Member"("tenantId", "id");

-- CreateIndex
CREATE UNIQUE INDEX "Member_tenantId_email_key" ON "Member"("tenantId", "email");

-- CreateIndex
CREATE UNIQUE INDEX "Invitation_hash_key" ON "Invitation"("hash");

-- CreateIndex
CREATE INDEX "Invitation_tenantId_memberId_idx" ON "Invitation"("tenantId", "memberId");

-- CreateIndex
CREATE UNIQUE INDEX "Customer_tenantId_id_key" ON "Customer"("tenantId", "id");

-- CreateIndex
CREATE UNIQUE INDEX "Customer_tenantId_key_key" ON "Customer"("tenantId", "key");

-- CreateIndex
CREATE UNIQUE INDEX "App_tenantId_id_key" ON "App"("tenantId", "id");

-- CreateIndex
CREATE UNIQUE INDEX "App_tenantId_key_key" ON "App"("tenantId", "key");

-- CreateIndex
CREATE INDEX "Connection_tenantId_customerId_idx" ON "Connection"("tenantId", "customerId");

-- CreateIndex
CREATE UNIQUE INDEX "Connection_tenantId_id_key" ON "Connection"("tenantId", "id");

-- CreateIndex
CREATE UNIQUE INDEX "Connection_tenantId_name_key" ON "Connection"("tenantId", "name");

-- CreateIndex
CREATE UNIQUE INDEX "Agent_tenantId_id_key" ON "Agent"("tenantId", "id");

-- CreateIndex
CREATE UNIQUE INDEX "Agent_tenantId_name_key" ON "Agent"("tenantId", "name");

-- CreateIndex
CREATE INDEX "Assignment_tenantId_connectionId_idx" ON "Assignment"("tenantId", "connectionId");

-- CreateIndex
CREATE UNIQUE INDEX "Assignment_tenantId_scope_owner_key_current_key" ON "Assignment"("tenantId", "scope", "owner", "key", "current");

-- CreateIndex
CREATE UNIQUE INDEX "Assignment_tenantId_scope_owner_key_revision_key" ON "Assignment"("tenantId", "scope", "owner", "key", "revision");

-- CreateIndex
CREATE UNIQUE INDEX "AgentToken_hash_key" ON "AgentToken"("hash");

-- CreateIndex
CREATE INDEX "AgentToken_tenantId_agentId_idx" ON "AgentToken"("tenantId", "agentId");

-- CreateIndex
CREATE INDEX "AgentToken_tenantId_principalId_idx" ON "AgentToken"("tenantId", "principalId");

-- CreateIndex
CREATE UNIQUE INDEX "AgentToken_tenantId_id_key" ON "AgentToken"("tenantId", "id");

-- CreateIndex
CREATE INDEX "Run_tenantId_agentId_id_idx" ON "Run"("tenantId", "agentId", "id");

-- CreateIndex
CREATE INDEX "Run_expiresAt_idx" ON "Run"("expiresAt");

-- CreateIndex
CREATE UNIQUE INDEX "Run_tenantId_id_key" ON "Run"("tenantId", "id");

-- CreateIndex
CREATE UNIQUE INDEX "Run_tenantId_implicitKey_key" ON "Run"("tenantId", "implicitKey");

-- CreateIndex
CREATE INDEX "Handle_tenantId_runId_idx" ON "Handle"("tenantId", "runId");

-- CreateIndex
CREATE INDEX "Plan_tenantId_contentHash_idx" ON "Plan"("tenantId", "contentHash");

-- CreateIndex
CREATE INDEX "Plan_tenantId_approval_id_idx" ON "Plan"("tenantId", "approval", "id");

-- CreateIndex
CREATE INDEX "Plan_tenantId_status_id_idx" ON "Plan"("tenantId", "status", "id");

-- CreateIndex
CREATE INDEX "Plan_tenantId_agentId_status_idx" ON "Plan"("tenantId", "agentId", "status");

-- CreateIndex
CREATE INDEX "Plan_tenantId_agentId_principalId_id_idx" ON "Plan"("tenantId", "agentId", "principalId", "id");

-- CreateIndex
CREATE INDEX "Plan_tenantId_tokenId_idx" ON "Plan"("tenantId", "tokenId");

-- CreateIndex
CREATE INDEX "Plan_tenantId_runId_idx" ON "Plan"("tenantId", "runId");

-- CreateIndex
CREATE INDEX "Plan_approval_expiresAt_idx" ON "Plan"("approval", "expiresAt");

-- CreateIndex
CREATE INDEX "Plan_dueAt_idx" ON "Plan"("dueAt");

-- CreateIndex
CREATE UNIQUE INDEX "Plan_tenantId_id_key" ON "Plan"("tenantId", "id");

-- CreateIndex
CREATE UNIQUE INDEX "Plan_tenantId_dedupeHash_key" ON "Plan"("tenantId", "dedupeHash");

-- CreateIndex
CREATE INDEX "Step_tenantId_planId_status_index_idx" ON "Step"("tenantId", "planId", "status", "index");

-- CreateIndex
CREATE INDEX "Step_tenantId_recordKey_idx" ON "Step"("tenantId", "recordKey");

-- CreateIndex
CREATE INDEX "Step_tenantId_status_planId_idx" ON "Step"("tenantId", "status", "planId");

-- CreateIndex
CREATE UNIQUE INDEX "Step_tenantId_holding_key" ON "Step"("tenantId", "holding");

-- CreateIndex
CREATE UNIQUE INDEX "Decision_tenantId_planId_revision_memberId_rule_key" ON "Decision"("tenantId", "planId", "revision", "memberId", "rule");

-- CreateIndex
CREATE INDEX "AuditEvent_tenantId_id_idx" ON "AuditEvent"("tenantId", "id");

-- CreateIndex
CREATE INDEX "AuditEvent_tenantId_planId_id_idx" ON "AuditEvent"("tenantId", "planId", "id");

-- CreateIndex
CREATE INDEX "AuditEvent_tenantId_runId_id_idx" ON "AuditEvent"("tenantId", "runId", "id");

-- CreateIndex
CREATE INDEX "AuditEvent_tenantId_type_id_idx" ON "AuditEvent"("tenantId", "type", "id");

-- CreateIndex
CREATE UNIQUE INDEX "AuditEvent_tenantId_sequence_key" ON "AuditEvent"("tenantId", "sequence");

-- AddForeignKey
ALTER TABLE "BrowserSession" ADD CONSTRAINT "BrowserSession_accountId_fkey" FOREIGN KEY ("accountId") REFERENCES "Account"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "PersonalToken" ADD CONSTRAINT "PersonalToken_accountId_fkey" FOREIGN KEY ("accountId") REFERENCES "Account"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Member" ADD CONSTRAINT "Member_tenantId_fkey" FOREIGN KEY ("tenantId") REFERENCES "Tenant"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Member" ADD CONSTRAINT "Member_accountId_fkey" FOREIGN KEY ("accountId") REFERENCES "Account"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Invitation" ADD CONSTRAINT "Invitation_tenantId_memberId_fkey" FOREIGN KEY ("tenantId", "memberId") REFERENCES "Member"("tenantId", "id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Role" ADD CONSTRAINT "Role_tenantId_fkey" FOREIGN KEY ("tenantId") REFERENCES "Tenant"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Customer" ADD CONSTRAINT "Customer_tenantId_fkey" FOREIGN KEY ("tenantId") REFERENCES "Tenant"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Policy" ADD CONSTRAINT "Policy_tenantId_fkey" FOREIGN KEY ("tenantId") REFERENCES "Tenant"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "App" ADD CONSTRAINT "App_tenantId_fkey" FOREIGN KEY ("tenantId") REFERENCES "Tenant"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "AppRevision" ADD CONSTRAINT "AppRevision_tenantId_appId_fkey" FOREIGN KEY ("tenantId", "appId") REFERENCES "App"("tenantId", "id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Connection" ADD CONSTRAINT "Connection_tenantId_appId_fkey" FOREIGN KEY ("tenantId", "appId") REFERENCES "App"("tenantId", "id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Connection" ADD CONSTRAINT "Connection_tenantId_customerId_fkey" FOREIGN KEY ("tenantId", "customerId") REFERENCES "Customer"("tenantId", "id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ConnectionRevision" ADD CONSTRAINT "ConnectionRevision_tenantId_connectionId_fkey" FOREIGN KEY ("tenantId", "connectionId") REFERENCES "Connection"("tenantId", "id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Agent" ADD CONSTRAINT "Agent_tenantId_fkey" FOREIGN KEY ("tenantId") REFERENCES "Tenant"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Deployment" ADD CONSTRAINT "Deployment_tenantId_agentId_fkey" FOREIGN KEY ("tenantId", "agentId") REFERENCES "Agent"("tenantId", "id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Assignment" ADD CONSTRAINT "Assignment_tenantId_connectionId_fkey" FOREIGN KEY ("tenantId", "connectionId") REFERENCES "Connection"("tenantId", "id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "AgentToken" ADD CONSTRAINT "AgentToken_tenantId_fkey" FOREIGN KEY ("tenantId") REFERENCES "Tenant"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "AgentToken" ADD CONSTRAINT "AgentToken_tenantId_agentId_fkey" FOREIGN KEY ("tenantId", "agentId") REFERENCES "Agent"("tenantId", "id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "AgentToken" ADD CONSTRAINT "AgentToken_tenantId_principalId_fkey" FOREIGN KEY ("tenantId", "principalId") REFERENCES "Member"("tenantId", "id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "AgentToken" ADD CONSTRAINT "AgentToken_tenantId_customerId_fkey" FOREIGN KEY ("tenantId", "customerId") REFERENCES "Customer"("tenantId", "id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Run" ADD CONSTRAINT "Run_tenantId_agentId_deploymentNumber_fkey" FOREIGN KEY ("tenantId", "agentId", "deploymentNumber") REFERENCES "Deployment"("tenantId", "agentId", "number") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Run" ADD CONSTRAINT "Run_tenantId_principalId_fkey" FOREIGN KEY ("tenantId", "principalId") REFERENCES "Member"("tenantId", "id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Run" ADD CONSTRAINT "Run_tenantId_customerId_fkey" FOREIGN KEY ("tenantId", "customerId") REFERENCES "Customer"("tenantId", "id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Handle" ADD CONSTRAINT "Handle_tenantId_runId_fkey" FOREIGN KEY ("tenantId", "runId") REFERENCES "Run"("tenantId", "id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Rule" ADD CONSTRAINT "Rule_tenantId_authorId_fkey" FOREIGN KEY ("tenantId", "authorId") REFERENCES "Member"("tenantId", "id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Plan" ADD CONSTRAINT "Plan_tenantId_runId_fkey" FOREIGN KEY ("tenantId", "runId") REFERENCES "Run"("tenantId", "id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Plan" ADD CONSTRAINT "Plan_tenantId_tokenId_fkey" FOREIGN KEY ("tenantId", "tokenId") REFERENCES "AgentToken"("tenantId", "id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Plan" ADD CONSTRAINT "Plan_tenantId_agentId_fkey" FOREIGN KEY ("tenantId", "agentId") REFERENCES "Agent"("tenantId", "id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Plan" ADD CONSTRAINT "Plan_tenantId_principalId_fkey" FOREIGN KEY ("tenantId", "principalId") REFERENCES "Member"("tenantId", "id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Plan" ADD CONSTRAINT "Plan_tenantId_customerId_fkey" FOREIGN KEY ("tenantId", "customerId") REFERENCES "Customer"("tenantId", "id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Step" ADD CONSTRAINT "Step_tenantId_planId_fkey" FOREIGN KEY ("tenantId", "planId") REFERENCES "Plan"("tenantId", "id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Step" ADD CONSTRAINT "Step_tenantId_connectionId_fkey" FOREIGN KEY ("tenantId", "connectionId") REFERENCES "Connection"("tenantId", "id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Attempt" ADD CONSTRAINT "Attempt_tenantId_planId_stepIndex_fkey" FOREIGN KEY ("tenantId", "planId", "stepIndex") REFERENCES "Step"("tenantId", "planId", "index") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Decision" ADD CONSTRAINT "Decision_tenantId_planId_fkey" FOREIGN KEY ("tenantId", "planId") REFERENCES "Plan"("tenantId", "id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Decision" ADD CONSTRAINT "Decision_tenantId_memberId_fkey" FOREIGN KEY ("tenantId", "memberId") REFERENCES "Member"("tenantId", "id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "AuditEvent" ADD CONSTRAINT "AuditEvent_tenantId_fkey" FOREIGN KEY ("tenantId") REFERENCES "Tenant"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "AuditHead" ADD CONSTRAINT "AuditHead_tenantId_fkey" FOREIGN KEY ("tenantId") REFERENCES "Tenant"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- Invariants that the schema file cannot express.

ALTER TABLE "Plan" ADD CONSTRAINT "Plan_runs_only_when_approved"
  CHECK ("status" IN ('pending', 'failed') OR "approval" IN ('approved', 'cancelled'));
ALTER TABLE "Plan" ADD CONSTRAINT "Plan_ends_with_its_status"
  CHECK (("endedAt" IS NULL) = ("status" IN ('pending', 'running')));
-- The sweep finds work by "dueAt", so an open Plan without it would never end.
ALTER TABLE "Plan" ADD CONSTRAINT "Plan_is_due_until_it_ends"
  CHECK (("dueAt" IS NOT NULL) = ("endedAt" IS NULL AND "approval" <> 'awaiting'));
ALTER TABLE "Step" ADD CONSTRAINT "Step_holds_a_record_only_while_open"
  CHECK ("holding" IS NULL OR "status" IN ('pending', 'running'));

CREATE FUNCTION refuse_audit_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION 'The audit log is append-only.';
END $$;
CREATE TRIGGER "AuditEvent_is_never_updated" BEFORE UPDATE ON "AuditEvent"
  FOR EACH ROW EXECUTE FUNCTION refuse_audit_change();
CREATE TRIGGER "AuditEvent_chain_is_never_deleted" BEFORE DELETE ON "AuditEvent"
  FOR EACH ROW WHEN (OLD."sequence" IS NOT NULL) EXECUTE FUNCTION refuse_audit_change();
CREATE TRIGGER "AuditEvent_is_never_truncated" BEFORE TRUNCATE ON "AuditEvent"
  EXECUTE FUNCTION refuse_audit_change();
