import { expect } from "vitest";
import { GATEWAY } from "@/lib/audit/event";
import { recordEvent } from "@/lib/audit/record-event";
import { Client } from "@/tests/support/client";
import { dumpOf } from "@/tests/support/dump";
import { noticesOf, PATIENCE, test } from "@/tests/support/mail-fixtures";
import { APPROVER, WRITER } from "@/tests/support/notes";
import { OWNER, PASSWORD } from "@/tests/support/tenant";

const TO_APPROVERS = [{ events: ["plan.awaiting"], email: "approvers" }];
const recipientsOf = (notices) => notices.map(({ recipient }) => recipient).sort();
const tokenIn = (mail) => /#(cs_\S+)/.exec(mail.text)?.[1];

/** Keeps the burst open while `work` runs, however slowly. */
async function asOneBurst({ services: { config } }, work: () => Promise<unknown>) {
  config.limits.mail_quiet_seconds = 1_000;
  await work().finally(() => Object.assign(config.limits, { mail_quiet_seconds: 1 }));
}

test("a burst makes one mail, for each who can still decide", async ({ gateway, tenant, notes, smtp }) => {
  await tenant.apply({
    roles: [{ name: "blind", permissions: ["approvals.decide"] }],
    members: [{ email: "blind@example.com", roles: ["blind"] }],
    rules: [
      { name: "owners", when: "input.title == 'For owners'", outcome: "review", approvers: { roles: ["owner"] } },
    ],
    notifications: TO_APPROVERS,
  });
  const plans = [];
  await asOneBurst(gateway, async () => {
    for (const title of ["One", "Two", "For owners", "Decided"]) plans.push(await notes.proposeUpdate(1, { title }));
    await tenant.decide("reject", plans[3]);
  });

  expect(recipientsOf(await noticesOf(tenant, 2))).toEqual([APPROVER, OWNER]);
  const linked = (email) => smtp.to(email, tenant.slug).map(({ text }) => text?.match(/http\S+/g));
  expect(linked(OWNER)).toEqual([plans.slice(0, 3).map((plan) => plan.review_url)]);
  expect(linked(APPROVER)).toEqual([plans.slice(0, 2).map((plan) => plan.review_url)]);
  expect(smtp.to(OWNER, tenant.slug)[0]?.subject).toBe(`[Tenant ${tenant.slug}] 3 Plans await review`);
});

test("a record's name is shown as one line of text, and only to a reader", async ({ gateway, tenant, notes, smtp }) => {
  await tenant.join(WRITER);
  const label = "<b>Pay</b>\r\n\r\nBcc: x@example.com\u202e";
  await notes.direct.send("PATCH", "/notes/1", { title: label }, { "x-acting-user": "writer" });
  await tenant.apply({ notifications: [...TO_APPROVERS, { events: ["plan.awaiting"], email: "principal" }] });
  await asOneBurst(gateway, async () => {
    await notes.proposeUpdate(1, { title: "New" });
    await tenant.apply({ members: [{ email: WRITER, roles: [] }] });
  });
  await noticesOf(tenant, 4);

  const [toOwner, toWriter, toUnproved] = [OWNER, WRITER, APPROVER].map(
    (email) => smtp.to(email, `/t/${tenant.slug}/`)[0],
  );
  expect(toOwner).toMatchObject({ html: false, recipients: [OWNER] });
  expect(toOwner?.text).toContain('\nnote.update: "<b>Pay</b> Bcc: x@example.com"\n');
  for (const mail of [toWriter, toUnproved]) expect(mail?.text).toContain("\nnote.update\n");
});

test("a private Plan is mailed to its approvers alone, and a spent budget once to the owner", async ({
  gateway,
  tenant,
  notes,
  smtp,
}) => {
  await tenant.join(APPROVER);
  const budget = { steps: 1, per_seconds: 3600 };
  const approvers = { roles: ["approver"] };
  await tenant.apply({
    rules: [{ name: "few", connections: ["*"], outcome: "approve", budget, private: true, approvers }],
    notifications: [{ events: ["plan.awaiting", "plan.approved"], email: "approvers" }],
  });
  await asOneBurst(gateway, async () => {
    for (const id of [2, 1, 1]) await notes.proposeUpdate(id, { body: crypto.randomUUID() });
  });
  // One is the approver's invitation.
  expect(recipientsOf(await noticesOf(tenant, 3))).toEqual([APPROVER, APPROVER, OWNER]);
  const [toOwner, toApprover] = [OWNER, APPROVER].map((email) => smtp.to(email, `/t/${tenant.slug}/`)[0]);
  expect(toOwner?.subject).toContain("The rule few has too little budget left");
  expect(toOwner?.text?.match(/http\S+/g)).toEqual([`${gateway.url}/t/${tenant.slug}/rules`]);
  expect(toApprover?.text).toContain("Checkout outage review");
});

