-- CreateTable
CREATE TABLE "SlackApp" (
    "tenantId" TEXT NOT NULL,
    "secret" TEXT NOT NULL,
    "showsValues" BOOLEAN NOT NULL,
    "teamId" TEXT,
    "teamName" TEXT,
    "isChecked" BOOLEAN NOT NULL DEFAULT false,
    "fault" TEXT,
    "pausedUntil" TIMESTAMPTZ(3),

    CONSTRAINT "SlackApp_pkey" PRIMARY KEY ("tenantId")
);

-- CreateTable
CREATE TABLE "SlackUser" (
    "tenantId" TEXT NOT NULL,
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "memberId" TEXT,
    "linkedAt" TIMESTAMPTZ(3) NOT NULL,
    "leasedUntil" TIMESTAMPTZ(3),
    "readyAt" TIMESTAMPTZ(3),
    "failures" INTEGER NOT NULL DEFAULT 0,
    "fault" TEXT,

    CONSTRAINT "SlackUser_pkey" PRIMARY KEY ("tenantId","id")
);

-- CreateTable
CREATE TABLE "SlackCode" (
    "tenantId" TEXT NOT NULL,
    "memberId" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "SlackCode_pkey" PRIMARY KEY ("tenantId","memberId")
);

-- CreateTable
CREATE TABLE "SlackChange" (
    "id" TEXT NOT NULL,
    "tenantId" TEXT NOT NULL,
    "planId" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "SlackChange_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "SlackMessage" (
    "id" TEXT NOT NULL,
    "tenantId" TEXT NOT NULL,
    "userId" TEXT NOT NULL,
    "planId" TEXT,
    "digestId" TEXT,
    "awaits" BOOLEAN NOT NULL DEFAULT true,
    "channel" TEXT,
    "ts" TEXT,
    "postedAt" TIMESTAMPTZ(3),
    "shown" TEXT,
    "dueAt" TIMESTAMPTZ(3),
    "version" INTEGER NOT NULL DEFAULT 0,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "SlackMessage_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "SlackRequest" (
    "tenantId" TEXT NOT NULL,
    "signature" TEXT NOT NULL,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "SlackRequest_pkey" PRIMARY KEY ("tenantId","signature")
);

-- CreateIndex
CREATE UNIQUE INDEX "SlackUser_tenantId_memberId_key" ON "SlackUser"("tenantId", "memberId");

-- CreateIndex
CREATE UNIQUE INDEX "SlackCode_hash_key" ON "SlackCode"("hash");

-- CreateIndex
CREATE INDEX "SlackChange_tenantId_planId_idx" ON "SlackChange"("tenantId", "planId");

-- CreateIndex
CREATE INDEX "SlackMessage_tenantId_userId_postedAt_idx" ON "SlackMessage"("tenantId", "userId", "postedAt");

-- CreateIndex
CREATE INDEX "SlackMessage_tenantId_digestId_idx" ON "SlackMessage"("tenantId", "digestId");

-- CreateIndex
CREATE INDEX "SlackMessage_dueAt_idx" ON "SlackMessage"("dueAt");

-- CreateIndex
CREATE INDEX "SlackMessage_expiresAt_idx" ON "SlackMessage"("expiresAt");

-- CreateIndex
CREATE UNIQUE INDEX "SlackMessage_tenantId_planId_userId_key" ON "SlackMessage"("tenantId", "planId", "userId");

-- CreateIndex
CREATE INDEX "SlackRequest_expiresAt_idx" ON "SlackRequest"("expiresAt");

-- AddForeignKey
ALTER TABLE "SlackUser" ADD CONSTRAINT "SlackUser_tenantId_fkey" FOREIGN KEY ("tenantId") REFERENCES "SlackApp"("tenantId") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "SlackUser" ADD CONSTRAINT "SlackUser_tenantId_memberId_fkey" FOREIGN KEY ("tenantId", "memberId") REFERENCES "Member"("tenantId", "id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "SlackMessage" ADD CONSTRAINT "SlackMessage_tenantId_userId_fkey" FOREIGN KEY ("tenantId", "userId") REFERENCES "SlackUser"("tenantId", "id") ON DELETE CASCADE ON UPDATE CASCADE;
