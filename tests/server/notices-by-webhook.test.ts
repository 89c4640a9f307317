import { Webhook } from "standardwebhooks";
import { expect } from "vitest";
import { recordEvent } from "@/lib/audit/record-event";
import { dumpOf } from "@/tests/support/dump";
import { noticesOf, test } from "@/tests/support/mail-fixtures";
import { WRITER } from "@/tests/support/notes";
import { Tenant } from "@/tests/support/tenant";

const SECRET = `whsec_${Buffer.from("the secret that signs the calls!").toString("base64")}`;
const ALL = ["plan.awaiting", "plan.approved", "plan.ended", "step.unknown"];
const verified = ({ body, headers }) => new Webhook(SECRET).verify(body, headers);

test("each event is signed, links to the review page and holds no value", async ({ tenant, notes, hook }) => {
  await tenant.apply({ notifications: [{ events: ALL, webhook: { url: `${hook.url}/hook`, secret: SECRET } }] });
  const plan = await notes.proposeUpdate(1, { title: "A private title" }, { reason: "A private reason" });
  await noticesOf(tenant, 1);
  await tenant.approve(plan);
  await noticesOf(tenant, 3);

  const about = { id: plan.id, review_url: plan.review_url, agent: "assistant", principal: WRITER };
  expect(hook.calls.map(verified)).toMatchObject([
    { type: "plan.awaiting", data: { tenant: tenant.slug, plan: { ...about, approval: "awaiting" } } },
    { type: "plan.approved" },
    { type: "plan.ended", data: { plan: { status: "completed", counts: { succeeded: 1 } } } },
  ]);
  for (const { body } of hook.calls) expect(body).not.toMatch(new RegExp(`private|${plan.steps[0].target_label}`));
});

test("a Plan that a rule approves never awaits, and an unknown Step is told", async ({ tenant, notes, hook }) => {
  await tenant.apply({
    rules: [{ name: "pass", connections: [tenant.crn("notes")], outcome: "approve" }],
    notifications: [{ events: ["plan.awaiting", "step.unknown"], webhook: { url: hook.url, secret: SECRET } }],
  });
  notes.app.intercept({ method: "PATCH" }, ({ reset }) => reset());
  const plan = await notes.proposeUpdate(1, { title: "New" });
  await noticesOf(tenant, 1);
  expect(hook.calls.map(verified)).toMatchObject([{ type: "step.unknown", data: { step: 0, plan: { id: plan.id } } }]);
});

test("a notice commits with its event or not at all", async ({ gateway, tenant, hook }) => {
  await tenant.apply({ notifications: [{ events: ["plan.ended"], webhook: { url: hook.url } }] });
  const { database } = gateway.services;
  const db = database.forTenant((await database.unsafe.tenant.findFirst({ where: { slug: tenant.slug } })).id);
  const failing = db.transaction(async (tx) => {
    recordEvent(tx, { type: "plan.ended", actor: { kind: "gateway", name: "test" } });
    tx.beforeCommit(async () => Promise.reject(new Error(`Queued ${await tx.notice.count()}`)));
  });
  await expect(failing).rejects.toThrow("Queued 1");
  expect(await db.notice.count()).toBe(0);
});

test("a failure is retried under one id, and listed with its result", async ({ gateway, tenant, hook }) => {
  await tenant.apply({ notifications: [{ events: ALL, webhook: { url: hook.url, secret: SECRET } }] });
  hook.statuses.push(503, 410);
  await tenant.owner.post("/notifications/0/test");
  const [notice] = await noticesOf(tenant, 1);
  expect(notice).toMatchObject({ status: "failed", attempts: 2, result: "It answered 410.", can_retry: true });

  const other = await Tenant.create(gateway.url, gateway.operatorToken);
  await expect(other.owner.post(`/notices/${notice.id}/retry`)).rejects.toMatchObject({ code: "not_found" });
  await tenant.owner.post(`/notices/${notice.id}/retry`);
  expect(await noticesOf(tenant, 1)).toMatchObject([{ status: "sent", result: "It answered 200." }]);
  expect(hook.calls.map(({ headers }) => headers["webhook-id"])).toEqual([notice.id, notice.id, notice.id]);
});

