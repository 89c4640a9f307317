import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect } from "vitest";
import { loadMember } from "@/lib/access/member";
import { erase as eraseAs } from "@/lib/retention/erase";
import { purgeKeptReads, purgePlanValues } from "@/lib/retention/purge-values";
import {
  carryOut,
  comment,
  follow,
  memberWith,
  proposeBatch,
  reviewOf,
  revise,
  undoOf,
  update,
} from "@/tests/server/review/helpers";
import { plant } from "@/tests/server/review/plant";
import { countersign } from "@/tests/support/command";
import { dumpOf } from "@/tests/support/dump";
import { WRITER } from "@/tests/support/notes";
import { testWith } from "@/tests/support/own-gateway";
import { OWNER } from "@/tests/support/tenant";

const test = testWith({ COUNTERSIGN_LIMIT_CLEARING_SECONDS: "1" });

const found = async (gateway, pattern: RegExp) => [...new Set((await dumpOf(gateway.services)).match(pattern))];
const erase = (tenant, erasure: object, query = "", member = tenant.owner) => member.post(`/erase${query}`, erasure);
const note = (id: number) => ({ record: { connection: "notes", resource: "note", id: String(id) } });
const erasedOf = async (tenant, plan) => (await reviewOf(tenant.owner, plan)).steps.map((step) => !!step.values_erased);

async function keepRead(tenant, agent, id: number) {
  const call = {
    resource: tenant.crn("notes"),
    operation: "note.detail",
    arguments: { id: String(id) },
    durable: true,
  };
  return (await agent.post(`/runs/${(await agent.post("/runs")).id}/invoke`, call)).handle;
}

async function purge({ services: { database } }) {
  for (const batches of [purgePlanValues(database, expect.unreachable), purgeKeptReads(database)])
    for await (const _ of batches);
}

test("after its retention a planted value is in no table and no backup, and the chain verifies", async ({
  gateway,
  tenant,
  notes,
}) => {
  const PLANTED = /planted [a-z]+/gi;
  await tenant.apply({ notifications: [{ events: ["plan.awaiting", "plan.ended"], email: "approvers" }] });
  const [open, ended] = await plant(tenant, notes, tenant.owner);
  const followUps = [await undoOf(tenant, ended), (await follow(tenant, ended, "repropose")).plan];
  const handle = await keepRead(tenant, notes.agent, 1);
  const planted = await found(gateway, PLANTED);
  expect(planted.length).toBeGreaterThanOrEqual(15);

  await tenant.apply({ retention: { plan_values_days: 0 } });
  await purge(gateway);
  expect(await found(gateway, PLANTED)).toEqual(expect.arrayContaining(planted));

  for (const { id } of [open, ...followUps]) await tenant.owner.post(`/plans/${id}/cancel`);
  await tenant.owner.post(`/plans/${ended.id}/steps/3/settle`, { outcome: "applied", comment: "planted finding" });
  await expect.poll(() => found(gateway, PLANTED)).toEqual([]);
  const { dataDir, databaseUrl } = gateway.services.config;
  const file = join(dataDir, "backup.gz");
  await countersign(["backup", file, "--data-dir", dataDir], { env: { DATABASE_URL: databaseUrl ?? "" } });
  const backup = gunzipSync(readFileSync(file)).toString();
  expect([backup.includes(ended.hash), backup.match(PLANTED)]).toEqual([true, null]);
  expect(await tenant.owner.get("/audit/verify")).toMatchObject({ broken: null });

  const plan = await reviewOf(tenant.owner, ended);
  expect(plan).toMatchObject({
    hash: ended.hash,
    status: "partial",
    decisions: [{ verdict: "approve", comment: null }],
  });
  const gone = { values_erased: true, input: null, result: null, request: null };
  expect(plan.steps).toMatchObject([
    { ...gone, id: "1", edited: true, changes: [{ field: "body" }] },
    { ...gone, mismatches: [{ field: "title", actual: null }] },
    { ...gone, status: "stale" },
    { ...gone, parent: { note: "4" }, settled_by: "owner@example.com" },
  ]);
  expect(plan.steps[0].proposed).toBeUndefined();
  const erased = { detail: expect.stringContaining("erased") };
  for (const command of ["undo", "repropose", "steps/1/check"])
    await expect(tenant.owner.post(`/plans/${ended.id}/${command}`)).rejects.toMatchObject({ status: 422, ...erased });
  await expect(notes.agent.get(`/handles/${handle}`)).rejects.toMatchObject({ status: 404, ...erased });
  expect((await tenant.owner.get("/agents/assistant/writes")).plans).toMatchObject([{ undoable: 0 }]);
  expect((await tenant.owner.get("/attention")).steps).toMatchObject([
    { values_erased: true },
    { values_erased: true },
  ]);
  expect(await tenant.owner.get(`/plans/${ended.id}/steps/0/attempts`)).toMatchObject({
    attempts: [{ outcome: "accepted", request: null, result: null }],
    values_erased: true,
  });
  expect(await tenant.owner.post("/rules/replay", { rules: [] })).toMatchObject({ plans: 0 });
  expect(await tenant.owner.get("/corrections")).toEqual({ corrections: [] });
  expect(await tenant.owner.get(`/plans/${followUps[0].id}/warnings`)).toEqual({ warnings: [] });
});

