import { expect } from "vitest";
import { dumpOf } from "@/tests/support/dump";
import { test } from "@/tests/support/fixtures";
import { APPROVER, EDITOR, NOTES_TOKEN } from "@/tests/support/notes";
import { PASSWORD } from "@/tests/support/tenant";

test("the database holds no token, password or App secret as it was given", async ({ gateway, tenant, notes }) => {
  const approver = await tenant.join(APPROVER);
  const { invitation_token } = await tenant.owner.post("/invitations", { email: EDITOR });
  await notes.agent.ended(await tenant.approve(await notes.proposeUpdate(1, { title: "A title to look for" })));

  const dump = await dumpOf(gateway.services);

  expect(dump.includes("A title to look for")).toBe(true);
  const secrets = [gateway.operatorToken, approver.token, notes.agent.token, invitation_token, PASSWORD, NOTES_TOKEN];
  expect(secrets.filter((secret) => dump.includes(secret.slice(-16)))).toEqual([]);
});

test("each kind of token opens only its own routes", async ({ tenant, notes }) => {
  const plan = await notes.proposeUpdate(1, { title: "Approved by its author" });
  const vote = { verdict: "approve", hash: plan.hash };
  const refused = { status: 401, code: "unauthenticated" };

  await expect(notes.agent.post(`${tenant.owner.base}/plans/${plan.id}/decision`, vote)).rejects.toMatchObject(refused);
  await expect(tenant.owner.post("/api/v1/tools/data_catalog")).rejects.toMatchObject(refused);
});
