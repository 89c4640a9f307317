import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect } from "vitest";
import { TOOLS } from "@/lib/gateway/call-tool";
import { test } from "@/tests/support/fixtures";
import { asJson, damaged, oddText, samples, spoiled } from "@/tests/support/malformed";

const resource = "notes.note";
const update = { resource, operation: "update", id: "1", input: { title: "A title" } };
const items = [
  { resource, operation: "create", input: { title: "New", attendees: [{ name: "A guest" }] }, reason: "Why not" },
  {
    resource: "notes.comment",
    operation: "create",
    parent: { note: { $step: 0, path: "/id" } },
    input: { body: "First" },
  },
  { ...update, after: [0] },
  { resource, operation: "update", ids: ["3", "4"], input: { private: true } },
  { resource, action: "submit", where: { filter: { tag: "payments" }, search: "Checkout" } },
];

function soundCalls(plan_id: string, cursor: string) {
  return {
    data_catalog: { search: "note", limit: 5 },
    data_describe: { resource, operation: "update", locale: "ko" },
    data_query: { resource, filter: { status: "draft" }, sort: "-title", search: "a", fields: ["title"], limit: 2 },
    data_aggregate: { resource, filter: { status: "draft" }, search: "a", group_by: "tags", sum: ["id"] },
    data_detail: { resource: "notes.comment", parent: { note: "1" }, id: "1", fields: ["body"] },
    data_preview: { resource, action: "readiness", id: "1", input: {} },
    data_verify: { items },
    data_mutate: { ...update, reason: "A reason", dedupe_key: "a key", replaces: plan_id },
    data_action: { resource, action: "submit", id: "2", input: {}, reason: "A reason" },
    data_mutate_batch: { items, on_error: "continue" },
    plan_status: { plan_id, cursor },
    plan_list: { status: "pending", approval: "awaiting", cursor },
    plan_cancel: { plan_id },
    app_navigation_read: { include_guides: true, guide: "notes.review" },
  };
}

/** Sends each input, and gives those that the gateway failed on. Over MCP, a failure hides in an answer of 200. */
async function failuresOf<Input>(inputs: Input[], send: (input: Input) => Promise<{ status: number; body: unknown }>) {
  const failed = [];
  for (const input of inputs) {
    const { status, body } = await send(input);
    if (status === 500 || status === 503 || /internal_error|-32603/.test(JSON.stringify(body))) failed.push(input);
  }
  return failed;
}

test("no tool fails on spoiled arguments, and the audit log takes every call", async ({ notes, tenant }) => {
  const plan = await notes.proposeUpdate(3, { title: "A title" });
  const calls = soundCalls(plan.id, (await notes.agent.call("data_query", { resource, limit: 1 })).next_cursor);
  expect(Object.keys(calls)).toEqual(TOOLS.map(({ name }) => name));
  const inputs = Object.entries(calls).flatMap(([name, args]) =>
    samples(spoiled(args), 15, name).map((one) => [name, asJson(one)]),
  );
  expect(await failuresOf(inputs, ([name, body]) => notes.agent.send("POST", `/tools/${name}`, body))).toEqual([]);
  expect((await tenant.owner.get("/audit?type=call&limit=100")).events).toHaveLength(100);
  expect(notes.app.writes()).toEqual([]);
});

test("MCP does not fail on spoiled messages of either kind of revision", async ({ notes }) => {
  const clientInfo = { name: "a client", version: "1" };
  const call = { name: "data_detail", arguments: { resource, id: "1" } };
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientInfo": clientInfo,
    "io.modelcontextprotocol/clientCapabilities": {},
  };
  const message = (method: string, params: object) => ({ jsonrpc: "2.0", id: 1, method, params });
  const stateless = { "mcp-protocol-version": "2026-07-28", "mcp-method": "tools/call", "mcp-name": call.name };
  const sound = [
    [message("initialize", { protocolVersion: "2025-11-25", capabilities: {}, clientInfo }), {}],
    [message("tools/call", call), { "mcp-protocol-version": "2025-11-25" }],
    [[message("tools/list", {}), { ...message("ping", {}), id: 2 }], {}],
    [message("tools/call", { ...call, _meta }), stateless],
  ];
  const inputs = sound.flatMap(([body, headers]) =>
    samples(fc.oneof({ arbitrary: spoiled(body).map(asJson), weight: 4 }, damaged(asJson(body))), 30).map((text) => [
      text,
      headers,
    ]),
  );
  const accept = "application/json, text/event-stream";
  expect(
    await failuresOf(inputs, ([text, headers]) => notes.agent.send("POST", "/api/mcp", text, { accept, ...headers })),
  ).toEqual([]);
});

test("applying a spoiled configuration does not fail", async ({ notes, tenant }) => {
  const { apps, ...rest } = notes.configuration;
  const sound = {
    ...rest,
    customers: [{ key: "globex", name: "Globex", attributes: { entity: "le_globex" } }],
    assignments: [{ key: "notes", scope: "customer", owner: "globex", crn: tenant.crn("notes") }],
    rules: [
      {
        name: "two",
        operations: ["note.*"],
        when: "input.title == 'a'",
        outcome: "review",
        approvals: 2,
        approvers: { roles: ["owner"] },
        expires_after_seconds: 60,
      },
    ],
  };
  await tenant.owner.post("/apply?dry_run=true", sound);
  const inputs = [...samples(spoiled(sound), 80), ...samples(spoiled({ apps }), 20)].map(asJson);
  expect(await failuresOf(inputs, (body) => tenant.owner.send("POST", "/apply?dry_run=true", body))).toEqual([]);
});

test("nothing that an App answers makes a read or a proposal fail", async ({ notes }) => {
  const calls = [
    ["data_query", { resource }, await notes.direct.get("/notes?per_page=2")],
    ["data_detail", { resource, id: "1" }, await notes.direct.get("/notes/1")],
    ["data_mutate", update, await notes.direct.get("/notes/1")],
  ];
  const inputs = calls.flatMap(([name, args, sound]) => {
    const body = fc.oneof({ arbitrary: spoiled(sound).map(asJson), weight: 4 }, damaged(asJson(sound)));
    const header = fc.tuple(fc.constantFrom("link", "etag", "retry-after", "content-encoding"), oddText);
    const status = fc.constantFrom(200, 200, 200, 200, 200, 204, 302, 400, 429, 500);
    return samples(fc.record({ body, header, status, isPacked: fc.boolean() }), 25, name).map((answer) => ({
      name,
      args,
      ...answer,
    }));
  });
  const failed = await failuresOf(inputs, ({ name, args, body, header: [header, text], status, isPacked }) => {
    notes.app.clear();
    const headers = {
      [header]: encodeURI(text.toWellFormed()).slice(0, 500),
      ...(isPacked && { "content-encoding": "gzip" }),
    };
    notes.app.intercept({}, ({ respond }) => respond({ status, headers, body: isPacked ? gzipSync(body) : body }));
    return notes.agent.send("POST", `/tools/${name}`, args);
  });
  expect(failed).toEqual([]);
});
