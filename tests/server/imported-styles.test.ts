import { json } from "node:stream/consumers";
import { expect, onTestFinished } from "vitest";
import { applyCorrections } from "@/lib/importer/correction";
import { test } from "../support/fixtures";
import { listen } from "../support/listen";
import { boolean, call, document, integer, listOf, object, pair, query, string } from "../support/openapi";
import { OWNER } from "../support/tenant";

const task = object({ id: integer, name: string });
const change = object({ name: string });
const TASK = { resource: "desk.task" };

/** Imports a document whose App answers with `answer(route, query, body)`, or 404 where that gives nothing. */
async function imported(tenant, paths, answer, headers = {}) {
  const writes: unknown[] = [];
  const app = await listen(async (request, response) => {
    const url = new URL(request.url ?? "", "http://app");
    if (url.pathname === "/openapi.json") return response.end(JSON.stringify(document(paths)));
    const body = request.method === "GET" ? null : await json(request);
    if (request.method !== "GET") writes.push([`${request.method} ${request.url}`, body]);
    const given = answer(`${request.method} ${url.pathname}`, url.searchParams, body);
    response
      .writeHead(given ? 200 : 404, { "content-type": "application/json", ...headers })
      .end(JSON.stringify(given));
  });
  onTestFinished(app.close);
  const { contract_json } = await tenant.owner.post("/contracts/import", { url: `${app.url}/openapi.json` });
  const given = { contract_json, base_url: app.url, secret: null };
  return {
    writes,
    async testRead() {
      const { results } = await tenant.owner.post("/contracts/test", given);
      const corrections = results.flatMap((each) => each.corrections);
      given.contract_json = JSON.stringify(applyCorrections(JSON.parse(contract_json), corrections));
      return { results, said: corrections.map(({ message }) => message) };
    },
    async connect() {
      const writable = JSON.parse(contract_json).resources.map(({ key }) => key);
      await tenant.owner.post("/connect", { ...given, writable, agent: "assistant" });
      return tenant.agent("assistant", { principal: OWNER });
    },
  };
}

const tasks = (count, more = (_) => ({})) =>
  Array.from({ length: count }, (_, at) => ({ id: at + 1, name: `Task ${at + 1}`, ...more(at + 1) }));

async function update(tenant, agent, input, address = { ...TASK, id: "2" }) {
  const { plan } = await agent.call("data_mutate", { ...address, operation: "update", input });
  const [step] = (await agent.ended(await tenant.approve(plan))).steps;
  expect(step).toMatchObject({ status: "succeeded", mismatches: [], error: null });
  return step;
}

const onRecord = (write) => ({ "/tasks/{id}": { get: call(task), ...write } });
const patches = listOf(object({ op: string, path: string, value: {} }));

const WRITES = {
  "a JSON Patch": [
    onRecord({ patch: call(null, { body: patches, type: "application/json-patch+json" }) }),
    ["PATCH /tasks/2", [{ op: "replace", path: "/name", value: "New" }]],
  ],
  "a list of one": [onRecord({ patch: call(null, { body: listOf(change) }) }), ["PATCH /tasks/2", [{ name: "New" }]]],
  "a wrapped list of one": [
    onRecord({ post: call(null, { body: object({ Tasks: listOf(change) }) }) }),
    ["POST /tasks/2", { Tasks: [{ name: "New" }] }],
  ],
  "a PUT on the collection": [
    { ...onRecord({}), "/tasks": { put: call(null, { body: task, summary: "Update a task" }) } },
    ["PUT /tasks", { id: 2, name: "New" }],
  ],
  "a PUT with an option that no record holds": [
    onRecord({ put: call(null, { body: object({ name: string, notify: boolean }) }) }),
    ["PUT /tasks/2", { name: "New" }],
  ],
  "a PUT of a record that is only in a list": [
    { "/tasks": { get: call(listOf(task)) }, "/tasks/{id}": { put: call(null, { body: change }) } },
    ["PUT /tasks/2", { name: "New" }],
  ],
};

