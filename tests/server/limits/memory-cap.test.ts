import { brotliCompressSync, constants, gzipSync } from "node:zlib";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { reviewOf, revise } from "@/tests/server/review/helpers";
import { type ServerProcess, serve } from "@/tests/support/command";
import { connectNotes, type Notes } from "@/tests/support/notes";
import { connectPriceList } from "@/tests/support/price-list";
import { beginCall, chunk } from "@/tests/support/raw-http";
import { migratedStorage, type Storage } from "@/tests/support/storage";
import { setUp, Tenant } from "@/tests/support/tenant";

// The real server with its default limits, in a heap that any slip would overflow.
const HEAP_MB = 256;
const MB = 1024 * 1024;
const NOTE = { resource: "notes.note", id: "1" };
const UPDATE = { ...NOTE, operation: "update", input: { title: "A title" } };

let storage: Storage;
let server: ServerProcess;
let tenant: Tenant;
let notes: Notes;
let bystander: Notes;

beforeAll(async () => {
  storage = await migratedStorage();
  server = await serve(storage, { env: { NODE_OPTIONS: `--max-old-space-size=${HEAP_MB}` } });
  const token = await setUp(server.url);
  tenant = new Tenant(server.url, token);
  notes = await connectNotes(tenant);
  bystander = await connectNotes(await Tenant.create(server.url, token));
});

afterEach(async () => {
  notes.app.clear();
  expect(await bystander.agent.call("data_detail", NOTE)).toMatchObject({ record: { id: 1 } });
});

afterAll(async () => {
  await server.stop();
  await Promise.all([notes.close(), bystander.close()]);
  storage.remove();
});

const list = (count: number, item: string) => `[${`${item},`.repeat(count - 1)}${item}]`;
const nested = (depth: number) => "[".repeat(depth) + "]".repeat(depth);
const inBatch = (items: string) => `{"items":${items}}`;
const detailWith = (more: string) => `{"resource":"notes.note","id":"1",${more}}`;

test.each([
  ["size", "data_detail", () => " ".repeat(10 * MB + 1), 413, "10485760 bytes"],
  ["nesting", "data_detail", () => nested(65), 413, "64 levels"],
  ["nesting, by far", "data_detail", () => nested(4 * MB), 413, "64 levels"],
  ["nesting, within a string", "data_detail", () => ({ ...NOTE, fields: nested(MB) }), 413, "64 levels"],
  ["values", "data_detail", () => list(3 * MB, "{}"), 413, "1000000 values"],
  ["values, within a string", "data_detail", () => ({ ...NOTE, fields: list(3 * MB, "{}") }), 413, "1000000 values"],
  ["a dedupe key", "data_mutate", () => ({ ...UPDATE, dedupe_key: "k".repeat(4_097) }), 413, "4096 bytes"],
  ["Steps", "data_mutate_batch", () => inBatch(list(1_001, JSON.stringify(UPDATE))), 413, "1000 Steps"],
  ["Steps, by far", "data_mutate_batch", () => inBatch(list(450_000, "{}")), 413, "1000 Steps"],
  ["records in a page", "data_query", () => ({ resource: "notes.note", limit: 501 }), 422, "500"],
])("a call past the limit of %s is refused", async (_, tool, body, status, limit) => {
  const answer = await notes.agent.send("POST", `/tools/${tool}`, body());
  expect(answer.body).toMatchObject({ status, detail: expect.stringContaining(limit) });
  expect(notes.app.requests).toEqual([]);
});

test.each([
  [
    "one long string",
    "data_detail",
    () => detailWith(`"n":12345678901234567890,"text":"${"x".repeat(10 * MB - 100)}"`),
  ],
  ["values of the wrong type", "data_detail", () => detailWith(`"fields":${list(990_000, "null")}`)],
  ["unknown fields", "data_detail", () => detailWith(`"fields":${list(990_000, '"x"')}`)],
  ["unknown fields in one string", "data_detail", () => detailWith(`"fields":"${"x,".repeat(4 * MB)}"`)],
  ["values out of range", "data_verify", () => inBatch(`[{"resource":"notes.note","after":${list(990_000, "-1")}}]`)],
  ["unknown keys", "data_detail", () => detailWith(Array.from({ length: 600_000 }, (_, at) => `"k${at}":0`).join())],
  [
    "faults against an App's schema",
    "data_mutate",
    () => `{"resource":"notes.note","operation":"create","input":{"title":"a","attendees":${list(990_000, "0")}}}`,
  ],
])("a faulty call that is within the limits, with %s, gets a short answer", async (_, tool, body) => {
  const answer = await notes.agent.send("POST", `/tools/${tool}`, body());
  expect([413, 422]).toContain(answer.status);
  expect(JSON.stringify(answer.body).length).toBeLessThan(MB);
});

test.each([
  ["size", () => " ".repeat(32 * MB + 1), "33554432 bytes"],
  ["nesting", () => nested(129), "128 levels"],
  ["values", () => list(10 * MB, "{}"), "values"],
])("a configuration past the limit of %s is refused", async (_, body, limit) => {
  await expect(tenant.apply(body())).rejects.toMatchObject({ status: 413, detail: expect.stringContaining(limit) });
});

