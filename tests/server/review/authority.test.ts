import { expect } from "vitest";
import { test } from "@/tests/support/fixtures";
import { WRITER } from "@/tests/support/notes";
import {
  carryOut,
  comment,
  follow,
  memberWith,
  proposeBatch,
  reviewOf,
  revise,
  statusesOf,
  undoOf,
  update,
  warningsOf,
} from "./helpers";

const writer = (attributes) => ({ members: [{ email: WRITER, roles: ["note-taker"], attributes }] });

test("a Step is sent as the person for whom it was approved, or not at all", async ({ tenant, notes }) => {
  const kept = await notes.proposeUpdate(1, { title: "A" });
  const plan = await notes.proposeUpdate(2, { title: "B" });
  await tenant.apply(writer({ login: "writer", desk: "4" }));
  expect((await carryOut(tenant, notes, kept)).status).toBe("completed");

  await tenant.apply(writer({ login: "editor" }));
  const changed = expect.stringContaining("x-acting-user");
  expect(await warningsOf(tenant, plan)).toMatchObject([{ unchecked: changed }]);
  const edited = revise(tenant.owner, plan, [{ index: 0, input: { title: "C" } }]);
  await expect(edited).rejects.toMatchObject({ detail: changed });
  expect((await carryOut(tenant, notes, plan)).steps).toMatchObject([{ status: "failed", error: { detail: changed } }]);
  expect(notes.app.writes().map(({ headers }) => headers["x-acting-user"])).toEqual(["writer"]);
});

const LONG_AGO = new Date(0);

test("a Plan is reviewed, edited and followed up after its Run has ended", async ({ gateway, tenant, notes }) => {
  const plan = await notes.proposeUpdate(1, { title: "A" });
  const runs = { where: { plans: { some: { id: plan.id } } }, data: { expiresAt: LONG_AGO } };
  await gateway.services.database.unsafe.run.updateMany(runs);
  // Any change of configuration ends what is cached of the Run.
  await tenant.apply({ customers: [{ key: "globex" }] });
  await notes.direct.send("PATCH", "/notes/1", { title: "A person's" });
  expect(await warningsOf(tenant, plan)).toMatchObject([{ unchecked: null, drift: [{ after: "A person's" }] }]);

  const edited = await revise(tenant.owner, plan, [{ index: 0, input: { title: "B" } }]);
  const again = (await follow(tenant, await tenant.decide("reject", edited), "repropose")).plan;
  await carryOut(tenant, notes, await undoOf(tenant, await carryOut(tenant, notes, again)));
  expect(notes.app.writes().map(({ body }) => body)).toMatchObject([{ title: "B" }, { title: "A person's" }]);
});

const STOPS = {
  "its token has expired": ({ gateway, notes }) =>
    gateway.services.database.unsafe.agentToken.update({
      where: { id: notes.agent.tokenId },
      data: { expiresAt: LONG_AGO },
    }),
  "its token is revoked": ({ tenant, notes }) => tenant.owner.delete(`/tokens/${notes.agent.tokenId}`),
  "its agent is disabled": ({ tenant, notes }) =>
    tenant.apply({ agents: [{ ...notes.configuration.agents[0], disabled: true }] }),
};

test.for(Object.keys(STOPS))("once %s, a Plan can be undone, and no more", async (how, { gateway, tenant, notes }) => {
  const written = [];
  for (const id of [1, 2]) written.push(await carryOut(tenant, notes, await notes.proposeUpdate(id, { title: "Bad" })));
  const rejected = await tenant.decide("reject", await notes.proposeUpdate(3, { title: "Bad" }));
  const early = await undoOf(tenant, written[0]);
  await STOPS[how]({ gateway, tenant, notes });

  const refused = { code: "unavailable" };
  await expect(follow(tenant, rejected, "repropose")).rejects.toMatchObject(refused);
  for (const undo of [early, await undoOf(tenant, written[1])]) {
    await expect(revise(tenant.owner, undo, [{ index: 0, input: { title: "Mine" } }])).rejects.toMatchObject(refused);
    expect(await warningsOf(tenant, undo)).toEqual([]);
    await tenant.approve(undo);
    await expect.poll(async () => statusesOf(await reviewOf(tenant.owner, undo))).toEqual(["succeeded"]);
  }
  expect(
    notes.app
      .writes()
      .slice(2)
      .map(({ body }) => body.title),
  ).toEqual(written.map(({ steps }) => steps[0].changes[0].before));
});

test("an Undo stops with the rights of its principal and the Policies of its agent", async ({ tenant, notes }) => {
  const undo = await undoOf(tenant, await carryOut(tenant, notes, await notes.proposeUpdate(1, { title: "A" })));
  await tenant.apply({ policies: [{ name: "notes-access", statements: [] }] });
  expect((await carryOut(tenant, notes, undo)).steps).toMatchObject([
    { status: "failed", error: { code: "forbidden" } },
  ]);
  expect(notes.app.writes()).toHaveLength(1);
});