test("a passing refusal is retried, and a lasting one is not", async ({ tenant, notes, smtp }) => {
  smtp.refusals.set(OWNER, [451]).set(APPROVER, [550]);
  await tenant.apply({ notifications: TO_APPROVERS });
  await notes.proposeUpdate(1, { title: "New" });
  const notices = await noticesOf(tenant, 2);
  expect(Object.fromEntries(notices.map((notice) => [notice.recipient, notice]))).toMatchObject({
    [OWNER]: { status: "sent", attempts: 2 },
    [APPROVER]: { status: "failed", attempts: 1, result: "The mail server answered 550." },
  });
  expect(smtp.to(OWNER, tenant.slug)).toHaveLength(1);
});

test("a Connection that needs authorization tells its owner, unasked", async ({ gateway, tenant, notes: _, smtp }) => {
  const { database } = gateway.services;
  const { id } = await database.unsafe.tenant.findFirst({ where: { slug: tenant.slug } });
  await database.forTenant(id).transaction(async (tx) => {
    recordEvent(tx, { type: "connection.needs_authorization", actor: GATEWAY, connection: "own", principal: WRITER });
    recordEvent(tx, { type: "connection.needs_authorization", actor: GATEWAY, connection: "shared" });
  });
  expect(recipientsOf(await noticesOf(tenant, 2))).toEqual([OWNER, WRITER]);
  expect(smtp.to(WRITER, tenant.slug)[0]?.subject).toContain("The Connection own must be authorized again");
  expect(smtp.to(OWNER, tenant.slug)[0]?.text).toContain(`/t/${tenant.slug}/connections/shared`);
});

test("whoever invites can see that the mail was refused", async ({ tenant, smtp }) => {
  const email = `refused-${tenant.slug}@example.com`;
  smtp.refusals.set(email, [550]);
  await tenant.apply({ members: [{ email }] });
  await tenant.owner.post("/invitations", { email });
  await expect
    .poll(() => tenant.owner.get(`/link-mail?email=${email}`), PATIENCE)
    .toEqual({ status: "failed", result: "The mail server answered 550." });
});

test("an invitation and a reset go by mail, and their links are never stored", async ({ gateway, tenant, smtp }) => {
  const email = `${tenant.slug}@example.com`;
  const anyone = new Client(gateway.url);
  await tenant.apply({ members: [{ email, roles: ["approver"] }] });
  expect(await tenant.owner.post("/invitations", { email })).toMatchObject({ mailed: true });
  const stored = await dumpOf(gateway.services);
  await noticesOf(tenant, 1);
  const invitation_token = tokenIn(smtp.to(email)[0]);
  expect(stored).not.toContain(invitation_token);
  await anyone.post("/invitations/accept", { invitation_token, password: PASSWORD });

  expect(await tenant.owner.post("/password-resets", { email })).toEqual({ url: null, mailed: true });
  const answers = [
    await anyone.post("/password-resets", { email }),
    await anyone.post("/password-resets", { email: `x${email}` }),
  ];
  expect(answers).toEqual([{}, {}]);
  await expect.poll(() => smtp.to(email, "Reset"), PATIENCE).toHaveLength(2);
  const [first, second] = smtp
    .to(email, "Reset")
    .map((mail) => ({ reset_token: tokenIn(mail), password: "a new password" }));
  await anyone.post("/password-resets/accept", second);
  await expect(anyone.post("/password-resets/accept", first)).rejects.toMatchObject({ status: 401 });

  for (const _ of [2, 3]) await anyone.post("/password-resets", { email });
  await expect(anyone.post("/password-resets", { email })).rejects.toMatchObject({ code: "rate_limited" });
});