const tooMuch = Buffer.alloc(64 * MB, " ");
test.each([
  ["as it comes", () => ({ body: tooMuch.subarray(0, 16 * MB + 1) })],
  ["under gzip", () => ({ body: gzipSync(tooMuch, { level: 1 }), headers: { "content-encoding": "gzip" } })],
  [
    "under Brotli",
    () => ({
      body: brotliCompressSync(tooMuch, { params: { [constants.BROTLI_PARAM_QUALITY]: 1 } }),
      headers: { "content-encoding": "br" },
    }),
  ],
  ["in depth", () => ({ body: nested(4 * MB) })],
  ["in values", () => ({ body: list(5 * MB, "{}") })],
])("an App's answer that is too large %s is refused", async (_, make) => {
  const answer = { status: 200, ...make() };
  notes.app.intercept({}, ({ respond }) => respond(answer));
  const answers = await Promise.all([1, 2, 3].map(() => notes.agent.send("POST", "/tools/data_detail", NOTE)));
  for (const { body } of answers)
    expect(body).toMatchObject({ code: "app_error", detail: expect.stringContaining("16777216 bytes") });
});

test("an answer just within the limit comes through over HTTP, and MCP advises to ask for less", async () => {
  const title = "x".repeat(15 * MB);
  notes.app.intercept({}, ({ respond }) => respond({ status: 200, body: { data: { id: 1, title } } }));
  expect((await notes.agent.call("data_detail", NOTE)).record.title).toHaveLength(title.length);
  const call = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "data_detail", arguments: NOTE } };
  const { result } = await notes.agent.post("/api/mcp", call, { accept: "application/json, text/event-stream" });
  expect(result.structuredContent.error).toMatchObject({
    code: "too_large",
    detail: expect.stringContaining('"fields"'),
  });
});

test("a crowd of large lists takes turns, and those whose turn does not come are told the limit", async () => {
  const [connection] = notes.configuration.connections;
  await tenant.apply({ connections: [{ ...connection, timeout_ms: 2_000 }] });
  const data = Array.from({ length: 15_000 }, (_, id) => ({ id, title: "x".repeat(1_000) }));
  const body = Buffer.from(JSON.stringify({ data }));
  notes.app.intercept({}, ({ respond }) => respond({ status: 200, body }));
  const query = () => notes.agent.send("POST", "/tools/data_query", { resource: "notes.note", limit: 1 });
  const answers = await Promise.all(Array.from({ length: 64 }, query));
  const refused = answers.filter(({ body }) => body.detail?.includes("tenant_answer_bytes"));
  expect(new Set(refused.map(({ status }) => status))).toEqual(new Set([429]));
  await tenant.apply({ connections: [connection] });
  expect((await query()).body.records).toMatchObject([{ id: 0 }]);
});

test("one number changes in many large records, and the Plan stays small for any number of readers", async () => {
  const { products, agent, rise, propose, close } = await connectPriceList(tenant, 40);
  const manual = "m".repeat(MB);
  for (const product of products) Object.assign(product, { manual });
  const plan = await propose(products.map(({ id }) => rise(id)));
  const leftOut = products.slice(3).map(({ id }) => ({ index: id - 1, excluded: true }));
  await tenant.approve(await revise(tenant.owner, plan, leftOut));
  expect(await agent.ended(plan)).toMatchObject({ status: "completed" });

  for (const read of await Promise.all(Array.from({ length: 8 }, () => reviewOf(tenant.owner, plan)))) {
    expect(JSON.stringify(read).length).toBeLessThan(MB / 8);
    expect(read.steps[0].result).toMatchObject({ price: 21, manual: { bytes: MB + 2 } });
  }
  close();
});

test("120 updates of a 5 MB field are refused with the limit's name", async () => {
  const { products, update, propose, close } = await connectPriceList(tenant, 120);
  const name = "n".repeat(5 * MB);
  for (const product of products) product.name = name;
  await expect(propose(products.map(({ id }) => update(id, { name: "Short" })))).rejects.toMatchObject({
    status: 413,
    detail: expect.stringContaining("plan_bytes"),
  });
  close();
});

test("readers of a Plan that replaces large values take turns", async () => {
  const { products, update, propose, close } = await connectPriceList(tenant, 50);
  for (const product of products) product.name = "n".repeat(MB / 5);
  const plan = await propose(products.map(({ id }) => update(id, { name: "Short" })));
  for (const { steps } of await Promise.all(Array.from({ length: 10 }, () => reviewOf(tenant.owner, plan))))
    expect(steps[49].changes[0].before).toHaveLength(products[49].name.length);
  close();
});

test("a body that comes a byte at a time is read", async () => {
  const dripping = beginCall(notes.agent);
  dripping.socket.write(`${chunk(" ").repeat(MB)}${chunk(JSON.stringify(NOTE))}0\r\n\r\n`);
  // A million chunks take seconds to parse.
  await expect.poll(dripping.received, { timeout: 100_000 }).toMatch(/^HTTP\/1.1 200/);
  dripping.socket.destroy();
});

test("stalled bodies are refused past the tenant's share", async () => {
  const stalled = Array.from({ length: 10 }, () => beginCall(notes.agent, 10 * MB));
  for (const { socket } of stalled) socket.write(tooMuch.subarray(0, 10 * MB - 1));
  await expect
    .poll(() => stalled.filter(({ received }) => received().startsWith("HTTP/1.1 429")).length)
    .toBeGreaterThanOrEqual(4);
  await bystander.agent.call("data_detail", JSON.stringify(NOTE).padEnd(9 * MB));
  for (const { socket } of stalled) socket.destroy();
});

test("an App that never answers costs each call its time limit, and no more", async () => {
  const [connection] = notes.configuration.connections;
  await tenant.apply({ connections: [{ ...connection, timeout_ms: 500 }] });
  const holds = Array.from({ length: 100 }, () => notes.app.hold({}));
  const answers = await Promise.all(holds.map(() => notes.agent.send("POST", "/tools/data_detail", NOTE)));
  expect(new Set(answers.map(({ body }) => body.code))).toEqual(new Set(["app_timeout"]));
  for (const { release } of holds) release();
  await expect(tenant.apply({ connections: [{ ...connection, timeout_ms: 120_001 }] })).rejects.toMatchObject({
    status: 422,
  });
});
