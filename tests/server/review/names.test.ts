import { expect } from "vitest";
import { resource, test } from "@/tests/server/tools/small-app";
import { connectMcp } from "@/tests/support/mcp";
import { OWNER } from "@/tests/support/tenant";
import { memberWith, proposeBatch, reviewOf, revise } from "./helpers";

const STATES = [
  { id: 1, name: "New" },
  { id: 2, name: "Started" },
  { id: 5, name: "Closed" },
];
const ID = { type: "integer" };
const input = {
  type: "object",
  properties: { name: { type: "string" }, state_id: ID, owner_id: ID, blocks: ID, tags: { type: "array" } },
};

function contract({ person = {}, task = {}, display = "{first} {last}" } = {}) {
  const onlyList = { operations: { detail: undefined, update: undefined, delete: undefined } };
  return {
    resources: [
      resource("state", { descriptor: { display_field: "name" }, ...onlyList }),
      resource("tag", { descriptor: { display_field: "name" } }),
      resource("person", {
        descriptor: { display_field: display, fields: { id: ID, first: {}, last: {}, ...person } },
      }),
      resource("task", {
        descriptor: {
          display_field: "name",
          url_field: "/tasks/{id}/{name}",
          fields: {
            id: ID,
            name: { type: "string" },
            state_id: { references: "state" },
            owner_id: { references: "person" },
            blocks: { references: "task" },
            tags: { references: "tag", read_at: "/tags/*/id", name_at: "/tags/*/text" },
            ...task,
          },
          mutation: { create_input_schema: input, update_input_schema: input },
        },
      }),
      resource("remark", { parent: "task" }, "/tasks/{task}/remarks"),
    ],
  };
}

/** `app.answer` stands in for the App wherever it gives an answer. */
async function tracker(shop) {
  const tags = [
    { id: 8, text: "Urgent" },
    { id: 9, text: "Billing" },
  ];
  const app = { answer: (_path: string) => undefined, task: { name: "Fix a/b", state_id: 1, owner_id: 1, tags } };
  const server = await shop(contract(), async ({ method, path, text }) => {
    const answer = await app.answer(path);
    if (answer) return answer;
    const [, collection, id] = path.split("/");
    if (collection === "states") return { body: STATES };
    if (collection === "persons") return { body: { id: Number(id), first: `Ann${id}`, last: "Lee" } };
    if (method === "PATCH") Object.assign(app.task, JSON.parse(text));
    return collection === "tasks" ? { body: { id: Number(id), ...app.task } } : undefined;
  });
  const lookups = () => server.requests.map(({ path }) => path).filter((path) => !path.startsWith("/tasks"));
  return Object.assign(app, server, { lookups });
}

const update = (id, input) => ({ resource: "shop.task", operation: "update", id: String(id), input });
const namesOf = async (member, plan) => (await reviewOf(member, plan)).steps.map((step) => step.names);

test("names come from the record, a detail or a list, each read once, and outlast the App", async ({
  tenant,
  shop,
}) => {
  const app = await tracker(shop);
  const change = { state_id: 5, owner_id: 2, tags: [9] };
  const plan = await proposeBatch(app, [update(1, change), update(2, change)]);
  expect(app.lookups().sort()).toEqual(["/persons/1", "/persons/2", "/states"]);
  expect(JSON.stringify(plan)).not.toMatch(/Lee|Closed/);

  await app.close();
  const fields = {
    state_id: { 1: "New", 5: "Closed" },
    owner_id: { 1: "Ann1 Lee", 2: "Ann2 Lee" },
    tags: { 8: "Urgent", 9: "Billing" },
  };
  const { steps } = await reviewOf(tenant.owner, plan);
  expect(steps.map((step) => step.names)).toEqual(Array(2).fill({ fields, parents: {}, incomplete: false }));
  expect(steps[0].record_url).toBe(`${app.origin}/tasks/1/Fix%20a%2Fb`);
  expect((await tenant.owner.get(`/plans/${plan.id}/names`)).steps).toEqual(
    [0, 1].map((index) => ({ index, names: fields })),
  );
});

test("parents and records that the Plan creates are named, and follow an edit", async ({ tenant, shop }) => {
  const app = await tracker(shop);
  const created = { $step: 0, path: "/id" };
  const remark = (task) => ({ resource: "shop.remark", operation: "create", parent: { task }, input: {} });
  const proposed = await proposeBatch(app, [
    { resource: "shop.task", operation: "create", input: { name: "Draft" } },
    update(1, { blocks: created, owner_id: created, name: { $step: 0, path: "/name" } }),
    remark(created),
    remark("1"),
  ]);
  expect(app.requests.filter(({ path }) => path === "/tasks/1")).toHaveLength(1);
  const plan = await revise(tenant.owner, proposed, [{ index: 0, input: { name: "Final", state_id: 2 } }]);
  expect((await namesOf(tenant.owner, plan)).map(({ fields, parents }) => [fields, parents])).toEqual([
    [{ state_id: { 2: "Started" } }, {}],
    // A task's id is no person's, so it does not lend the owner its name.
    [{ blocks: { "$step0/id": "Final" }, owner_id: { 1: "Ann1 Lee" } }, {}],
    [{}, { task: "Final" }],
    [{}, { task: "Fix a/b" }],
  ]);
});

