import { expect, test } from "vitest";
import { call, document, integer, listOf, object, pair, query, string } from "../../support/openapi";
import { imported } from "./helpers";

const named = object({ id: integer, name: string });
const header = (name) => ({ name, in: "header", required: true });

test.each([
  ["under two wrappers", object({ data: object({ ticket: named }) }), "/data/ticket"],
  ["as a list of one", object({ Tickets: listOf(named) }), "/Tickets/0"],
  ["as a bare list of one", listOf(named), "/0"],
])("a detail's record is found %s", (_, answer, record_at) => {
  const paths = { "/tickets": { get: call(listOf(named)) }, "/tickets/{TicketID}": { get: call(answer) } };
  const { contract, built } = imported(document(paths));
  expect(contract.resources).toHaveLength(1);
  expect(built("ticket").operations.detail).toMatchObject({ http: { record_at } });
});

test("a body's only member is no wrapper when the record has that field", () => {
  const seat = object({ id: integer, user: named });
  const paths = { "/seats": { get: call(listOf(seat)), post: call(seat, { body: object({ user: named }) }) } };
  expect(imported(document(paths)).built("seat").operations.create).toMatchObject({
    http: { body_at: "" },
    inputSchema: { properties: { user: named } },
  });
});

test("a secret that only a create answers with is hidden", () => {
  const made = object({ id: integer, key: string, signing_secret: string });
  const paths = { "/api_keys": { get: call(listOf(named)), post: call(made, { body: named }) } };
  expect(imported(document(paths)).declared("api_key").descriptor.fields).toMatchObject({
    key: { hidden: true },
    signing_secret: { hidden: true },
  });
});

test.each([
  [[query("first", integer), query("max", integer)], { style: "offset", offset_param: "first", size_param: "max" }],
  [[query("offset", string, { description: "The token of the next page." })], { style: "link" }],
  [[query("offset", string)], { style: "offset", offset_param: "offset" }],
])("paging goes by what a parameter is, and not only by its name (%#)", (parameters, pagination) => {
  const { list } = imported(document(pair("/things", named, parameters))).built("thing").operations;
  expect(list).toMatchObject({ http: { pagination } });
});

test.each([
  ['Recognized values are open, closed and all. Defaults to "open"', { state: "all" }],
  ["Return all things, or all that are open.", undefined],
])("a list asks for all states where the description offers that (%#)", (description, asked) => {
  const paths = pair("/things", named, [query("state", string, { description })]);
  expect(imported(document(paths)).declared("thing").list.query).toEqual(asked);
});

test("two parameters are never filled by one field", () => {
  const repo = object({ id: integer, name: string, owner: object({ id: integer, login: string }) });
  const parameters = ["org", "repo"].map((name) => ({ name, in: "path", schema: string }));
  const paths = { "/repos": { get: call(listOf(repo)) }, "/repos/{org}/{repo}": { get: call(repo, { parameters }) } };
  expect(imported(document(paths)).declared("repo").operations.detail.path).toBe(
    "/repos/{org:owner.login}/{repo:name}",
  );
});

test("an action's key is short, and a generated operationId gives way to a brief summary", () => {
  const paths = {
    "/files": { get: call(listOf(named)), delete: call(null), patch: call(null, { operationId: "files_bulk_update" }) },
    "/files/{id}": { get: call(named), post: call(named, { operationId: "post_files_id", summary: "Restore a file" }) },
  };
  expect([...imported(document(paths)).built("file").actions.keys()]).toEqual([
    "bulk_update",
    "remove",
    "restore_file",
  ]);
});

test("a key that is described only as a header is the credential, and is not left to a plain header", () => {
  const { hints } = imported(document(pair("/things", named, [header("Api-Key")])));
  expect(hints).toMatchObject({ credential: { type: "header", name: "Api-Key" }, headers: {}, needed_headers: [] });
});

test("a header that signing in needs beside the credential is asked for", () => {
  const securitySchemes = { token: { type: "http", scheme: "bearer" }, app: { ...header("X-App"), type: "apiKey" } };
  const { hints } = imported(
    document(pair("/things", named), {}, { securitySchemes, security: [{ token: [], app: [] }] }),
  );
  expect(hints).toMatchObject({ credential: { type: "bearer" }, needed_headers: ["X-App"] });
});

test("an operation is served with the rest when only its scheme is spelled otherwise", () => {
  const paths = { "/things": { get: call(listOf(named), { servers: [{ url: "https://desk.example" }] }) } };
  expect(imported(document(paths, {}, { servers: [{ url: "//desk.example" }] })).said("left_out")).toEqual([]);
});

test("a write that picks its records in the query takes that query, and is reported", () => {
  const parameters = [query("state", string)];
  const paths = {
    "/todos": {
      get: call(listOf(named), { parameters }),
      patch: call(named, { parameters, body: named }),
      delete: call(named, { parameters }),
    },
  };
  const { declared, said } = imported(document(paths));
  expect(declared("todo").descriptor.actions).toMatchObject([{ query_input: ["state"] }, { method: "DELETE" }]);
  for (const method of ["PATCH", "DELETE"])
    expect(said("guess")).toContain(`todo: ${method} /todos may change every record when it is given no filter.`);
});

test("a write is not offered without a query parameter by which it picks its records", () => {
  const parameters = [query("name", string)];
  const paths = {
    "/todos": { get: call(listOf(named), { parameters }), patch: call(named, { parameters, body: named }) },
  };
  expect(imported(document(paths)).said("left_out")).toEqual([
    'PATCH /todos: It picks records by "name" in its query, which cannot be sent, so it could change them all.',
  ]);
});

test("a parameter of any name that offers each field with and without a minus is a sort", () => {
  const choices = (...values) => listOf({ type: "string", enum: values });
  const parameters = [query("o", choices("-name", "name")), query("vote", choices("-1", "1"))];
  const { list } = imported(document({ "/books": { get: call(listOf(named), { parameters }) } })).declared("book");
  expect(list.sorts).toEqual({ name: { asc: { o: "name" }, desc: { o: "-name" } } });
  expect(Object.keys(list.filters)).toEqual(["vote"]);
});

test("a record's pk fills {id}", () => {
  const book = object({ pk: integer, name: string });
  const paths = { "/books/": { get: call(listOf(book)) }, "/books/{id}/": { get: call(book) } };
  expect(imported(document(paths)).declared("book").operations.detail.path).toBe("/books/{book_id:pk}/");
});

test("a generator's default title names no App", () => {
  const paths = { "/books": { get: call(listOf(named)) } };
  const { contract } = imported({ ...document(paths), info: { title: "OpenAPI definition", version: "v0" } });
  expect(contract).toMatchObject({ key: "app", name: "App" });
});

test("an undescribed sort in a pageable object takes its direction after a comma", () => {
  const pageable = object({ page: { ...integer, minimum: 0 }, size: integer, sort: listOf(string) });
  const paths = { "/books": { get: call(listOf(named), { parameters: [query("pageable", pageable)] }) } };
  expect(imported(document(paths)).declared("book").list.sorts.name).toEqual({
    asc: { sort: "name,asc" },
    desc: { sort: "name,desc" },
  });
});

test("a parameter in no known place is reported with its pointer", () => {
  const paths = pair("/books", named, [query("q"), query("name", string, { in: "Query" })]);
  expect(imported(document(paths)).said("fault")).toEqual([
    '/paths/~1books/get/parameters/1: Its "in" is "Query", so it is ignored. Write query, path, header or cookie.',
  ]);
});