test("values stay for the days that are set, in that tenant alone, and a dedupe key outlives them", async ({
  gateway,
  tenant,
  notes,
  other,
}) => {
  const propose = (title: string) => notes.proposeUpdate(1, { title }, { dedupe_key: "once" });
  const old = await carryOut(tenant, notes, await propose("Old"));
  const recent = await carryOut(tenant, notes, await notes.proposeUpdate(2, { title: "Recent" }));
  const foreign = await carryOut(other.tenant, other.notes, await other.notes.proposeUpdate(1, { title: "Theirs" }));
  for (const [{ id }, days] of [
    [old, 30.1],
    [recent, 29.9],
    [foreign, 999],
  ])
    await gateway.services.database.unsafe.plan.update({
      where: { id },
      data: { endedAt: new Date(Date.now() - days * 86_400_000) },
    });

  const { version } = await tenant.owner.get("/retention");
  const save = (plan_values_days) =>
    tenant.apply({ retention: { plan_values_days }, versions: { retention: version } });
  await expect(save(-1)).rejects.toMatchObject({ status: 422 });
  expect((await save(30)).warnings).toMatchObject([{ message: expect.stringContaining("1 Plan at once") }]);
  await expect(save(1)).rejects.toMatchObject({ code: "conflict" });
  expect((await tenant.owner.get("/configuration")).retention).toEqual({ plan_values_days: 30 });
  await purge(gateway);
  expect([await erasedOf(tenant, old), await erasedOf(tenant, recent), await erasedOf(other.tenant, foreign)]).toEqual([
    [true],
    [false],
    [false],
  ]);

  expect(await propose("Old")).toMatchObject({
    id: old.id,
    deduplicated: true,
    next: expect.stringContaining("erased"),
  });
  await expect(propose("Other")).rejects.toMatchObject({ code: "dedupe_conflict" });
  expect(notes.app.writes()).toHaveLength(2);
});

