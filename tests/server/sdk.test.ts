import { connect, defineTool, manifestEntries, opTool, opTools } from "countersign/sdk";
import { expect } from "vitest";
import { z } from "zod";
import { test as base } from "@/tests/support/fixtures";
import { EDITOR } from "@/tests/support/notes";
import { startRecorder } from "@/tests/support/recorder";
import { OWNER } from "@/tests/support/tenant";

const test = base.extend({
  ctx: async ({ tenant, notes }, use) => use(await connect({ url: tenant.url, token: notes.agent.token })),
});

/** The Plan that an invoke is waiting for. */
async function waitingPlan(tenant) {
  const waiting = async () => (await tenant.owner.get("/plans")).plans.find(({ approval }) => approval === "awaiting");
  await expect.poll(waiting).toBeDefined();
  return waiting();
}

const failureOf = (promise) =>
  promise.then(
    () => expect.unreachable(),
    (error) => error,
  );
const rename = (ctx, id, options?) => ctx.invoke(ctx.resources.notes, "note.update", { id, title: "Renamed" }, options);

function toolThat(run, limits = {}) {
  const needs = [{ binding: "notes", kind: "service", ops: ["note.list", "comment.*"] }];
  return { name: "own", version: "1", description: "", schema: {}, maxEffect: "read-only", needs, ...limits, run };
}

test("reads give the bare result, with flat arguments, from resources that cannot be changed", async ({
  tenant,
  ctx,
}) => {
  const crn = ctx.resources.notes;

  expect(ctx.resources).toEqual({ notes: tenant.crn("notes") });
  expect(() => Object.assign(ctx.resources, { notes: "another" })).toThrow(TypeError);
  expect(await ctx.invoke(crn, "note.detail", { id: 1, fields: ["id", "status"] })).toEqual({ id: 1, status: "draft" });
  const page = await ctx.invoke(crn, "note.list", { limit: 2, fields: ["id"], sort: "title" });
  const next = await ctx.invoke(crn, "note.list", {
    limit: 2,
    fields: ["id"],
    sort: "title",
    cursor: page.next_cursor,
  });
  expect(new Set([...page.records, ...next.records].map(({ id }) => id)).size).toBe(4);
  expect(await ctx.invoke(crn, "note.readiness", { id: "1" })).toHaveProperty("ready");
  expect(await failureOf(ctx.invoke(crn, "note.detail", { id: "9999" }))).toMatchObject({
    code: "not_found",
    status: 404,
  });
  expect(await failureOf(ctx.invoke(ctx.resources.misspelt, "note.list"))).toMatchObject({ code: "not_found" });
});

test("a write waits for approval and gives its result, and its dedupe key gives that again", async ({
  tenant,
  notes,
  ctx,
}) => {
  const options = { dedupeKey: "one", reason: "The customer asked.", timeoutMs: 30_000 };
  const create = (body) => ctx.invoke(ctx.resources.notes, "comment.create", { note: "1", body }, options);
  const created = create("Hello");

  expect(await tenant.approve(await waitingPlan(tenant))).toMatchObject({ reason: "The customer asked." });

  expect(await created).toMatchObject({ note_id: 1, body: "Hello" });
  expect(await create("Hello")).toEqual(await created);
  expect(await failureOf(create("Other"))).toMatchObject({ code: "dedupe_conflict" });
  expect(notes.app.writes()).toHaveLength(1);
});

test("a parent's parameters go into the path, and the other arguments into the body", async ({ tenant, notes }) => {
  const issue = {
    key: "issue",
    model: { name: "Issue" },
    permissions: { read: "github.read", create: "github.write" },
    descriptor: { mutation: { create_input_schema: { type: "object", properties: { title: { type: "string" } } } } },
    operations: { create: { method: "POST", path: "/repos/{owner}/{repository}/issues" } },
  };
  await tenant.apply({
    apps: [{ contract: 1, key: "github", name: "GitHub", resources: [issue] }],
    connections: [{ name: "github", app: "github", base_url: notes.app.url }],
    policies: [{ name: "all", statements: [{ effect: "allow", connections: ["*"], operations: ["*"] }] }],
    agents: [{ name: "coder", policies: ["all"], bindings: { github: { crn: tenant.crn("github") } } }],
    rules: [{ name: "issues", connections: [tenant.crn("github")], outcome: "approve" }],
  });
  notes.app.intercept({}, ({ request, respond }) => respond({ status: 201, body: { id: 7, ...request.body } }));
  const ctx = await connect({ url: tenant.url, token: (await tenant.agent("coder", { principal: OWNER })).token });
  const [owner, repository, title, dedupeKey] = ["acme", "site", "A typo", "typo"];

  const created = await ctx.invoke(
    ctx.resources.github,
    "issue.create",
    { owner, repository, title },
    { dedupeKey, timeoutMs: 30_000 },
  );

  expect(created).toEqual({ id: 7, title });
  expect(notes.app.writes().map(({ path, body }) => [path, body])).toEqual([["/repos/acme/site/issues", { title }]]);
});

