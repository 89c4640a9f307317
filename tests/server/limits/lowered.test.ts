import { expect } from "vitest";
import { WRITER } from "@/tests/support/notes";
import { testWith } from "@/tests/support/own-gateway";
import { connectPriceList } from "@/tests/support/price-list";
import { beginCall, chunk, rawConnection } from "@/tests/support/raw-http";

const test = testWith({
  COUNTERSIGN_LIMIT_REQUESTS_PER_SECOND: "30",
  COUNTERSIGN_LIMIT_PROPOSALS_PER_SECOND: "1",
  COUNTERSIGN_LIMIT_PROPOSAL_BURST: "4",
  COUNTERSIGN_LIMIT_PLAN_BYTES: "250000",
  COUNTERSIGN_LIMIT_OPEN_PLANS: "2",
  COUNTERSIGN_LIMIT_SCAN_RECORDS: "30",
  COUNTERSIGN_LIMIT_CONNECTION_READS: "3",
  COUNTERSIGN_LIMIT_CONNECTION_WRITES: "1",
  COUNTERSIGN_LIMIT_REQUEST_SECONDS: "4",
  COUNTERSIGN_LIMIT_REQUEST_BYTES: "200000",
  COUNTERSIGN_LIMIT_DOCUMENT_BYTES: "200000",
  COUNTERSIGN_LIMIT_TENANT_UPLOAD_BYTES: "250000",
});

const NOTE = { resource: "notes.note", id: "1" };
const retitle = (title: string) => ({ ...NOTE, operation: "update", input: { title } });
const many = <Item>(count: number, make: (at: number) => Item) => Array.from({ length: count }, (_, at) => make(at));

test("a token that is too quick is told when to come back, and others are not held up", async ({ tenant, notes }) => {
  const batch = many(100, (id) => ({ jsonrpc: "2.0", id, method: "ping" }));
  const refused = await notes.agent.send("POST", "/api/mcp", batch, { accept: "application/json, text/event-stream" });
  expect(refused.body).toMatchObject({
    status: 429,
    code: "rate_limited",
    detail: expect.stringContaining("30 requests a second"),
  });
  expect(refused.headers.get("retry-after")).toBe("1");

  await (await tenant.agent("assistant", { principal: WRITER })).call("data_detail", NOTE);
  await expect.poll(async () => (await notes.agent.send("POST", "/tools/data_detail", NOTE)).status).toBe(200);
});

test.for(["agent", "member"])("the rate of requests holds for an %s's token", async (who, { tenant, notes }) => {
  const [client, path] = who === "agent" ? [notes.agent, "/runs/none"] : [await tenant.join(WRITER), "/api/v1/me"];
  const statuses = async () =>
    (await Promise.all(many(100, () => client.send("GET", path)))).map(({ status }) => status);
  await expect.poll(statuses).toContain(429);
});

test("proposals have a rate of their own, which leaves reads alone", async ({ notes }) => {
  const answers = await Promise.all(
    many(20, () => notes.agent.send("POST", "/tools/data_mutate", retitle("The same"))),
  );
  expect(answers.filter(({ status }) => status === 200).length).toBeGreaterThanOrEqual(4);
  const refused = answers.find(({ status }) => status === 429);
  expect(refused?.body.detail).toContain("1 proposals a second, in bursts of 4");
  expect(refused?.headers.get("retry-after")).toBe("1");
  await notes.agent.call("data_detail", NOTE);
});

test("an agent with too many open Plans must end one first", async ({ notes }) => {
  const first = await notes.proposeUpdate(1, { title: "First" });
  await notes.proposeUpdate(2, { title: "Second" });
  const refused = await notes.agent.send("POST", "/tools/data_mutate", retitle("Third"));
  expect(refused.body).toMatchObject({ status: 429, detail: expect.stringContaining("2 open Plans") });
  expect(refused.headers.get("retry-after")).toBe("60");
  await notes.agent.call("plan_cancel", { plan_id: first.id });
  await notes.agent.call("data_mutate", retitle("Third"));
});

test("a hanging App gets no more reads than its limit, and holds up no other tenant", async ({ notes, other }) => {
  const holds = many(3, () => notes.app.hold({ method: "GET" }));
  const reads = many(8, () => notes.agent.call("data_detail", NOTE));
  await Promise.all(holds.map(({ arrived }) => arrived));
  await other.notes.agent.call("data_detail", NOTE);
  expect(notes.app.requests).toHaveLength(3);
  for (const { release } of holds) release();
  expect(await Promise.all(reads)).toMatchObject(many(8, () => ({ record: { id: 1 } })));
});