test("erasing a record takes its values from every Plan that has ended, and leaves the others' to undo", async ({
  gateway,
  tenant,
  notes,
}) => {
  const PERSONAL = /personal [a-z]+/g;
  await notes.direct.send("PATCH", "/notes/1", { title: "personal name" });
  const items = [update(1, { body: "personal input" }), update(2, { title: "Other" })];
  const proposed = await proposeBatch(notes, items, { reason: "personal reason" });
  const batch = await carryOut(
    tenant,
    notes,
    await revise(tenant.owner, proposed, [{ index: 0, input: { body: "personal edit" } }]),
  );
  const below = await carryOut(tenant, notes, await proposeBatch(notes, [comment("1", "personal comment")]));
  const open = await notes.proposeUpdate(1, { title: "personal open" });
  await keepRead(tenant, notes.agent, 1);

  const amount = { plans: 2, steps: 2, reads: 1, kept: [{ plan_id: open.id, reason: "open" }], complete: true };
  expect(await erase(tenant, note(1), "?dry_run=true")).toEqual(amount);
  expect(await erase(tenant, note(1))).toEqual(amount);
  await tenant.decide("reject", open, tenant.owner, "personal vote");
  expect(await erase(tenant, note(1))).toMatchObject({ plans: 1, steps: 1, kept: [] });
  expect(await erase(tenant, note(1))).toMatchObject({ plans: 0, steps: 0, reads: 0 });
  expect(await found(gateway, PERSONAL)).toEqual([]);
  expect([await erasedOf(tenant, batch), await erasedOf(tenant, below)]).toEqual([[true, false], [true]]);

  expect(await follow(tenant, batch, "undo")).toMatchObject({
    plan: { steps: [{ id: "2", status: "pending" }] },
    not_undone: [{ index: 0, reason: expect.stringContaining("erased") }],
  });
  const { events } = await tenant.owner.get("/audit?type=erasure.requested");
  expect(events[0]).toMatchObject({ record_id: "1", connection: "notes", actor: { name: "owner@example.com" } });
  for (const [wrong, path] of [
    [{ resource: "notes" }, "resource"],
    [{ connection: "none" }, "connection"],
    [{ parent: { a: "1" } }, "parent"],
  ])
    await expect(erase(tenant, { record: { ...note(1).record, ...wrong } })).rejects.toMatchObject({
      issues: [{ path: `/record/${path}` }],
    });
});

test("a record is erased through every Connection that leads to it, and through no other", async ({
  tenant,
  notes,
  other,
}) => {
  const plan = await carryOut(tenant, notes, await notes.proposeUpdate(1, { title: "Personal" }));
  const below = await carryOut(tenant, notes, await proposeBatch(notes, [comment("1", "Personal")]));
  await keepRead(tenant, notes.agent, 1);
  const [used] = notes.configuration.connections;
  await tenant.apply({
    connections: [
      { ...used, name: "twin", base_url: `${used.base_url}/` },
      { ...used, name: "elsewhere", base_url: other.notes.app.url },
      { ...used, name: "subsidiary", context: { legalEntity: { public_id: "le_other" } } },
    ],
  });
  const through = (connection: string) => erase(tenant, { record: { ...note(1).record, connection } });
  for (const name of ["elsewhere", "subsidiary"]) expect(await through(name)).toMatchObject({ plans: 0, reads: 0 });
  expect(await through("twin")).toMatchObject({ plans: 2, steps: 2, reads: 1 });
  expect([await erasedOf(tenant, plan), await erasedOf(tenant, below)]).toEqual([[true], [true]]);
});

test("a reason or comment goes from every Step and follow-up that it was copied to", async ({
  gateway,
  tenant,
  notes,
}) => {
  const item = { resource: "notes.note", operation: "update", ids: ["1", "2"], input: { title: "New" } };
  const batch = await proposeBatch(notes, [{ ...item, reason: "copied reason" }]);
  const remarks = [0, 1].map((index) => ({ index, comment: "copied comment" }));
  await tenant.owner.post(`/plans/${batch.id}/decision`, { verdict: "reject", hash: batch.hash, notes: remarks });
  await erase(tenant, note(1));
  expect(await found(gateway, /copied (reason|comment)/g)).toEqual([]);
  expect(await erasedOf(tenant, batch)).toEqual([true, false]);

  const first = await proposeBatch(notes, [update(3, { title: "New" }, { reason: "copied again" })]);
  await tenant.decide("reject", first);
  const second = (await follow(tenant, first, "repropose")).plan;
  await tenant.decide("reject", second);
  const third = (await follow(tenant, second, "repropose")).plan;
  const amount = { plans: 2, steps: 1, kept: [{ plan_id: third.id }] };
  for (const query of ["?dry_run=true", ""])
    expect(await erase(tenant, { plan_id: first.id }, query)).toMatchObject(amount);
  await tenant.decide("reject", third);
  expect(await erase(tenant, { plan_id: first.id })).toMatchObject({ plans: 1, steps: 0, kept: [] });
  expect(await found(gateway, /copied again/g)).toEqual([]);
});

