import { expect, test } from "vitest";
import { reportText } from "@/lib/importer/report";
import { boolean, call, document, integer, listOf, object, pair, query, string } from "../../support/openapi";
import { imported } from "./helpers";

const task = object({ id: integer, name: string, done: boolean });
const change = object({ name: string });
const inPath = (name, schema = string, more = {}) => ({ name, in: "path", schema, ...more });
const withTask = (more) => document({ "/tasks/{id}": { get: call(task) }, ...more });
const withUpdate = (record, update, method = "patch") =>
  imported(document({ "/tasks/{id}": { get: call(record), [method]: update } }));

test.each([
  [object({ id: integer, ticket_id: integer }), integer, "{ticket_id:id}"],
  [object({ id: integer, ticket_id: string }), string, "{ticket_id}"],
  [object({ id: string, ticket_id: { ...string, format: "uuid" } }), string, "{ticket_id}"],
  [object({ ticket_id: integer, name: string }), integer, "{ticket_id}"],
])("{ticket_id} is the record's id, unless only the field of that name can be (%#)", (ticket, type, filled) => {
  const paths = { "/tickets/{ticket_id}": { get: call(ticket, { parameters: [inPath("ticket_id", type)] }) } };
  const { declared, said } = imported(document(paths));
  expect(declared("ticket").operations.detail.path).toBe(`/tickets/${filled}`);
  expect(said("guess").includes('ticket: "id" fills {ticket_id}.')).toBe(filled.includes(":"));
});

test.each([
  [inPath("project_id", integer), { project_id: "{project_id}" }],
  [inPath("project_id", string), { project_id: "{project_id:id}" }],
  [inPath("project_id", integer, { description: "The id or path of a project" }), { project_id: "{project_id:id}" }],
])("a parent that may be named by its path is matched by its id (%#)", (parameter, parent_match) => {
  const paths = {
    "/projects/{project_id}": { get: call(task, { parameters: [parameter] }) },
    ...pair("/projects/{project_id}/notes", object({ id: integer, project_id: integer })),
  };
  expect(imported(document(paths)).declared("note").parent_match).toEqual(parent_match);
});

test("a link belongs to the records at both of its ends", () => {
  const link = object({ id: integer, task_id: integer, task_to_id: integer, moved_task_id: integer });
  const { declared } = imported(withTask({ "/tasks/{id}/links": { get: call(listOf(link)) } }));
  expect(declared("link").parent_match).toEqual([{ task_id: "{task_id}" }, { task_to_id: "{task_id}" }]);
});

test.each([
  [{ operationId: "updateOrCreateTasks" }],
  [{ summary: "Upsert a task" }],
  [{ description: "Creates a task. If one of that name already exists, it is updated." }],
])("a POST that may take an existing record is an action, which Undo does not delete (%#)", (said) => {
  const { built } = imported(withTask({ "/tasks": { post: call(task, { body: change, ...said }) } }));
  expect(built("task").operations.create.supported).toBe(false);
  expect([...built("task").actions.values()].map(({ method }) => method)).toEqual(["POST"]);
});

test("routes with different kinds of id are not one record", () => {
  const paths = {
    "/groups/{name}": { get: call(task) },
    "/groups/{id}": { put: call(task, { body: change, operationId: "updateGroup" }), delete: call(null) },
    "/groups/by-id/{id}": { get: call(task, { operationId: "getGroupById" }) },
  };
  const operations = imported(document(paths)).contract.resources.map((each) => each.operations);
  expect(operations.map((each) => Object.values(each).map(({ path }: { path: string }) => path))).toEqual([
    ["/groups/{group_name:name}"],
    ["/groups/by-id/{group_id:id}", "/groups/{group_id:id}"],
  ]);
});

test("query parameters beside a body are input, but for a version, a mask and a secret", () => {
  const parameters = [
    query("notify", boolean),
    query("reason", string, { required: true }),
    query("api-version", string, { required: true }),
    query("updateMask"),
    query("access_token"),
  ];
  const { declared, said } = withUpdate(task, call(task, { body: change, parameters }));
  expect(declared("task").operations.update).toMatchObject({
    query: { "api-version": "1" },
    query_input: ["notify", "reason"],
    mask_param: "updateMask",
  });
  expect(declared("task").descriptor.mutation.update_input_schema.required).toEqual(["reason"]);
  expect(said("guess").join("\n")).toMatch(/"api-version" is always sent as "1", which is only the version of the doc/);
  expect(said("guess")).toContain("task: PATCH /tasks/{id} is sent without access_token in its query.");
});

test("an action's body may be a bare list", () => {
  const { declared } = imported(withTask({ "/tasks/{id}/labels": { put: call(null, { body: listOf(string) }) } }));
  expect(declared("task").descriptor.actions).toMatchObject([
    { body_field: "items", input_schema: { properties: { items: listOf(string) }, required: ["items"] } },
  ]);
});

test.each([
  ["/tasks/search", listOf(task), {}, true],
  ["/tasks:query", object({ results: listOf(task), total: integer }), {}, true],
  ["/tasks/archive", listOf(task), {}, false],
  ["/tasks/search_and_close", listOf(task), {}, false],
  ["/tasks/search", listOf(object({ job: string, eta: integer })), {}, false],
  ["/tasks/search", object({ id: integer, tasks: listOf(task) }), {}, false],
  ["/tasks/filter", listOf(task), { summary: "Save a filter" }, false],
])("POST %s is a read only if both its name and its answer say so (%#)", (path, answer, said, isRead) => {
  const { built, notes } = imported(withTask({ [path]: { post: call(answer, { body: change, ...said }) } }));
  const calls = [built("task").operations.list, ...built("task").actions.values()];
  const effects = calls.flatMap((each) => (each.supported ? each.effect : []));
  expect(effects).toEqual([isRead ? "read-only" : "non-idempotent"]);
  expect(reportText(notes).startsWith("POSTs that are taken to only read")).toBe(isRead);
});

