import type { Client } from "@/tests/support/client";
import { APPROVER, type Notes } from "@/tests/support/notes";
import type { Tenant } from "@/tests/support/tenant";

export const update = (id: number, input: unknown, more = {}) => ({
  resource: "notes.note",
  operation: "update",
  id: String(id),
  input,
  ...more,
});

export const create = (input: unknown) => ({ resource: "notes.note", operation: "create", input });

export const comment = (note: unknown, body: string) => ({
  resource: "notes.comment",
  operation: "create",
  parent: { note },
  input: { body },
});

export async function proposeBatch({ agent }: Pick<Notes, "agent">, items: unknown[], more = {}) {
  return (await agent.call("data_mutate_batch", { items, ...more })).plan;
}

export async function reviewOf(member: Client, { id }: { id: string }) {
  return (await member.get(`/plans/${id}`)).plan;
}

export async function revise(member: Client, { id, hash }: { id: string; hash: string }, steps: unknown[]) {
  return (await member.post(`/plans/${id}/revise`, { hash, steps })).plan;
}

export async function carryOut(tenant: Tenant, notes: Pick<Notes, "agent">, plan: { id: string; hash: string }) {
  await tenant.approve(plan);
  return notes.agent.ended(plan);
}

/** A member who has signed in, with a role of just these permissions. */
export async function memberWith(tenant: Tenant, name: string, permissions: string[], more = {}) {
  const email = `${name}@example.com`;
  await tenant.apply({ roles: [{ name, permissions }], members: [{ email, roles: [name], ...more }] });
  return tenant.join(email);
}

export function demoteApprover(tenant: Tenant) {
  return tenant.apply({ members: [{ email: APPROVER, roles: ["developer"] }] });
}

export const statusesOf = (plan: { steps: { status: string }[] }) => plan.steps.map((step) => step.status);

export const follow = (tenant: Tenant, plan: { id: string }, command: "undo" | "repropose") =>
  tenant.owner.post(`/plans/${plan.id}/${command}`);

export const undoOf = async (tenant: Tenant, plan: { id: string }) => (await follow(tenant, plan, "undo")).plan;

export const warningsOf = async (tenant: Tenant, { id }: { id: string }) =>
  (await tenant.owner.get(`/plans/${id}/warnings`)).warnings;