test("an erasure covers the follow-ups that are made while it runs", async ({ gateway, tenant, notes }) => {
  const plan = await notes.proposeUpdate(1, { title: "New" }, { reason: "late reason" });
  await tenant.decide("reject", plan);
  const { database } = gateway.services;
  const scope = database.scopeOf(await database.unsafe.tenant.findFirstOrThrow({ where: { slug: tenant.slug } }));
  const made = [];
  let transactions = 0;
  // The first records the request, and the second erases the Plan.
  async function transaction(work) {
    if (++transactions === 2) {
      made.push((await follow(tenant, plan, "repropose")).plan);
      await tenant.decide("reject", made[0]);
      made.push((await follow(tenant, made[0], "repropose")).plan);
    }
    return scope.db.transaction(work);
  }
  const db = Object.create(scope.db, { transaction: { value: transaction } });
  const member = await loadMember(db, { email: OWNER });
  const context = { ...gateway.services, ...scope, db, member, actor: { kind: "member", name: OWNER } } as const;

  const erased = await eraseAs(context, note(1), false);
  expect(erased).toMatchObject({ plans: 2, kept: [{ plan_id: made[1].id, reason: "open" }], complete: true });
  expect(await reviewOf(tenant.owner, made[0])).toMatchObject({ reason: null, steps: [{ values_erased: true }] });
});

test("a record that a Plan created is erased with the Steps that named it before it had an id", async ({
  tenant,
  notes,
}) => {
  const create = { resource: "notes.note", operation: "create", input: { title: "New" } };
  const later = { ...update(1, { body: "Left out" }), id: { $step: 0, path: "/id" } };
  const proposed = await proposeBatch(notes, [create, later, update(2, { title: "Other" })]);
  const plan = await carryOut(tenant, notes, await revise(tenant.owner, proposed, [{ index: 1, excluded: true }]));
  await erase(tenant, note(plan.steps[0].id));
  expect(await erasedOf(tenant, plan)).toEqual([true, true, false]);
});

test("a customer's values can be erased once the customer is gone, and the chain never held them", async ({
  gateway,
  tenant,
  notes,
}) => {
  await tenant.apply({
    customers: [{ key: "globex", name: "their name", attributes: { phone: "their phone" } }, { key: "initech" }],
    rules: [{ name: "watch", outcome: "review", when: 'has(input.body) && input.body == "their quote"' }],
  });
  const planFor = async (customer: string, id: number, title: string) => {
    const agent = await tenant.agent("assistant", { principal: WRITER, customer });
    const plan = await carryOut(tenant, { agent }, await proposeBatch({ agent }, [update(id, { title })]));
    await keepRead(tenant, agent, id);
    return plan;
  };
  const plans = [await planFor("globex", 1, "their title"), await planFor("initech", 2, "Kept")];

  const limited = await memberWith(tenant, "support", ["config.apply"], { customers: ["initech"] });
  await expect(erase(tenant, { customer: "globex" }, "", limited)).rejects.toMatchObject({ status: 422 });
  expect(await erase(tenant, note(1), "", limited)).toMatchObject({ plans: 0 });
  await expect(limited.post("/apply", { retention: { plan_values_days: 1 } })).rejects.toMatchObject({ status: 403 });

  await tenant.apply({ customers: [{ key: "globex", removed: true }], rules: [] });
  expect(await erase(tenant, { customer: "globex" })).toMatchObject({ plans: 1, steps: 1, reads: 1 });
  expect(await found(gateway, /their (name|phone|quote|title)/g)).toEqual([]);
  expect(await erasedOf(tenant, plans[1])).toEqual([false]);
  expect((await notes.direct.get("/notes/1")).data.title).toBe("their title");
});

test("a dry run does not tell which records a private Plan touches, and an erasure still covers it", async ({
  tenant,
  notes,
}) => {
  const hr = await memberWith(tenant, "hr", ["*"]);
  await tenant.apply({
    rules: [{ name: "personnel", outcome: "review", approvers: { roles: ["hr"] }, private: true }],
  });
  await tenant.decide("reject", await notes.proposeUpdate(1, { title: "Ended" }), hr);
  await notes.proposeUpdate(1, { title: "Open" });
  expect(await erase(tenant, note(1), "?dry_run=true")).toMatchObject({ plans: 0, kept: [] });
  expect(await erase(tenant, note(1))).toMatchObject({ plans: 1, kept: [{ plan_id: null, reason: "open" }] });
});
