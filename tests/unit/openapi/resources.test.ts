import { expect, test } from "vitest";
import { boolean, call, document, integer, listOf, object, pair, query, string } from "../../support/openapi";
import { imported } from "./helpers";

const named = object({ id: integer, name: string });
const inPath = (name, schema, description?) => ({ name, in: "path", required: true, schema, description });

test.each([
  ["id", integer, { id: integer }, "id"],
  ["thingId", string, { id: string, name: string }, "id"],
  ["index", integer, { id: integer, number: integer }, "number"],
  ["thing_iid", integer, { id: integer, iid: integer }, "iid"],
  ["username", string, { id: integer, login: string }, "login"],
  ["thing", string, { id: integer, slug: string }, "slug"],
  ["Sid", string, { sid: string }, "sid"],
  ["id", string, { thing_id: string }, "thing_id"],
  ["user_id", integer, { id: integer, user: named }, "user.id"],
])("the parameter {%s} is filled by the right field", (name, schema, fields, field) => {
  const record = object(fields);
  const paths = {
    "/things": { get: call(listOf(record)) },
    [`/things/{${name}}`]: { get: call(record, { parameters: [inPath(name, schema)] }) },
  };
  const [param] = imported(document(paths)).built("thing").idFields;
  expect(param?.field ?? param?.name).toBe(field);
});

test("nested Resources use one name for each parameter, however the document spells it", () => {
  const { declared } = imported(
    document({
      ...pair("/projects", named),
      ...pair("/projects/{project_pk}/tasks", object({ id: integer, project_id: integer })),
    }),
  );
  expect(declared("task")).toMatchObject({
    parent: "project",
    parent_match: { project_id: "{project_id}" },
    operations: { detail: { path: "/projects/{project_id}/tasks/{task_id:id}" } },
    descriptor: { fields: { project_id: { references: "project" } } },
  });
});

test.each([
  [{ post_id: integer }, true],
  [{}, false],
])("a nested list borrows shallow routes only if records name their parent", (tie, isBorrowed) => {
  const comment = object({ id: integer, body: string, ...tie });
  const { contract, built } = imported(
    document({
      ...pair("/posts", named),
      "/posts/{post_id}/comments": { get: call(listOf(comment)) },
      "/comments/{id}": { get: call(comment), delete: call(null) },
    }),
  );
  const nested = contract.resources.find((each) => each.parent === "post");
  expect(built(nested.key).operations.delete.supported).toBe(isBorrowed);
  expect(contract.resources).toHaveLength(isBorrowed ? 2 : 3);
});

test("a record that holds a list is no list, and a lone record is a Resource", () => {
  const order = object({ number: integer, total: integer, items: listOf(named) });
  const settings = object({ theme: string });
  const { built } = imported(
    document({
      "/orders/search": { get: call(object({ data: listOf(order) })) },
      "/orders/{number}": { get: call(order) },
      "/settings": { get: call(settings), patch: call(settings, { body: settings }) },
    }),
  );
  expect(built("order").operations).toMatchObject({
    list: { path: "/orders/search" },
    detail: { path: "/orders/{order_number:number}" },
  });
  expect(built("setting").operations.update).toMatchObject({ supported: true, takesId: false });
});

test("what fits no standard operation is an action or a tool, and only a harmless GET skips approval", () => {
  const { built } = imported(
    document({
      ...pair("/jobs", named),
      "/jobs/{id}:cancel": { post: call(null) },
      "/jobs/{id}/read": { post: call(null) },
      "/jobs/{id}/restart": { get: call(named) },
      "/jobs/{id}/tags/{tag}": { delete: call(null) },
      "/jobs/stats": { get: call(object({ running: integer })) },
      "/ping": { get: call(object({ up: boolean }), { operationId: "ping" }) },
    }),
  );
  const summary = (key) =>
    [...built(key).actions.values()].map((each) => [
      each.permissions[0],
      each.effect,
      each.takesId,
      ...each.inputParams,
    ]);
  expect(summary("job")).toEqual([
    ["desk.job.cancel", "non-idempotent", true],
    ["desk.job.post_read", "non-idempotent", true],
    ["desk.job.restart", "non-idempotent", true],
    ["desk.job.remove_tags", "non-idempotent", true, "tag"],
    ["desk.job.stats", "read-only", false],
  ]);
  expect(summary("tool")).toEqual([["desk.tool.ping", "read-only", false]]);
});