test("each way in which a write does not succeed has its code", async ({ tenant, notes, ctx }) => {
  const rejected = failureOf(rename(ctx, "1"));
  await tenant.decide("reject", await waitingPlan(tenant), tenant.owner, "Not this one.");
  expect(await rejected).toMatchObject({ code: "rejected", message: expect.stringContaining("Not this one.") });

  const stale = failureOf(rename(ctx, "2"));
  const plan = await waitingPlan(tenant);
  await notes.direct.send("PATCH", "/notes/2", { title: "Changed meanwhile" });
  await tenant.approve(plan);
  expect(await stale).toMatchObject({ code: "stale" });

  notes.app.intercept({ method: "PATCH" }, ({ respond }) => respond({ status: 422, body: { message: "No." } }));
  const refused = failureOf(rename(ctx, "3"));
  await tenant.approve(await waitingPlan(tenant));
  expect(await refused).toMatchObject({ code: "app_rejected" });

  notes.app.intercept({ method: "POST" }, ({ reset }) => reset());
  const unknown = failureOf(ctx.invoke(ctx.resources.notes, "note.submit", { id: "4" }));
  await tenant.approve(await waitingPlan(tenant));
  expect(await unknown).toMatchObject({ code: "unknown" });
});

test("a timeout carries a handle, which another process takes up while the Plan lives on", async ({
  tenant,
  notes,
  ctx,
}) => {
  const { code, handle } = await failureOf(rename(ctx, "1", { timeoutMs: 50 }));
  expect([code, await handle.status()]).toEqual(["timeout", "pending"]);

  const later = await connect({ url: `${tenant.url}/`, token: notes.agent.token, run: ctx.run });
  await tenant.approve(await waitingPlan(tenant));

  expect(later.run).toBe(ctx.run);
  expect(await later.handle(handle.id).result()).toMatchObject({ id: 1, title: "Renamed" });
  expect(await handle.status()).toBe("completed");
});

test("a handle cancels a write, keeps a read, and belongs to its caller", async ({ tenant, notes, ctx }) => {
  const write = await ctx.invokeAsync(ctx.resources.notes, "note.delete", { id: "1" });
  const read = await ctx.invokeAsync(ctx.resources.notes, "note.detail", { id: "2" });
  const { title } = (await notes.direct.get("/notes/2")).data;
  await notes.direct.send("PATCH", "/notes/2", { title: "Changed afterwards" });

  await write.cancel();

  expect(await failureOf(write.result())).toMatchObject({ code: "rejected", plan: { approval: "cancelled" } });
  expect([await read.status(), await ctx.handle(read.id).result()]).toMatchObject(["completed", { title }]);
  const other = await connect({
    url: tenant.url,
    token: (await tenant.agent("assistant", { principal: EDITOR })).token,
  });
  for (const { id } of [write, read])
    expect(await failureOf(other.handle(id).result())).toMatchObject({ code: "not_found" });
  await tenant.apply({ roles: [{ name: "note-taker", permissions: ["agent.data.read"] }] });
  expect(await failureOf(read.result())).toMatchObject({ code: "not_found" });
});

test("waiting outlasts a gateway that is away, and stops for a signal", async ({ tenant, notes }) => {
  const front = await startRecorder(tenant.url);
  const ctx = await connect({ url: front.url, token: notes.agent.token });
  front.intercept({ path: /plan_status/, times: 1 }, ({ respond }) => respond({ status: 502, body: "Bad gateway" }));
  const renamed = rename(ctx, "1");
  await tenant.approve(await waitingPlan(tenant));
  expect(await renamed).toMatchObject({ title: "Renamed" });

  const stop = new AbortController();
  front.intercept({ path: /plan_status/ }, ({ reset }) => [stop.abort(new Error("Enough")), reset()]);
  expect(await failureOf(rename(ctx, "2", { signal: stop.signal }))).toMatchObject({ message: "Enough" });
  await front.close();
  expect(await failureOf(rename(ctx, "3"))).toMatchObject({ code: "service_unavailable" });
});

test.for([
  ["zod", z.strictObject({ limit: z.int() })],
  ["JSON Schema", { type: "object", required: ["limit"], properties: { limit: { type: "integer" } } }],
])("a Tool's arguments are checked against its %s before it runs", async ([, schema], { notes, ctx }) => {
  const tool = toolThat((args, inner) => inner.invoke(inner.resources.notes, "note.list", args), { schema });

  for (const args of [{ limit: "two" }, {}]) {
    expect(await failureOf(ctx.runTool(tool, args))).toMatchObject({
      code: "invalid_input",
      issues: [{ path: "/limit" }],
    });
  }

  expect(notes.app.requests).toEqual([]);
  expect((await ctx.runTool(tool, { limit: 2 })).records).toHaveLength(2);
});