test("a notice that is sent again does not announce a Plan that has been decided", async ({ tenant, notes, hook }) => {
  await tenant.apply({ notifications: [{ events: ["plan.awaiting"], webhook: { url: hook.url } }] });
  hook.statuses.push(410);
  const plan = await notes.proposeUpdate(1, { title: "New" });
  const [notice] = await noticesOf(tenant, 1);
  await tenant.decide("reject", plan);
  await tenant.owner.post(`/notices/${notice.id}/retry`);
  expect(await noticesOf(tenant, 1)).toMatchObject([
    { status: "skipped", result: "The Plan no longer awaited review." },
  ]);
  expect(hook.calls).toHaveLength(1);
});

test("the egress rules hold: a webhook cannot call the server itself", async ({ gateway, tenant }) => {
  await tenant.apply({ notifications: [{ events: ALL, webhook: { url: `${gateway.url}/api/health` } }] });
  await tenant.owner.post("/notifications/0/test");
  expect(await noticesOf(tenant, 1)).toMatchObject([{ status: "failed", result: expect.stringContaining("blocked") }]);
});

test("secrets are encrypted, left out of the export, and kept by it", async ({ gateway, tenant, hook }) => {
  const slack = { url: `${hook.url}/services/the-secret-path`, format: "slack" };
  const webhooks = [{ url: `${hook.url}/in?key=the-secret-key`, secret: SECRET }, slack];
  const document = { notifications: webhooks.map((webhook) => ({ events: ALL, webhook })) };
  const { changes } = await tenant.apply(document);
  const { notifications } = await tenant.owner.get("/notifications");
  expect(JSON.stringify(await tenant.owner.get("/configuration"))).toContain(notifications[1].webhook.url);
  const seen = JSON.stringify([changes, notifications]) + (await dumpOf(gateway.services));
  for (const secret of ["the-secret-path", "the-secret-key", SECRET.slice(6)]) expect(seen).not.toContain(secret);

  expect(await tenant.apply(document)).toEqual({ changes: [], warnings: [] });
  expect(await tenant.apply({ notifications })).toEqual({ changes: [], warnings: [] });
  await tenant.apply({ notifications: notifications.slice(0, 1) });
  await tenant.owner.post("/notifications/0/test");
  await noticesOf(tenant, 1);
  expect(hook.calls[0]?.path).toBe("/in?key=the-secret-key");
  expect(hook.calls.map(verified)).toMatchObject([{ type: "test" }]);
  expect(await tenant.apply({ notifications })).toMatchObject({
    changes: [],
    warnings: [{ path: "/notifications/1/webhook/url" }],
  });
});

test("markup stays text in Slack", async ({ gateway, tenant, notes, hook }) => {
  const name = "<!channel> <https://example.com|here> & co";
  await gateway.services.database.unsafe.tenant.update({ where: { slug: tenant.slug }, data: { name } });
  await tenant.apply({ notifications: [{ events: ALL, webhook: { url: hook.url, format: "slack" } }] });
  const plan = await notes.proposeUpdate(1, { title: "New" });
  await noticesOf(tenant, 1);
  expect(JSON.parse(hook.calls[0]?.body ?? "").text).toBe(
    `[&lt;!channel&gt; &lt;https://example.com|here&gt; &amp; co] A Plan by assistant for ${WRITER} awaits review.\n` +
      `note.update\n<${plan.review_url}|Open in Countersign>`,
  );
});

test.for([
  [{ events: ["plan.awaitng"], email: "approvers" }, "/events/0"],
  [{ events: ["plan.ended"] }, ""],
  [{ events: ["plan.ended"], webhook: { url: "ftp://127.0.0.1/x" } }, "/webhook/url"],
  [{ events: ["plan.ended"], webhook: { url: "http://127.0.0.1/x", secret: "short" } }, "/webhook/secret"],
])("the entry %j is refused at its fault", async ([entry, path], { tenant }) => {
  await expect(tenant.apply({ notifications: [entry] })).rejects.toMatchObject({
    issues: [{ path: `/notifications/0${path}` }],
  });
});