test("filters, sorts and search keep their spelling on the wire", () => {
  const parameters = [
    query("filter[tags]", listOf(string), { explode: false }),
    query("kind", listOf(string)),
    query("created", { anyOf: [object({ gte: integer }), integer] }, { style: "deepObject" }),
    query("state", { enum: ["open", "all"] }),
    query("sort", { enum: ["name"] }),
    query("direction", { enum: ["ASC", "DESC"] }),
    query("api-version", string, { required: true }),
    ...["q", "fields", "api_key", "sudo"].map((name) => query(name)),
  ];
  expect(imported(document(pair("/things", named, parameters))).declared("thing").list).toEqual({
    query: { "api-version": "1", state: "all" },
    search: { param: "q" },
    filters: {
      tags: { param: "filter[tags]", join: ",", schema: listOf(string) },
      kind: { schema: listOf(string) },
      created: { schema: integer },
      created_gte: { param: "created[gte]", schema: integer },
      state: { schema: { type: "string", enum: ["open", "all"] } },
    },
    sorts: { name: { asc: { sort: "name", direction: "ASC" }, desc: { sort: "name", direction: "DESC" } } },
  });
});

test("a written field is read back where the record holds it", () => {
  const record = object({
    id: integer,
    status: named,
    tags: listOf(named),
    owners: listOf(object({ id: integer, login: string })),
    due_on: string,
  });
  const body = object({
    status_id: integer,
    tag_ids: listOf(integer),
    owners: listOf(string),
    DueOn: string,
    note: { ...string, writeOnly: true },
  });
  const paths = { ...pair("/tags", named), "/tickets/{id}": { get: call(record), patch: call(record, { body }) } };
  expect(imported(document(paths)).declared("ticket").descriptor.fields).toMatchObject({
    status_id: { read_at: "/status/id" },
    tag_ids: { read_at: "/tags/*/id", unordered: true, references: "tag" },
    owners: { read_at: "/owners/*/login" },
    DueOn: { read_at: "/due_on" },
    note: { write_only: true },
  });
});

test("secrets are hidden at any depth, and words about them are not", () => {
  const record = object({
    id: integer,
    apiKey: string,
    has_password: boolean,
    token_type: string,
    owner: object({ password_hash: string }),
  });
  const { declared } = imported(
    document({ ...pair("/users", record), ...pair("/api_keys", object({ id: integer, key: string })) }),
  );
  const hidden = (key) =>
    Object.keys(declared(key).descriptor.fields).filter((name) => declared(key).descriptor.fields[name].hidden);
  expect(hidden("user")).toEqual(["apiKey", "password_hash"]);
  expect(hidden("api_key")).toEqual(["key"]);
});

test("a write is safe to repeat only where the document gives a key, and a PUT replaces", () => {
  const keyed = { body: named, parameters: [{ name: "Idempotency-Key", in: "header" }] };
  const { built } = imported(
    document({
      "/bills": { get: call(listOf(named)), post: call(named, keyed) },
      "/notes": { post: call(named, { body: named }) },
      "/notes/{id}": {
        get: call(named),
        put: call(named, { body: named, parameters: [{ name: "If-Match", in: "header" }] }),
      },
    }),
  );
  expect(built("bill").operations.create).toMatchObject({
    effect: "idempotent",
    idempotency: { carrier: "Idempotency-Key" },
  });
  expect(built("note").operations).toMatchObject({
    create: { effect: "non-idempotent" },
    update: { effect: "reconcilable", replaces: true, ifMatch: true },
  });
});

test("each operation that is left out is reported with its reason", () => {
  const { said, contract } = imported(
    document({
      ...pair("/users", named),
      "/users/{id}/photo": {
        head: call(null),
        post: call(null, { body: object({ file: { ...string, format: "binary" } }), type: "multipart/form-data" }),
      },
      "/users/bulk": { post: call(null, { body: listOf(named) }) },
      "/users/invite": { post: call(null, { body: object({ password: string }, { required: ["password"] }) }) },
      "/users/merge": { post: call(null, { body: { $ref: "other.yaml#/Merge" } }) },
      "/oauth/token": { post: call(named) },
    }),
  );
  expect(said("left_out")).toEqual([
    "HEAD /users/{id}/photo: A Contract has no use for this method.",
    "POST /users/{id}/photo: It uploads a file.",
    'POST /users/invite: It needs "password", which looks like a secret. A Plan would store and show it.',
    "POST /users/merge: Its body is described by other.yaml#/Merge, which is not in the document.",
    "POST /oauth/token: It seems to take or hand out a secret.",
  ]);
  expect(contract.not_offered).toHaveLength(4);
  expect(contract.not_offered).toContainEqual({ name: "POST /users/{id}/photo", reason: "It uploads a file." });
  expect(said("fault")).toEqual([
    expect.stringMatching(/^\/paths\/~1users~1merge\/post.* is external, and is never fetched/),
  ]);
});