test("the SDK holds a Tool that the manifest does not list to its ceiling, then its needs, also through another", async ({
  tenant,
  ctx,
}) => {
  const invoking = (operation, args, limits?) =>
    toolThat((_, inner) => inner.invoke(inner.resources.notes, operation, args), limits);
  const codeOf = async (tool) => (await failureOf(ctx.runTool(tool, {}))).code;

  expect(await codeOf(invoking("note.delete", { id: "1" }))).toBe("effect_ceiling_exceeded");
  expect(await codeOf(invoking("comment.create", { note: "1", body: "a" }, { maxEffect: "idempotent" }))).toBe(
    "effect_ceiling_exceeded",
  );
  expect(await codeOf(invoking("note.detail", { id: "1" }))).toBe("forbidden");
  expect(await codeOf(toolThat((_, inner) => inner.runTool(opTool("notes", "note.delete"), { id: "1" })))).toBe(
    "effect_ceiling_exceeded",
  );
  expect(await ctx.runTool(invoking("comment.list", { note: "1" }), {})).toHaveProperty("records");
  expect((await tenant.owner.get("/plans")).plans).toEqual([]);
});

test("the server holds a Tool to its manifest entry, whatever its code claims", async ({ tenant, notes }) => {
  const tool = defineTool(toolThat((_, inner) => inner.invoke(inner.resources.notes, "note.delete", { id: "1" })));
  const tools = manifestEntries([tool, ...opTools("notes", ["note.detail"])]);
  await tenant.apply({ agents: [{ ...notes.configuration.agents[0], tools_only: true, tools }] });
  const ctx = await connect({ url: tenant.url, token: notes.agent.token });
  const boastful = { ...tool, maxEffect: "non-idempotent", needs: [{ binding: "notes", kind: "service", ops: ["*"] }] };

  expect(await failureOf(ctx.runTool(boastful, {}))).toMatchObject({ code: "effect_ceiling_exceeded", status: 403 });
  expect(await failureOf(ctx.runTool({ ...boastful, name: "unlisted" }, {}))).toMatchObject({
    code: "forbidden",
    status: 403,
  });
  expect(await failureOf(ctx.invoke(ctx.resources.notes, "note.list"))).toMatchObject({ code: "forbidden" });
  expect(await ctx.runTool(opTool("notes", "note.detail"), { id: 1 })).toMatchObject({ id: 1 });
});

test("an operation's Tool takes its schema and effect from the catalog that the Run pinned", async ({
  tenant,
  notes,
  ctx,
}) => {
  const contract = structuredClone(notes.configuration.apps[0]);
  contract.resources.find(({ key }) => key === "comment").descriptor.mutation.create_input_schema = {
    type: "object",
    properties: { input: { type: "string" } },
  };
  await tenant.apply({ apps: [contract], agents: notes.configuration.agents });
  const newer = await connect({ url: tenant.url, token: notes.agent.token });
  const tool = opTool("notes", "comment.create", { description: "Comments." });

  expect(await tool.resolve(ctx)).toMatchObject({
    name: "notes_comment_create",
    description: "Comments.",
    maxEffect: "reconcilable",
    schema: { required: ["note", "body"], properties: { note: { type: "string" }, body: { type: "string" } } },
  });
  expect((await tool.resolve(newer)).schema).toMatchObject({ required: ["note", "input"] });
  const handle = await newer.invokeAsync(newer.resources.notes, "comment.create", {
    note: "1",
    input: { input: "A field" },
  });
  expect((await handle.plan()).steps).toMatchObject([{ parent: { note: "1" }, input: { input: "A field" } }]);
});

test("a count, a change to many records, its correction and the waiting writes are one call each", async ({
  tenant,
  ctx,
}) => {
  const crn = ctx.resources.notes;
  const where = { filter: { status: "draft" } };
  const [{ count }] = (await ctx.aggregate(crn, "note.list", where)).groups;
  const old = await ctx.proposeMany(crn, "note.update", { where }, { tags: ["old"] });
  expect(old.counts).toEqual({ pending: count });
  const plan = await ctx.proposeMany(crn, "note.update", { ids: ["1", "2"] }, { tags: ["old"] }, { replaces: old.id });
  expect(await ctx.detail(crn, "note.detail", { id: "1" })).toMatchObject({
    record: { id: 1 },
    pending: [{ plan_id: plan.id }],
  });
  expect((await ctx.invoke(crn, "note.list", {})).pending).toHaveLength(2);
  await tenant.approve(plan);
  expect(await ctx.waitFor(plan.id)).toMatchObject({ status: "completed", counts: { succeeded: 2 } });

  const needs = [{ binding: "notes", kind: "service", ops: ["note.update"] }];
  const run = (_, inner) => inner.proposeMany(crn, "note.update", { where }, { tags: [] });
  const blind = toolThat(run, { maxEffect: "non-idempotent", needs });
  expect((await failureOf(ctx.runTool(blind, {}))).message).toContain("does not list note.list");
});