const filters = { tasks: object({ name: object({ like_: string }) }), owners: object({ name: string }) };
const search = { ...filters, offset: integer, limit: integer, sort: { enum: ["NAME_ASC", "NAME_DESC"] } };
const searched = (count) =>
  withTask({
    "/tasks/filter": { post: call(listOf(task), { body: object({ ...search, include_secrets: boolean }) }) },
    "/tasks/count": { post: call(integer, { body: object({ ...count, include_secrets: boolean }) }) },
  });

test("a list by POST has its filters, sorts and paging in the body, and a count with the same filters", () => {
  const { declared, built } = imported(searched(filters));
  expect(declared("task").list).toEqual({
    filters: { name_like: { param: "/tasks/name/like_" } },
    sorts: { name: { asc: { "/sort": "NAME_ASC" }, desc: { "/sort": "NAME_DESC" } } },
  });
  expect(built("task").operations.list).toMatchObject({
    countPath: "/tasks/count",
    http: { pagination: { style: "offset", offset_param: "/offset", size_param: "/limit" } },
  });
  expect(imported(searched({})).built("task").operations.list).toMatchObject({ countPath: null });
});

test("importing again makes no write read-only", () => {
  const paths = (answer) => withTask({ "/tasks/search": { post: call(answer, { body: change }) } });
  const { built, said } = imported(paths(listOf(task)), { into: imported(paths(null)).contract });
  expect(said("read_only")).toEqual([]);
  expect(built("task").operations.list.supported).toBe(false);
  expect([...built("task").actions.values()].map(({ effect }) => effect)).toEqual(["non-idempotent"]);
});

test("an action that a later import takes for an update keeps its effect", () => {
  const paths = (list) =>
    document({ "/tasks": { get: call(list) }, "/tasks/{id}": { put: call(null, { body: change }) } });
  const earlier = imported(paths(listOf(object({ id: integer }))));
  expect(earlier.built("task").operations.update.supported).toBe(false);
  const { built } = imported(paths(listOf(task)), { into: earlier.contract });
  expect(built("task").operations.update).toMatchObject({ supported: true, effect: "non-idempotent" });
});

test("the habits that a document shows are declared, and each is reported", () => {
  const state = { ...string, enum: ["open", "closed"] };
  const written = {
    lockVersion: integer,
    version: string,
    state,
    body: string,
    price: { ...string, format: "decimal" },
    color: string,
    due: { ...string, description: "Send an empty string to clear it." },
    nick: { ...string, description: "Omitted if not set." },
    extras: { ...listOf(object({ id: integer, value: string })), description: "Those not listed are left unchanged." },
  };
  const owner = object({ id: integer, name: string });
  const names = { first_name: string, last_name: string };
  const record = object({ id: integer, ...written, ...names, closed_at: string, body_html: string, owner });
  const parameters = [{ name: "If-Match", in: "header", required: true }];
  const body = object({ ...written, notes: string, owner_id: integer });
  const { declared, built, said } = imported(
    document({
      "/tasks/{id}": { get: call(record), patch: call(object({ ok: boolean, saved: record }), { body, parameters }) },
      "/tasks/{id}/export": { post: { responses: { 202: { description: "Queued" } } } },
      "/owners": { get: call(listOf(owner)) },
    }),
  );
  expect(built("task").operations.update).toMatchObject({
    versionField: "lockVersion",
    ifMatch: "weak",
    http: { success: { at: "/ok" }, record_at: "/saved" },
  });
  expect(declared("task").descriptor).toMatchObject({
    display_field: "{first_name} {last_name}",
    actions: [{ key: "export", pending: { final: true } }],
    fields: {
      price: { compare: "number" },
      color: { compare: "color" },
      due: { clear_with: "" },
      nick: { absent_when_unset: true },
      extras: { merge_by: "id" },
      notes: { appends: true },
      closed_at: { follows: ["state"] },
      body_html: { follows: ["body"] },
      owner_id: { references: "owner", name_at: "/owner/name" },
    },
  });
  const report = said("guess").join("\n");
  for (const word of ["price", "color", "due", "nick", "extras", "notes", "closed_at", "lockVersion", "/ok", "202"])
    expect(report).toContain(word);
});

test("a user's own label is not taken for a version", () => {
  const record = object({ id: integer, version: string });
  const { built } = withUpdate(record, call(record, { body: object({ version: string }) }));
  expect(built("task").operations.update).toMatchObject({ versionField: null });
});

test.each([
  ["Act as this user.", { header: "Sudo", path: "/users/me", at: "/login" }],
  ["The id or username of a user.", undefined],
])("a header that names a person is checked, where one field can show it (%#)", (description, who_am_i) => {
  const securitySchemes = { sudo: { type: "apiKey", in: "header", name: "Sudo", description } };
  const paths = { "/users/me": { get: call(object({ id: integer, login: string })) } };
  expect(imported(document(paths, {}, { securitySchemes })).contract.who_am_i).toEqual(who_am_i);
});