test.for([
  ["many records", undefined, 12],
  ["a rate limit", { status: 429, headers: { "retry-after": "60" } }, 2],
  ["an App that never answers", new Promise(() => {}), 2],
])(
  "with %s, a proposal reads few names, and the review finds and keeps the rest",
  async ([, answer, reads], { tenant, shop }) => {
    const app = await tracker(shop);
    app.answer = (path) => (path.startsWith("/persons") ? answer : undefined);
    const plan = await proposeBatch(
      app,
      Array.from({ length: 20 }, (_, at) => update(at + 1, { owner_id: at + 2 })),
    );
    expect(app.lookups()).toHaveLength(reads);
    expect((await namesOf(tenant.owner, plan))[19].incomplete).toBe(true);

    app.answer = () => undefined;
    const owner_id = { 1: "Ann1 Lee", 21: "Ann21 Lee" };
    expect((await tenant.owner.get(`/plans/${plan.id}/names`)).steps[19]).toEqual({ index: 19, names: { owner_id } });
    const review = await reviewOf(tenant.owner, plan);
    expect([review.hash, review.steps[19].names]).toMatchObject([
      plan.hash,
      { fields: { owner_id }, incomplete: false },
    ]);
  },
);

test("drift is named in a warning, in Needs attention and in the finished Plan", async ({ tenant, shop }) => {
  const app = await tracker(shop);
  const plan = await proposeBatch(app, [update(1, { state_id: 5 })]);
  app.task.state_id = 2;
  const { warnings } = await tenant.owner.get(`/plans/${plan.id}/warnings`);
  expect(warnings[0].names).toEqual({ state_id: { 1: "New", 2: "Started" } });
  await tenant.approve(plan);
  await app.agent.ended(plan);
  expect((await tenant.owner.get(`/plans/${plan.id}/steps/0/record`)).names.owner_id).toEqual({ 1: "Ann1 Lee" });

  await app.close();
  const fields = { state_id: { 1: "New", 2: "Started", 5: "Closed" } };
  expect((await tenant.owner.get("/attention")).steps[0].names.fields).toEqual(fields);
  expect((await namesOf(tenant.owner, plan))[0].fields).toEqual(fields);
});

test("a name is read only if the agent may read it", async ({ tenant, shop }) => {
  const app = await tracker(shop);
  const [policy] = app.configuration.policies;
  const deny = { ...policy.statements[0], effect: "deny", operations: ["person.*", "state.list"] };
  await tenant.apply({ policies: [{ ...policy, statements: [...policy.statements, deny] }] });
  const plan = await proposeBatch(app, [update(1, { state_id: 5, owner_id: 2 })]);
  expect([(await tenant.owner.get(`/plans/${plan.id}/names`)).steps, app.lookups()]).toEqual([[], []]);
});

test("a chat's card is told only the names that its agent may read now, and only of its own Plans", async ({
  tenant,
  shop,
}) => {
  const app = await tracker(shop);
  const plan = await proposeBatch(app, [update(1, { state_id: 5, owner_id: 2, tags: [9] })]);
  async function wordsFor(agent) {
    const client = await connectMcp(agent);
    const uri = `countersign://plans/${plan.id}/words?steps=0`;
    return JSON.parse((await client.readResource({ uri }).finally(() => client.close())).contents[0].text);
  }
  expect(Object.keys((await wordsFor(app.agent)).names[0].fields).sort()).toEqual(["owner_id", "state_id", "tags"]);

  const [policy] = app.configuration.policies;
  const deny = { ...policy.statements[0], effect: "deny", operations: ["person.*", "tag.list", "tag.detail"] };
  await tenant.apply({ policies: [{ ...policy, statements: [...policy.statements, deny] }] });
  expect((await wordsFor(app.agent)).names[0].fields).toEqual({ state_id: { 1: "New", 5: "Closed" } });
  await expect(wordsFor(await tenant.agent("assistant", { principal: OWNER }))).rejects.toThrow(/no such Plan/i);
});

test("a kept name is shown only to readers of its Resource, and not once its field is hidden", async ({
  tenant,
  shop,
}) => {
  const app = await tracker(shop);
  const plan = await proposeBatch(app, [update(1, { state_id: 5, owner_id: 2, tags: [] })]);
  app.task.state_id = 2;
  await tenant.approve(plan);
  await app.agent.ended(plan);
  const seenBy = async (member) => {
    const paths = [`/plans/${plan.id}`, `/plans/${plan.id}/names`, "/attention"];
    const text = JSON.stringify(await Promise.all(paths.map((path) => member.get(path))));
    return ["Closed", "Lee", "Urgent"].filter((name) => text.includes(name));
  };
  const readerOf = (name, ...keys) =>
    memberWith(tenant, name, ["plans.read", ...keys.map((key) => `shop.${key}.read`)]);
  expect(await seenBy(tenant.owner)).toEqual(["Closed", "Lee", "Urgent"]);
  expect(await seenBy(await readerOf("some", "task", "state"))).toEqual(["Closed"]);
  expect(await seenBy(await readerOf("others", "state", "person", "tag"))).toEqual([]);

  const hiding = contract({ person: { last: { hidden: true } }, display: "first", task: { text: { hidden: true } } });
  await tenant.apply({ apps: [{ ...app.configuration.apps[0], ...hiding }] });
  expect(await seenBy(tenant.owner)).toEqual(["Closed"]);
});

test("a label from a template leaves the queue and its search once a part is hidden", async ({ tenant, shop }) => {
  const app = await tracker(shop);
  await proposeBatch(app, [{ resource: "shop.person", operation: "delete", id: "3" }]);
  const titles = async (query) => (await tenant.owner.get(`/plans?${query}`)).plans.map(({ title }) => title);
  expect(await titles("search=Lee")).toEqual(["Delete person “Ann3 Lee”"]);
  const hiding = contract({ person: { last: { hidden: true } }, display: "first" });
  await tenant.apply({ apps: [{ ...app.configuration.apps[0], ...hiding }] });
  expect([await titles(""), await titles("search=Lee")]).toEqual([["Delete person"], []]);
});