for (const [name, [paths, sent]] of Object.entries(WRITES)) {
  test(`an update by ${name} has a true diff`, async ({ tenant }) => {
    const all = tasks(3);
    const app = await imported(tenant, paths, (route) => {
      if (route.startsWith("GET")) return { "GET /tasks": all, "GET /tasks/2": all[1] }[route];
      all[1].name = "New";
      return {};
    });
    const step = await update(tenant, await app.connect(), { name: "New" });
    expect(step.changes).toEqual([{ field: "name", before: "Task 2", after: "New" }]);
    expect(app.writes).toEqual([sent]);
  });
}

test("a record is missing from its list only if the whole list was seen", async ({ tenant }) => {
  const paths = {
    "/tasks": { get: call(object({ items: listOf(task), total: integer })) },
    "/tasks/{id}": { patch: call(null, { body: change }) },
  };
  let total = 3;
  const agent = await (await imported(tenant, paths, () => ({ items: tasks(3), total }))).connect();
  const read = () => agent.call("data_detail", { ...TASK, id: "9" });
  await expect(read()).rejects.toThrow("There is no such task");
  total = 50;
  await expect(read()).rejects.toThrow("not in the part of its list that could be read");
});

test("a record that only its parent holds is read from there", async ({ tenant }) => {
  const paths = {
    "/boards/{id}": { get: call(object({ id: integer, tasks: listOf(task) })) },
    "/boards/{id}/tasks/{task_id}": { patch: call(null, { body: change }) },
  };
  const board = { id: 1, tasks: tasks(3) };
  const app = await imported(tenant, paths, (route, _, body) =>
    route === "PATCH /boards/1/tasks/2" ? Object.assign(board.tasks[1], body) : board,
  );
  const step = await update(
    tenant,
    await app.connect(),
    { name: "New" },
    { ...TASK, id: "2", parent: { board_id: "1" } },
  );
  expect(step.changes).toEqual([{ field: "name", before: "Task 2", after: "New" }]);
});

test("a PUT sends back a reference by its id, and leaves out a value that it would refuse", async ({ tenant }) => {
  const role = (...choices) => ({ ...string, enum: choices });
  const record = object({ id: integer, name: string, role: role("user", "root"), team: task });
  const body = object({ name: string, role: role("user"), team: object({ id: integer }) });
  const all = tasks(2, (id) => ({ role: id === 1 ? "user" : "root", team: { id: 7, name: "Blue" } }));
  const app = await imported(
    tenant,
    { "/tasks/{id}": { get: call(record), put: call(null, { body }) } },
    (route, _, sent) => Object.assign(all[Number(route.at(-1)) - 1], sent && { name: sent.name }),
  );
  const agent = await app.connect();
  await update(tenant, agent, { name: "A" }, { ...TASK, id: "1" });
  expect((await update(tenant, agent, { name: "B" })).omitted).toEqual(["role"]);
  expect(app.writes).toEqual([
    ["PUT /tasks/1", { name: "A", role: "user", team: { id: 7 } }],
    ["PUT /tasks/2", { name: "B", team: { id: 7 } }],
  ]);
});

test("a JSON Patch whose example names an item patches a list item by item", async ({ tenant }) => {
  const body = listOf(object({ op: string, path: { ...string, example: "/cards/0" } }));
  const record = { id: 2, cards: ["a", "b"] };
  const paths = {
    "/tasks/{id}": { get: call(object({ id: integer, cards: listOf(string) })), put: call(null, { body }) },
  };
  const app = await imported(tenant, paths, (_, __, sent) =>
    Object.assign(record, sent && { cards: sent.map(({ value }) => value) }),
  );
  await update(tenant, await app.connect(), { cards: ["a", "c"] });
  expect(app.writes).toMatchObject([["PUT /tasks/2", [{ path: "/cards/0" }, { path: "/cards/1", value: "c" }]]]);
});

test("a list by POST that filters by id serves as the detail, and the test read calls only that", async ({
  tenant,
}) => {
  const paths = {
    "/tasks/search": { post: call(object({ tasks: listOf(task) }), { body: object({ ids: listOf(integer) }) }) },
    "/tasks/{id}": { patch: call(null, { body: change }) },
  };
  const all = tasks(3);
  const app = await imported(tenant, paths, (route, _, { ids, name }) =>
    route === "PATCH /tasks/2"
      ? Object.assign(all[1], { name })
      : { tasks: all.filter(({ id }) => ids?.includes(id) ?? true) },
  );
  expect((await app.testRead()).results).toMatchObject([{ outcome: "read", corrections: [] }]);
  expect(new Set(app.writes.map(([route]) => route))).toEqual(new Set(["POST /tasks/search"]));
  const step = await update(tenant, await app.connect(), { name: "New" });
  expect(step.changes).toEqual([{ field: "name", before: "Task 2", after: "New" }]);
});

