import { timingSafeEqual } from "node:crypto";
import { v7 as uuidv7 } from "uuid";
import { z } from "zod";
import type { Actor } from "@/lib/audit/event";
import { recordEvent } from "@/lib/audit/record-event";
import { isUniqueViolation } from "@/lib/platform/database/failures";
import type { Tx } from "@/lib/platform/database/tenant";
import { Problem } from "@/lib/platform/errors";
import { sha256 } from "@/lib/platform/hash";
import type { Platform } from "@/lib/platform/platform";
import { emailSchema, text } from "@/lib/platform/schemas";
import { hashPassword, newPasswordSchema } from "./password";
import type { Person } from "./person";
import { issuePersonalToken, wantsTokenSchema } from "./personal-tokens";

const slugSchema = z
  .string()
  .regex(/^[a-z0-9][a-z0-9-]{0,62}$/, "Use up to 63 lower-case letters, digits and hyphens, such as acme.");
const tenantName = text(200).trim().min(1, "Must not be empty.");

export const newTenantSchema = z.strictObject({ slug: slugSchema, name: tenantName });
export const setupSchema = z.strictObject({
  setup_token: z.string(),
  email: emailSchema,
  password: newPasswordSchema,
  tenant: slugSchema,
  tenant_name: tenantName.optional(),
  issue_token: wantsTokenSchema,
});

type NewTenant = z.output<typeof newTenantSchema>;

async function foundTenant(tx: Tx, actor: Actor, accountId: string, tenant: NewTenant): Promise<void> {
  await tx.unsafeShared.tenant.create({ data: { ...tenant, id: tx.tenantId } });
  await tx.auditHead.create({ data: {} });
  await tx.member.create({ data: { email: actor.name, accountId, roles: ["owner"], customers: [], attributes: {} } });
  recordEvent(tx, { type: "tenant.created", actor, data: tenant });
}

export async function createTenant(platform: Platform, owner: Person, actor: Actor, tenant: NewTenant): Promise<void> {
  try {
    await platform.database.forTenant(uuidv7()).transaction((tx) => foundTenant(tx, actor, owner.accountId, tenant));
  } catch (error) {
    if (!isUniqueViolation(error)) throw error;
    throw new Problem("already_exists", `The slug "${tenant.slug}" is taken. Choose another.`);
  }
}

export async function isSetUp({ database }: Platform): Promise<boolean> {
  return (await database.unsafe.account.count({ where: { operator: true } })) > 0;
}

/** Makes the operator and their first tenant, once, and gives a personal token if one is wanted. */
export async function setUp(
  platform: Platform,
  input: z.output<typeof setupSchema>,
  requestId: string,
): Promise<string> {
  const done = new Problem("forbidden", "This server is already set up. Sign in, or ask an owner for an invitation.");
  if (await isSetUp(platform)) throw done;
  if (!timingSafeEqual(Buffer.from(sha256(input.setup_token)), Buffer.from(sha256(platform.config.setupToken)))) {
    const cure = "Open the link that the server printed when it last started, or give COUNTERSIGN_SETUP_TOKEN's value.";
    throw new Problem("unauthenticated", `The set-up token is wrong. ${cure}`);
  }
  const actor: Actor = { kind: "member", name: input.email, requestId };
  const data = { email: input.email, passwordHash: await hashPassword(input.password), operator: true };
  try {
    return await platform.database.forTenant(uuidv7()).transaction(async (tx) => {
      const { id: accountId } = await tx.unsafeShared.account.create({ data });
      await foundTenant(tx, actor, accountId, { slug: input.tenant, name: input.tenant_name ?? input.tenant });
      if (!input.issue_token) return "";
      return (await issuePersonalToken(tx, actor, { accountId, onlyTenantId: null, name: "Set-up" })).token;
    });
  } catch (error) {
    throw isUniqueViolation(error) ? done : error;
  }
}
