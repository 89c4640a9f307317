import { expect } from "vitest";
import { test } from "@/tests/support/fixtures";
import { OWNER } from "@/tests/support/tenant";
import { carryOut, comment, memberWith, proposeBatch } from "./helpers";

const read = (notes, id) => notes.agent.send("POST", "/tools/data_detail", { resource: "notes.note", id });

test("the log is filtered by what an event is about, and by time", async ({ tenant, notes }) => {
  await read(notes, "2");
  const plan = await notes.proposeUpdate(1, { title: "A" });
  await carryOut(tenant, notes, plan);
  const events = async (query) => (await tenant.owner.get(`/audit?${new URLSearchParams(query)}`)).events;
  const types = async (query) => (await events(query)).map((event) => event.type).reverse();

  const story = ["plan.proposed", "plan.decided", "plan.approved", "step.marked", "step.ended", "plan.ended"];
  expect(await types({ plan_id: plan.id, without_calls: true })).toEqual(story);
  expect(await types({ plan_id: plan.id, actor: OWNER })).toEqual(["plan.decided", "plan.approved"]);
  expect(await types({ without_calls: true })).not.toContain("call");
  expect(await events({ connection: "notes", record_id: "2" })).toMatchObject([
    { operation: "note.detail", outcome: "ok" },
  ]);
  const [{ at }] = await events({ type: "step.marked" });
  expect(await types({ without_calls: true, since: at })).toEqual(story.slice(3));
  expect(await types({ plan_id: plan.id, without_calls: true, until: at })).toEqual(story.slice(0, 3));
  expect((await tenant.owner.send("GET", "/audit?since=yesterday")).status).toBe(422);
  expect(
    await types({ type: "plan.ended", since: "0001-01-01T00:00:00Z", until: "9999-01-01T00:00:00Z" }),
  ).toHaveLength(1);
});

test("one search by record tells who proposed a change, who or what approved it, and how it ended", async ({
  tenant,
  notes,
}) => {
  const update = (id, title) => ({ resource: "notes.note", operation: "update", id, input: { title } });
  const story = async (query, limit = 100) => {
    const events = [];
    for (let cursor = ""; cursor !== null; ) {
      const params = new URLSearchParams({ without_calls: true, limit, ...query, ...(cursor && { cursor }) });
      const page = await tenant.owner.get(`/audit?${params}`);
      events.unshift(...page.events.reverse());
      cursor = page.next_cursor;
    }
    return events;
  };
  const batch = await proposeBatch(notes, [update("1", "A"), update("2", "B")]);
  const { plan } = await tenant.owner.post(`/plans/${batch.id}/revise`, {
    hash: batch.hash,
    steps: [{ index: 1, excluded: true }],
  });
  await carryOut(tenant, notes, plan);
  await tenant.decide("reject", await notes.proposeUpdate(3, { title: "C" }));
  await tenant.apply({ rules: [{ name: "pass", connections: ["notes"], operations: ["note.*"], outcome: "approve" }] });
  await notes.agent.ended(await notes.proposeUpdate(2, { title: "D" }));

  const approved = await story({ connection: "notes", record_id: "1" });
  expect(approved).toMatchObject([
    { type: "plan.proposed", actor: { kind: "agent" } },
    { type: "plan.revised" },
    { type: "plan.decided", actor: { name: OWNER }, data: { hash: plan.hash, steps: 1, operations: ["note.update"] } },
    { type: "plan.approved" },
    { type: "step.marked" },
    { type: "step.ended", outcome: "succeeded" },
    { type: "plan.ended", outcome: "completed" },
  ]);
  expect(await story({ record_id: "1" }, 2)).toEqual(approved);
  expect(await story({ record_id: "3" })).toMatchObject([
    { type: "plan.proposed" },
    { type: "plan.decided", outcome: "reject" },
    { type: "plan.ended" },
  ]);
  // The vote on the batch was not for the Step that was left out of it.
  expect(await story({ record_id: "2", type: "plan.decided" })).toMatchObject([
    { actor: { kind: "rule", name: "pass" }, data: { author: OWNER, operations: ["note.update"] } },
  ]);
  expect(await story({ record_id: "1", connection: "another" })).toEqual([]);
  expect(await story({ record_id: "1", operation: "comment.create" })).toEqual([]);
});

test("calls and other events come in one order, whatever the size of a page", async ({ tenant, notes }) => {
  for (const id of [1, 2, 3]) {
    await read(notes, String(id));
    await notes.proposeUpdate(id, { title: "A" });
  }
  const { events } = await tenant.owner.get("/audit?agent=assistant");
  expect(events.map(({ type }) => type).join(" ")).toContain("call plan.proposed call call plan.proposed call");
  const paged = [];
  for (let cursor = ""; cursor !== null; ) {
    const page = await tenant.owner.get(`/audit?agent=assistant&limit=2${cursor && `&cursor=${cursor}`}`);
    paged.push(...page.events);
    cursor = page.next_cursor;
  }
  expect(paged).toEqual(events);
  expect((await tenant.owner.get("/audit?run_id=nothing")).events).toEqual([]);
  expect((await tenant.owner.get("/audit?actor=assistant&type=call")).events).toHaveLength(6);
});