function cursorPage(asked, hasCursor = true) {
  const start = Number(asked.get("starting_after")?.slice(1) ?? 0);
  const next = hasCursor && start + 10 < 26 ? { page: 2, starting_after: `c${start + 10}` } : null;
  return { data: tasks(26).slice(start, start + 10), total_count: 26, pages: { next } };
}

const pages = object({ next: object({ page: integer, starting_after: string }) });

for (const [source, list] of Object.entries({
  "the document": call(object({ data: listOf(task), pages }), { parameters: [query("starting_after")] }),
  "the test read": call(object({ data: listOf(task) })),
})) {
  test(`${source} shows a cursor that lies within "next"`, async ({ tenant }) => {
    const app = await imported(tenant, { "/tasks": { get: list } }, (_, asked) => cursorPage(asked));
    if (source === "the test read") await app.testRead();
    const { records } = await (await app.connect()).call("data_query", { ...TASK, limit: 50 });
    expect(records).toEqual(tasks(26));
  });
}

test("the test read says when a total shows records that it cannot reach", async ({ tenant }) => {
  const paths = { "/tasks": { get: call(object({ data: listOf(task) })) } };
  const app = await imported(tenant, paths, (_, asked) => cursorPage(asked, false));
  expect((await app.testRead()).results[0].message).toContain("The App counts 26 records and gave 10.");
});

test("the test read notices a display number that leads to another record", async ({ tenant }) => {
  // The number and the id of the record in the middle are the same.
  const all = [3, 2, 1].map((TaskNumber, at) => ({ Id: at + 1, TaskNumber, state: "open" }));
  const record = object({ Id: integer, TaskNumber: integer, state: string });
  const paths = { "/tasks": { get: call(listOf(record)) }, "/tasks/{TaskNumber}": { get: call(record) } };
  const app = await imported(tenant, paths, (route) => (route === "GET /tasks" ? all : all[Number(route.at(-1)) - 1]));
  expect((await app.testRead()).said).toEqual(['A record is found by its "Id".']);
});

test("the test read finds that a record belongs to its parent by a second field", async ({ tenant }) => {
  const paths = {
    ...pair("/tasks", task),
    "/tasks/{id}/links": { get: call(listOf(object({ id: integer, task_id: integer }))) },
  };
  const links = [
    { id: 8, task_id: 1, blocked_task: 5 },
    { id: 9, task_id: 6, blocked_task: 1 },
  ];
  const answers = { "GET /tasks": tasks(1), "GET /tasks/1": tasks(1)[0], "GET /tasks/1/links": links };
  const app = await imported(tenant, paths, (route) => answers[route]);
  await app.testRead();
  const { records } = await (await app.connect()).call("data_query", {
    resource: "desk.link",
    parent: { task_id: "1" },
  });
  expect(records).toEqual(links);
});

test("the test read finds the habits that only real answers show", async ({ tenant }) => {
  const fields = { due: string, price: string };
  const record = object({ id: integer, name: string, views: integer, ...fields });
  const parameters = [{ name: "If-Match", in: "header" }];
  const paths = {
    "/tasks": { get: call(object({ items: listOf(record) })) },
    "/tasks/{id}": { get: call(record), patch: call(null, { body: object(fields), parameters }) },
  };
  const all = tasks(3, (id) => ({ price: "150.00", views: 0, ...(id === 1 && { due: "soon" }) }));
  let views = 0;
  const answer = (route) =>
    route === "GET /tasks" ? { ok: true, items: all } : { ...all[Number(route.at(-1)) - 1], views: views++ };
  const app = await imported(tenant, paths, answer, { etag: 'W/"1"' });
  expect((await app.testRead()).said).toEqual([
    "A call has failed where /ok is false.",
    "The App takes If-Match and gives weak ETags, so those are sent.",
    "These changed between two reads, and so by themselves: views.",
    "A record leaves these out when they have no value: due.",
    '"price" is compared as a number.',
  ]);
});
