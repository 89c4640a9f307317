import { expect } from "vitest";
import { test } from "@/tests/support/fixtures";

const resource = "notes.note";

test("arguments as models send them give the same answer as tidy ones", async ({ notes: { agent } }) => {
  const tidy = { resource, filter: { status: "draft" }, fields: ["title", "status"], limit: 2 };
  const { records } = await agent.call("data_query", tidy);
  expect(records).toHaveLength(2);
  for (const loose of [
    { filter: '{"status": "draft"}', fields: '["title", "status"]', limit: "2" },
    { filter: { status: ["draft"], tag: null }, fields: "title, status", parent: null, sort: null, cursor: null },
    { parent: "null", sort: "", search: "", cursor: "" },
    { parent: {} },
  ]) {
    expect((await agent.call("data_query", { ...tidy, ...loose })).records).toEqual(records);
  }
  const { record } = await agent.call("data_detail", { resource: "notes.comment", id: 1, parent: { note: 5 } });
  expect(record).toMatchObject({ id: 1, note_id: 5 });
});

test("so do a write's, down to its $step references", async ({ notes: { agent } }) => {
  const create = { resource, operation: "create", input: { title: "a" } };
  const comment = { resource: "notes.comment", operation: "create", input: { body: "b" } };
  const first = { $step: 0, path: "/id" };
  const tidy = [create, { ...comment, parent: { note: first } }, { resource, action: "submit", id: first, after: [1] }];
  const loose = [
    { resource, operation: "note.create", id: "", action: null, input: '{"title": "a"}' },
    { ...comment, operation: "CREATE", parent: { note: JSON.stringify(first) } },
    { resource, action: "note.submit", id: { $step: "0", path: "/id" }, after: "1" },
  ];
  const { plan } = await agent.call("data_mutate_batch", { items: tidy });
  expect((await agent.call("data_mutate_batch", { items: JSON.stringify(loose) })).plan).toMatchObject({
    id: plan.id,
    deduplicated: true,
  });
  expect((await agent.call("data_verify", { items: create })).items).toMatchObject([{ ok: true }]);
});

test("a value within a write's input never changes its type", async ({ notes }) => {
  await expect(notes.proposeUpdate(1, { title: 7, private: "true", tags: '["a"]', body: null })).rejects.toMatchObject({
    issues: [
      { path: "/input/title", message: "Must be a string." },
      { path: "/input/body", message: "Must be a string." },
      { path: "/input/tags", message: 'Must be a list, not the string "[\\"a\\"]".' },
      { path: "/input/private", message: 'Must be true or false, not the string "true".' },
    ],
  });
  const plan = await notes.proposeUpdate(1, { title: "007", body: '{"a": 1}' });
  expect(plan.steps[0].changes.map(({ after }) => after)).toEqual(["007", '{"a": 1}']);
});

test("a mistake that has no plain meaning is answered with the way to put it", async ({ notes: { agent } }) => {
  const update = { resource, operation: "update", id: "1" };
  for (const [tool, args, advice] of [
    ["data_describe", {}, "A name from data_catalog"],
    ["data_query", { resource, filters: {} }, 'Did you mean "filter"?'],
    ["data_query", { resource, status: "draft" }, 'put it within "filter"'],
    ["data_query", { resource, filter: "status=draft" }, 'such as {"status": "draft"}'],
    ["data_query", { resource: "notes.comment", parent: 5 }, 'such as {"note": "7"}'],
    ["data_mutate", { ...update, operation: "submit" }, "use data_action"],
    ["data_mutate", { ...update, title: "a" }, 'put it within "input"'],
    ["data_mutate", { ...update, input: { titel: "a" } }, 'Did you mean "title"?'],
    ["data_mutate", { ...update, input: { id: 1 } }, 'as "id", beside "input"'],
    ["data_mutate", { ...update, input: { status: "approved" } }, "These actions do: submit, approve, reject."],
    ["plan_list", { status: "awaiting" }, 'use "approval"'],
    ["data_querry", {}, 'Did you mean "data_query"?'],
  ]) {
    await expect(agent.call(tool, args)).rejects.toMatchObject({ detail: expect.stringContaining(advice) });
  }
});
