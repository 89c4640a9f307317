import { describe, expect } from "vitest";
import { test } from "@/tests/support/fixtures";
import { errorResult, textResult, type Wire } from "@/tests/support/mcp-server";
import { connectShop, rename, ship } from "./shop";

const widgets = { resource: "shop.widget" };
const status =
  (code: number, headers = {}) =>
  ({ response }: Wire) =>
    void response.writeHead(code, headers).end();
const progress = { method: "notifications/message", params: { level: "info", data: "Working" } };

/** What the server does with a call, and what the Step is then. The first five make the library call again. */
const ANSWERS: Record<string, [(wire: Wire) => unknown, string]> = {
  "asks for the call again": [() => ({ resultType: "input_required", requestState: "again" }), "unknown"],
  "says that the headers differ": [({ error }) => error(-32020, "Header mismatch"), "failed"],
  "answers 401": [status(401, { "www-authenticate": "Bearer" }), "failed"],
  "redirects to itself": [status(307, { location: "/mcp/" }), "failed"],
  "answers 421": [status(421), "failed"],
  "answers 503": [status(503), "unknown"],
  "resets the connection": [({ response }) => void response.destroy(), "unknown"],
  "ends its stream with no answer": [({ event, response }) => void [event(progress), response.end()], "unknown"],
  "reports an error": [() => errorResult("Out of stock"), "unknown"],
  "reports an error as a result": [() => textResult({ object: "error", status: 500, message: "Down" }), "unknown"],
  "reports a failure that the Contract knows": [() => errorResult("Invalid address"), "failed"],
  "rejects its own output": [({ error }) => error(-32602, "Output validation error"), "unknown"],
  "breaks its output schema": [() => ({ ...textResult("Done"), structuredContent: { parcel: "seven" } }), "succeeded"],
  "answers with a web page": [
    ({ response }) => void response.writeHead(200, { "content-type": "text/html" }).end("<p>"),
    "unknown",
  ],
};

describe.for([2025, 2026])("a server of %i", (generation) => {
  test("gets exactly one call, whatever it answers", async ({ tenant }) => {
    const mcp = { failure: [{ error: "Invalid" }] };
    const { run, server, tool } = await connectShop(tenant, { generation, mcp });
    tool("ship").outputSchema = { type: "object", properties: { parcel: { type: "integer" } } };
    const cases = Object.entries(ANSWERS).filter(([name]) => generation === 2026 || name !== "asks for the call again");
    const outcomes = {};
    for (const [to, [answer]] of cases) {
      tool("ship").run = (_, wire) => answer(wire);
      outcomes[to] = (await run({ ...ship, input: { to } })).status;
    }
    expect(outcomes).toEqual(Object.fromEntries(cases.map(([name, [, outcome]]) => [name, outcome])));
    expect(server.calls("ship").map(({ to }) => to)).toEqual(cases.map(([name]) => name));
  });

  test("that hangs is given up after the Connection's time", async ({ tenant }) => {
    const { agent, tool } = await connectShop(tenant, { generation, settings: { timeout_ms: 1_500 } });
    tool("list_widgets").run = () => new Promise(() => {});
    await expect(agent.call("data_query", widgets)).rejects.toMatchObject({
      code: "app_timeout",
      detail: expect.stringContaining("did not answer in 1500 ms"),
    });
  });

  test("that is down, or answers nonsense or too much, gives a clear error", async ({ tenant }) => {
    const { agent, server, tool } = await connectShop(tenant, { generation });
    const read = async () => (await agent.send("POST", "/tools/data_query", widgets)).body;
    const json =
      (body: string) =>
      ({ response }: Wire) =>
        void response.writeHead(200, { "content-type": "application/json" }).end(body);
    const faults = [
      [json("{nonsense"), "did not answer as its protocol demands"],
      [() => ({ content: "text" }), "did not answer as its protocol demands"],
      [() => textResult("[".repeat(200) + "]".repeat(200)), "past the limit"],
      [() => textResult("x".repeat(17 * 1024 * 1024)), "past the limit"],
    ];
    const healthy = tool("list_widgets").run;
    for (const [answer, words] of faults) {
      tool("list_widgets").run = (_, wire) => answer(wire);
      expect((await read()).detail).toContain(words);
    }
    tool("list_widgets").run = healthy;
    expect((await read()).records).toHaveLength(2);
    server.close();
    expect(await read()).toMatchObject({ code: "app_error", detail: expect.stringContaining("is down or broke off") });
  });
});