test("an Undo is not aimed at another context than its Plan's", async ({ tenant, notes }) => {
  const context = { legalEntity: { public_id: "{principal.attributes.entity}" } };
  const connections = [{ ...notes.configuration.connections[0], context }];
  await tenant.apply({ connections, ...writer({ login: "writer", entity: "le_main" }) });
  const plan = await carryOut(tenant, notes, await notes.proposeUpdate(1, { title: "A" }));
  await tenant.apply(writer({ login: "writer", entity: "le_other" }));
  await expect(undoOf(tenant, plan)).rejects.toMatchObject({ detail: expect.stringContaining("trusted context") });
});

test("no agent can cancel an Undo, or pass a Plan of its own off as one", async ({ tenant, notes }) => {
  const plan = await carryOut(tenant, notes, await notes.proposeUpdate(1, { title: "A" }));
  const back = { title: plan.steps[0].changes[0].before };
  const own = await notes.proposeUpdate(1, back);
  const undo = await undoOf(tenant, plan);
  expect(undo.origin).toBe("undo");
  const cancel = ({ id }) => notes.agent.call("plan_cancel", { plan_id: id });
  await cancel(own);
  await expect(cancel(undo)).rejects.toMatchObject({ code: "forbidden" });

  const { plan: again } = await follow(tenant, await tenant.decide("reject", undo), "repropose");
  await expect(cancel(again)).rejects.toMatchObject({ code: "forbidden" });
});

test.for([
  ["a customer", "customers", { key: "globex" }],
  ["a member", "members", { email: WRITER }],
  ["an agent", "agents", { name: "assistant" }],
])("%s that is removed and added again inherits nothing", async ([, section, name], { tenant, notes }) => {
  const configuration = { ...notes.configuration, customers: [{ key: "globex" }] };
  const call = { ...update(1, { title: "A" }), dedupe_key: "once" };
  async function proposeAnew() {
    await tenant.apply(configuration);
    const agent = await tenant.agent("assistant", { principal: WRITER, customer: "globex" });
    return { agent, plan: (await agent.call("data_mutate", call)).plan };
  }
  const { plan: old } = await proposeAnew();
  await tenant.apply({ [section]: [{ ...name, removed: true }] });
  const { agent, plan } = await proposeAnew();

  expect(plan.id).not.toBe(old.id);
  await expect(agent.call("plan_status", { plan_id: old.id })).rejects.toMatchObject({ code: "not_found" });
  const listedFor = async (member, query = "") => (await member.get(`/plans?${query}`)).plans.map(({ id }) => id);
  expect(await listedFor(await tenant.join(WRITER))).toEqual(section === "members" ? [plan.id] : [plan.id, old.id]);
  const byNames = `agent=assistant&principal=${WRITER}&customer=globex`;
  expect(await listedFor(tenant.owner, byNames)).toEqual([plan.id, old.id]);
  await tenant.approve(old);
  await expect.poll(async () => statusesOf(await reviewOf(tenant.owner, old))).toEqual(["failed"]);
  expect(notes.app.writes()).toEqual([]);
});

test("a limit to a customer's key reaches only the customer for whom it was given", async ({ tenant, notes: _ }) => {
  async function addGlobex(reader: string) {
    await tenant.apply({ customers: [{ key: "globex" }] });
    const agent = await tenant.agent("assistant", { principal: WRITER, customer: "globex" });
    const { plan } = await agent.call("data_mutate", update(1, { title: "A" }));
    return [plan.id, await memberWith(tenant, reader, ["*.read"], { customers: ["globex"] })];
  }
  const [, earlier] = await addGlobex("earlier");
  await tenant.apply({ customers: [{ key: "globex", removed: true }] });
  const [id, later] = await addGlobex("later");

  const seenBy = async (member) => [
    (await member.get("/plans")).plans.map((plan) => plan.id),
    (await member.get("/audit?type=plan.proposed")).events.map((event) => event.plan_id),
    (await member.get("/runs")).runs.length,
  ];
  expect(await seenBy(earlier)).toEqual([[], [], 0]);
  expect(await seenBy(later)).toEqual([[id], [id], 1]);
  const { members } = await tenant.owner.get("/configuration");
  expect(await tenant.apply({ members })).toEqual({ changes: [], warnings: [] });
});

test("a member who is added again has neither their vote nor their standing approval", async ({ tenant, notes }) => {
  const deputy = await memberWith(tenant, "deputy", ["*"]);
  const rules = [
    { name: "two", operations: ["note.update"], outcome: "review", approvals: 2 },
    { name: "rest", connections: ["*"], outcome: "approve" },
  ];
  await deputy.post("/apply", { rules });
  const plan = await tenant.approve(await notes.proposeUpdate(1, { title: "A" }), deputy);
  await tenant.apply({ members: [{ email: "deputy@example.com", removed: true }] });
  await tenant.apply({ members: [{ email: "deputy@example.com", roles: ["deputy"] }] });
  expect((await tenant.approve(plan)).approval).toBe("awaiting");
  expect((await proposeBatch(notes, [comment("1", "Seen.")])).approval).toBe("awaiting");
});
