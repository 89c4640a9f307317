import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { afterAll, expect } from "vitest";
import { Client } from "@/tests/support/client";
import { test as onPlainServer } from "@/tests/support/fixtures";
import { NOTES_TOKEN } from "@/tests/support/notes";
import { testWith } from "@/tests/support/own-gateway";

const METRICS_TOKEN = "a-token-for-metrics";
const NOTE = { resource: "notes.note", id: "1" };
const traceparent = (digit: string) => `00-${digit.repeat(32)}-${digit.repeat(16)}-01`;

const spans = [];
const collector = createServer(async (request, response) => {
  const { resourceSpans } = await json(request);
  if (request.url === "/v1/traces")
    spans.push(...resourceSpans.flatMap((one) => one.scopeSpans).flatMap((one) => one.spans));
  response.end("{}");
});
await once(collector.listen(0, "127.0.0.1"), "listening");
afterAll(() => void collector.unref());

const test = testWith({
  COUNTERSIGN_METRICS_TOKEN: METRICS_TOKEN,
  OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${collector.address().port}/`,
});

async function scrape(url: string): Promise<Record<string, number>> {
  const lines = (await new Client(url, METRICS_TOKEN).get("/api/metrics")).matchAll(/^(\w.*) (\S+)$/gm);
  return Object.fromEntries([...lines].map(([, series, value]) => [series.replace("countersign_", ""), Number(value)]));
}

/** Each span of a trace, as the names from its root down to it. */
function pathsOf(digit: string): string[] {
  const own = spans.filter(({ traceId }) => traceId === digit.repeat(32));
  const pathOf = (span) => {
    if (span?.parentSpanId === digit.repeat(16)) return span.name;
    return span && `${pathOf(own.find(({ spanId }) => spanId === span.parentSpanId))} > ${span.name}`;
  };
  return own.map(pathOf).sort();
}

test("metrics count calls, and show what waits and what is unknown", async ({ gateway, tenant, notes }) => {
  await notes.agent.call("data_detail", NOTE);
  await notes.agent.send("POST", "/tools/data_detail", { ...NOTE, id: "999" });
  await notes.agent.send("POST", "/tools/no_such_tool", {});
  await notes.proposeUpdate(2, { title: "Waits" });
  notes.app.intercept({ method: "PATCH", times: 1 }, ({ reset }) => reset());
  await notes.agent.ended(await tenant.approve(await notes.proposeUpdate(3, { title: "Unknown" })));
  const hold = notes.app.hold({ method: "PATCH" });
  await tenant.approve(await notes.proposeUpdate(4, { title: "Runs" }));
  await hold.arrived;

  const metrics = await scrape(gateway.url).finally(hold.release);
  expect(metrics).toMatchObject({
    'call_duration_seconds_count{tool="data_detail",outcome="ok"}': 1,
    'call_duration_seconds_count{tool="data_detail",outcome="not_found"}': 1,
    'call_duration_seconds_count{tool="unknown",outcome="not_found"}': 1,
    'http_requests_total{route="POST /api/v1/tools/{name}",status="404"}': 2,
    'app_request_duration_seconds_count{kind="write",outcome="network"}': 1,
    database_up: 1,
    plans_awaiting: 1,
    queue_depth: 1,
    unknown_steps: 1,
  });
  expect(metrics.oldest_awaiting_plan_age_seconds).toBeGreaterThan(metrics.oldest_queued_plan_age_seconds);
  expect(metrics.process_resident_memory_bytes).toBeGreaterThan(0);
  expect(Object.keys(metrics).join()).not.toContain(tenant.slug);
});

test("only the metrics token opens them", async ({ gateway }) => {
  for (const token of [undefined, "another", gateway.operatorToken]) {
    await expect(new Client(gateway.url, token).get("/api/metrics")).rejects.toMatchObject({ status: 401 });
  }
});

test("a trace follows a write from the agent, through the executor, to the App", async ({ tenant, notes }) => {
  const update = { ...NOTE, operation: "update", input: { title: "A private title" } };
  const { plan } = await notes.agent.call("data_mutate", update, { traceparent: traceparent("1") });
  await notes.agent.ended(await tenant.approve(plan));

  const call = "POST /api/v1/tools/{name} > call data_mutate";
  await expect
    .poll(() => pathsOf("1"))
    .toEqual([
      "POST /api/v1/tools/{name}",
      call,
      ...["GET", "step", "step > GET", "step > GET", "step > PATCH"].map((rest) => `${call} > ${rest}`),
    ]);
  const write = spans.find(({ traceId, name }) => traceId === "1".repeat(32) && name === "PATCH");
  expect(notes.app.writes()[0].headers.traceparent).toBe(`00-${write.traceId}-${write.spanId}-01`);
  expect(JSON.stringify(spans)).not.toMatch(new RegExp(`A private title|${NOTES_TOKEN}|${notes.agent.token}`));
});

test("over MCP the message may name the trace, and a refusal marks its span", async ({ notes }) => {
  const params = { name: "data_detail", arguments: { ...NOTE, id: "999" }, _meta: { traceparent: traceparent("2") } };
  const message = { jsonrpc: "2.0", id: 1, method: "tools/call", params };
  await notes.agent.post("/api/mcp", message, { accept: "application/json, text/event-stream" });
  await expect.poll(() => pathsOf("2")).toEqual(["call data_detail", "call data_detail > GET"]);
  const call = spans.find(({ traceId, name }) => traceId === "2".repeat(32) && name === "call data_detail");
  expect(call.attributes).toContainEqual({ key: "error.type", value: { stringValue: "not_found" } });
});

onPlainServer("both are off by default", async ({ gateway, notes }) => {
  await expect(new Client(gateway.url, "").get("/api/metrics")).rejects.toMatchObject({ status: 404 });
  await notes.agent.call("data_detail", NOTE, { traceparent: traceparent("3") });
  expect(notes.app.requests[0].headers.traceparent).toBeUndefined();
});

onPlainServer("each audit event has the id of the request that caused it", async ({ tenant, notes }) => {
  const idOf = ({ headers }) => headers.get("x-request-id");
  const proposal = await notes.agent.send("POST", "/tools/data_mutate", {
    ...NOTE,
    operation: "update",
    input: { title: "A title" },
  });
  const { plan } = proposal.body;
  const vote = await tenant.owner.send("POST", `/plans/${plan.id}/decision`, { verdict: "approve", hash: plan.hash });
  await notes.agent.ended(plan);

  const { events } = await tenant.owner.get("/audit");
  expect(events.filter(({ request_id }) => !request_id)).toEqual([]);
  const typesOf = (answer) =>
    events
      .filter(({ request_id }) => request_id === idOf(answer))
      .map(({ type }) => type)
      .sort();
  expect(typesOf(proposal)).toEqual([
    "call",
    "plan.ended",
    "plan.proposed",
    "run.admitted",
    "step.ended",
    "step.marked",
  ]);
  expect(typesOf(vote)).toEqual(["plan.approved", "plan.decided"]);
});
