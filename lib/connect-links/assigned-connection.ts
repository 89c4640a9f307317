import { z } from "zod";
import { changeTenant } from "@/lib/access/change-tenant";
import { type MemberContext, servesCustomer } from "@/lib/access/member";
import { applyWithin } from "@/lib/apply/apply";
import { type EntryOf, NAMED_SECTIONS } from "@/lib/apply/schema";
import { crnOf } from "@/lib/bindings/crn";
import type { Scope } from "@/lib/platform/database/rows";
import type { Tx } from "@/lib/platform/database/tenant";
import { Problem } from "@/lib/platform/errors";
import { nameSchema } from "@/lib/platform/schemas";

/** The place of an Assignment. `owner` is empty for the tenant. */
export type Slot = { key: string; scope: Scope; owner: string };

export const assignedConnectionSchema = NAMED_SECTIONS.connections.entry
  .omit({ customer: true, disabled: true, secret_changes: true })
  .extend({
    name: nameSchema.optional().describe("Left out: made of the App and the owner, such as notes-globex."),
    assignment: NAMED_SECTIONS.assignments.entry
      .pick({ key: true, scope: true, owner: true })
      .describe("With the scope customer, the Connection is also tied to that customer."),
  });
export type AssignedConnection = z.output<typeof assignedConnectionSchema>;

export const madeConnectionSchema = z.object({ name: z.string(), crn: z.string() });

export function slotOf({ key, scope, owner }: AssignedConnection["assignment"]): Slot {
  return { key, scope, owner: (scope === "principal" ? owner?.toLowerCase() : owner) ?? "" };
}

async function freeName(tx: Tx, app: string, slot: Slot): Promise<string> {
  const whose = slot.owner.split("@")[0] || slot.key;
  const stem = `${app}-${whose}`.replace(/[^\w-]/g, "-").slice(0, 56);
  const connections = await tx.connection.findMany({ where: { name: { startsWith: stem } }, select: { name: true } });
  const links = await tx.connectLink.findMany({ where: { connection: { startsWith: stem }, NOT: slot } });
  const taken = new Set([...connections.map(({ name }) => name), ...links.map(({ connection }) => connection)]);
  let name = stem;
  for (let number = 2; taken.has(name); number++) name = `${stem}-${number}`;
  return name;
}

/** Makes a Connection and assigns it, and gives its name. `tx` must come from `changeTenant`. */
export async function connectWithin(
  tx: Tx,
  context: MemberContext,
  { assignment, ...connection }: AssignedConnection,
): Promise<string> {
  const { member, tenant } = context;
  const slot = slotOf(assignment);
  const customer = slot.scope === "customer" ? slot.owner : null;
  if (!servesCustomer(member, customer)) {
    throw new Problem("forbidden", `You may connect only ${member.customers.join(", ")}. Ask an owner.`);
  }
  const name = connection.name ?? (await freeName(tx, connection.app, slot));
  if (await tx.connection.count({ where: { name } })) {
    const message = "A Connection has or had this name, and names are never reused. Choose another, or leave it out.";
    throw new Problem("already_exists", message, { issues: [{ path: "/name", message }] });
  }
  // An unknown owner is the Assignment's fault to report, and is reported once.
  const isKnown = customer !== null && (await tx.customer.count({ where: { key: customer, removedAt: null } })) > 0;
  const entry: EntryOf<"connections"> = { ...connection, name, customer: isKnown ? customer : null, disabled: false };
  await applyWithin(tx, context, { connections: [{ path: "", removed: false, entry }] });
  const assigned = { ...slot, crn: crnOf(tenant.slug, name), revoked: false };
  await applyWithin(tx, context, { assignments: [{ path: "/assignment", removed: false, entry: assigned }] });
  return name;
}

export async function connectAndAssign(
  context: MemberContext,
  request: AssignedConnection,
): Promise<z.input<typeof madeConnectionSchema>> {
  const name = await changeTenant(context.db, (tx) => connectWithin(tx, context, request));
  return { name, crn: crnOf(context.tenant.slug, name) };
}