test("a server that lists tools without end is cut off", async ({ tenant }) => {
  const { agent, server } = await connectShop(tenant);
  let listed = 0;
  const page = () => Array.from({ length: 500 }, () => ({ name: `tool_${listed++}`, inputSchema: { type: "object" } }));
  server.intercept = ({ method }) => method === "tools/list" && { tools: page(), nextCursor: String(listed) };
  await expect(agent.call("data_query", widgets)).rejects.toMatchObject({
    detail: expect.stringContaining("more than 2000 tools"),
  });
  expect(listed).toBe(2_500);
});

test("a server that hangs holds up no other Connection", async ({ tenant, notes }) => {
  const { agent, server } = await connectShop(tenant);
  server.intercept = () => new Promise(() => {});
  let hasEnded = false;
  const hanging = agent.send("POST", "/tools/data_query", widgets).then(() => {
    hasEnded = true;
  });
  await expect.poll(() => server.messages.length).toBe(1);
  await notes.agent.call("data_query", { resource: "notes.note" });
  expect(hasEnded).toBe(false);
  server.close();
  await hanging;
});

test("an update that was written is a success, though the tool then reported an error", async ({ tenant }) => {
  const { run, tool, widgets } = await connectShop(tenant);
  tool("update_widget").run = (input) => Object.assign(widgets[0], input) && errorResult("The mail was not sent");
  expect(await run(rename("Sprocket"))).toMatchObject({ status: "succeeded" });
});

test("a write that is throttled is sent once more, after the wait", async ({ tenant }) => {
  const { run, tool, server } = await connectShop(tenant, { mcp: { throttled: [{ error: "Slow down" }] } });
  const answers = [status(429, { "retry-after": "0" }), () => errorResult("Slow down"), () => textResult("Shipped.")];
  tool("ship").run = (_, wire) => answers.shift()(wire);
  expect(await run(ship)).toMatchObject({ status: "succeeded" });
  expect(server.calls("ship")).toHaveLength(3);
});

describe("with sessions", () => {
  test("a forgotten one is opened again", async ({ tenant }) => {
    const { agent, run, server } = await connectShop(tenant, { generation: 2025 });
    await agent.call("data_query", widgets);
    server.sessions.clear();
    expect((await agent.call("data_query", widgets)).records).toHaveLength(2);
    server.sessions.clear();
    expect(await run(ship)).toMatchObject({ status: "succeeded" });
    expect(server.calls("ship")).toHaveLength(1);
  });

  test.for(["elicitation/create", "sampling/createMessage", "roots/list"])(
    "%s is declined",
    async (method, { tenant }) => {
      const { run, server, tool } = await connectShop(tenant, { generation: 2025 });
      const reply = () => server.messages.find(({ id }) => id === "asked");
      tool("ship").run = async (_, { event }) => {
        event({ id: "asked", method, params: {} });
        await expect.poll(reply).toBeDefined();
        return textResult("Shipped without asking.");
      };
      expect(await run(ship)).toMatchObject({ status: "succeeded" });
      expect(reply()).toMatchObject({ error: { code: -32601 } });
    },
  );

  test("an answer is taken up where its stream ended, without a second call", async ({ tenant }) => {
    const { run, server, tool } = await connectShop(tenant, { generation: 2025 });
    tool("ship").run = (_, { event, response }) => {
      const { id } = server.messages.at(-1);
      server.intercept = ({ headers }, resumed) =>
        void (headers["last-event-id"] === "first" && resumed.event({ id, result: textResult("Shipped.") }));
      event(progress, "first");
      response.end("retry: 10\n\n");
    };
    expect(await run(ship)).toMatchObject({ status: "succeeded", result: "Shipped." });
    expect(server.calls("ship")).toHaveLength(1);
  });
});