test("a page looks through a bounded part of a long log, and an export through all of it", async ({
  tenant,
  notes,
  gateway,
}) => {
  await read(notes, "999");
  await read(notes, "1");
  const [newest] = (await tenant.owner.get("/audit?type=call")).events;
  await gateway.services.database.unsafe.$executeRaw`
    INSERT INTO "Call" SELECT (jsonb_populate_record(e, jsonb_build_object('id', left(e.id::text, 19) || 'ffff-' || lpad(n::text, 12, '0')))).*
    FROM "Call" e, generate_series(1, 10500) n WHERE e.id = ${newest.id}::uuid`;

  const first = await tenant.owner.get("/audit?outcome=not_found");
  expect(first.events).toEqual([]);
  expect(await tenant.owner.get(`/audit?outcome=not_found&cursor=${first.next_cursor}`)).toMatchObject({
    events: [{ record_id: "999" }],
    next_cursor: null,
  });

  const address = `${tenant.url}${tenant.owner.base}/audit/export?type=call`;
  const response = await fetch(address, { headers: { authorization: `Bearer ${tenant.owner.token}` } });
  expect(response.headers.get("transfer-encoding")).toBe("chunked");
  const lines = (await response.text())
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect([lines.length, new Set(lines.map((event) => event.id)).size]).toEqual([10_502, 10_502]);
  expect(lines.at(-2)).toEqual(newest);
  expect((await tenant.owner.get("/audit?type=audit.exported")).events).toMatchObject([
    { actor: { name: OWNER }, data: { filters: { type: "call" } } },
  ]);
});

test("no cell of a CSV export becomes a formula", async ({ tenant, notes }) => {
  const formulas = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1", "  =1", "\u200B=1", "＝1"];
  for (const id of [...formulas, 'a",=1\n=2', "한글"]) await read(notes, id);
  const csv = await tenant.owner.get("/audit/export?format=csv&type=call");

  const rows = [[]];
  for (const [, cell, end] of csv.matchAll(/"((?:[^"]|"")*)"(,|\r\n)/gy)) {
    rows.at(-1).push(cell.replaceAll('""', '"'));
    if (end !== ",") rows.push([]);
  }
  const [head, ...events] = rows.slice(0, -1);
  const ids = events.map((row) => row[head.indexOf("record_id")]).reverse();
  expect(ids).toEqual([...formulas.map((formula) => `'${formula}`), 'a",=1\n=2', "한글"]);
});

test("the overview counts Plans by outcome, decisions by their time, and calls by App", async ({
  tenant,
  notes,
  gateway,
}) => {
  await tenant.apply({
    rules: [{ name: "pass", connections: [tenant.crn("notes")], operations: ["comment.*"], outcome: "approve" }],
  });
  await notes.agent.ended(await proposeBatch(notes, [comment("1", "Seen.")]));
  const slow = await notes.proposeUpdate(1, { title: "A" });
  await gateway.services.database.unsafe
    .$executeRaw`UPDATE "Plan" SET "createdAt" = now() - interval '2 hours' WHERE id = ${slow.id}`;
  await tenant.decide("reject", slow);
  const stale = await notes.proposeUpdate(2, { title: "B" });
  await notes.direct.send("PATCH", "/notes/2", { title: "Changed meanwhile" });
  await carryOut(tenant, notes, stale);
  await notes.agent.call("plan_cancel", { plan_id: (await notes.proposeUpdate(3, { title: "C" })).id });
  await read(notes, "999");

  const since = new Date(Date.now() - 3 * 3600_000).toISOString();
  const plans = await tenant.owner.get(`/overview/plans?since=${since}`);
  expect(plans.ended.map(({ counts }) => counts)).toEqual([{ completed: 1, rejected: 1, failed: 1, cancelled: 1 }]);
  expect(plans.decided_by_rules).toBe(1);
  expect(plans.decided_by_members.filter(({ count }) => count)).toEqual([
    { within_seconds: 60, count: 1 },
    { within_seconds: 14_400, count: 1 },
  ]);
  expect((await tenant.owner.get(`/overview/apps?since=${since}`)).apps).toMatchObject([
    { app: "notes", calls: [{ counts: { ok: 4, not_found: 1 } }], steps: [{ counts: { succeeded: 1, stale: 1 } }] },
  ]);
  expect((await tenant.owner.send("GET", "/overview/plans?since=2001-01-01T00:00:00Z")).status).toBe(422);
  const decider = await memberWith(tenant, "decider", ["approvals.decide"]);
  for (const path of ["/overview/plans", "/overview/apps", "/audit/export", "/rules"])
    expect((await decider.send("GET", path)).status).toBe(403);
});

test("a list's event says what was read, and a refused call's says what refused it", async ({ tenant, notes }) => {
  const last = async (tool, args) => {
    const { body } = await notes.agent.send("POST", `/tools/${tool}`, args);
    return { body, ...(await tenant.owner.get("/audit?type=call")).events[0] };
  };
  const resource = "notes.note";
  const invalid = await last("data_query", { resource, limit: 0 });
  const listed = await last("data_query", { resource, filter: { status: "draft" }, search: "e", fields: ["title"] });
  const ids = listed.body.records.map(({ id }) => String(id));
  expect(ids).not.toEqual([]);
  expect(listed.data).toMatchObject({ filters: ["status"], search: true, count: ids.length, ids });
  expect(JSON.stringify(listed.data)).not.toContain("draft");
  const { run_id } = listed;
  expect(invalid).toMatchObject({ run_id, outcome: "invalid_input", data: { resource, check: "input" } });

  await tenant.apply({ roles: [{ name: "note-taker", permissions: ["agent.data.*", "notes.note.*"] }] });
  const update = { resource, operation: "update", id: "1", input: { title: "A" } };
  const items = [{ ...update, input: { titel: "A" } }, comment("1", "Hello"), update];
  expect(await last("data_mutate_batch", { items })).toMatchObject({
    run_id,
    outcome: "not_found",
    connection: "notes",
    operation: "comment.create",
    data: { resource: "notes.comment", check: "readable" },
  });
  expect((await last("data_query", { resource: "a secret, by mistake" })).data).toEqual({
    tool: "data_query",
    ms: expect.any(Number),
    check: "resource",
  });
});