test("the same goes for writes", async ({ tenant, notes, other }) => {
  const hold = notes.app.hold({ method: "PATCH" });
  const plans = [await notes.proposeUpdate(1, { title: "One" }), await notes.proposeUpdate(2, { title: "Two" })];
  for (const plan of plans) await tenant.approve(plan);
  await hold.arrived;
  const theirs = await other.tenant.approve(await other.notes.proposeUpdate(1, { title: "Theirs" }));
  expect((await other.notes.agent.ended(theirs)).status).toBe("completed");
  expect(notes.app.writes()).toHaveLength(1);
  hold.release();
  for (const plan of plans) expect((await notes.agent.ended(plan)).status).toBe("completed");
});

test("a body is refused by its declared length, or else as it streams", async ({ notes }) => {
  const [declared, streamed] = [beginCall(notes.agent, 200_001), beginCall(notes.agent)];
  streamed.socket.write(chunk(" ".repeat(200_001)));
  for (const { received, socket } of [declared, streamed]) {
    await expect.poll(received).toMatch(/^HTTP\/1.1 413 .*limit of 200000 bytes/s);
    socket.destroy();
  }
});

test("slow clients are cut off, and until then take room only from their own tenant", async ({
  gateway,
  notes,
  other,
}) => {
  const large = JSON.stringify(NOTE).padEnd(150_000);
  const statusOf = async (agent) => (await agent.send("POST", "/tools/data_detail", large)).status;
  const unused = rawConnection(gateway.url);
  const silent = rawConnection(gateway.url);
  silent.socket.write("GET /api/health HTTP/1.1\r\n");
  const slow = many(2, () => beginCall(notes.agent, 150_001));
  for (const { socket } of slow) socket.write(large);

  // One of the two finds no room, and the other keeps its own.
  await expect
    .poll(() => slow.map(({ received }) => received()).join(""))
    .toMatch(/^HTTP\/1.1 429 .*retry-after: 1.*250000 bytes at once/s);
  expect(await statusOf(other.notes.agent)).toBe(200);
  await notes.agent.call("data_detail", NOTE);

  for (const { closed, received } of [silent, ...slow]) {
    await closed;
    expect(received()).toMatch(/x-request-id: [\w-]{36}.*came too slowly/s);
  }
  await unused.closed;
  expect(unused.received()).toBe("");
  await expect.poll(() => statusOf(notes.agent)).toBe(200);
});

test("what is not HTTP, or has too many headers, gets a problem too", async ({ gateway }) => {
  const cases = { malformed_request: "HELLO\r\n\r\n", too_large: `GET / HTTP/1.1\r\nx: ${"x".repeat(17_000)}\r\n\r\n` };
  for (const [code, text] of Object.entries(cases)) {
    const { socket, closed, received } = rawConnection(gateway.url);
    socket.write(text);
    await closed;
    expect(JSON.parse(received().split("\r\n\r\n")[1])).toMatchObject({ code });
  }
});

test("a list that is longer than a scan is counted in part, and picks no records", async ({ notes }) => {
  const resource = "notes.note";
  const note = expect.stringContaining("limit of 30 records");
  expect(await notes.agent.call("data_aggregate", { resource, group_by: "status" })).toMatchObject({
    scanned: 30,
    complete: false,
    note,
  });
  const items = [{ resource, operation: "delete", where: { filter: { status: "draft" } } }];
  await expect(notes.agent.call("data_mutate_batch", { items })).rejects.toMatchObject({ detail: note });
});

test("a Plan that would replace too much is refused before the rest is read", async ({ tenant }) => {
  const { products, update, propose, close } = await connectPriceList(tenant, 60);
  const read = new Set();
  for (const product of products) {
    const name = () => read.add(product) && "n".repeat(100_000);
    Object.defineProperty(product, "name", { get: name });
  }
  await expect(propose(products.map(({ id }) => update(id, { name: "Short" })))).rejects.toMatchObject({
    status: 413,
    detail: expect.stringContaining("plan_bytes"),
  });
  expect(read.size).toBeLessThan(30);
  expect(await propose([1, 2, 3, 4].map((id) => update(id, { price: 1 })))).toMatchObject({ approval: "awaiting" });
  close();
});
