import { expect } from "vitest";
import { resource, test } from "@/tests/server/tools/small-app";
import { dumpOf } from "@/tests/support/dump";
import { reviewOf, statusesOf, undoOf, warningsOf } from "./helpers";

const large = (word: string, bytes = 20_000) => `${word} `.padEnd(bytes, "x");
const DIGEST = { $digest: expect.stringMatching(/^[\da-f]{64}$/), bytes: expect.any(Number) };
const anyInput = { type: "object", properties: { name: { type: "string" }, text: { type: "string" } } };

const docs = resource("doc", {
  descriptor: {
    fields: { id: { type: "integer" }, name: {}, text: {}, tags: { unordered: true } },
    mutation: { create_input_schema: anyInput, update_input_schema: anyInput },
    actions: [{ key: "publish", permission: "shop.doc.update", method: "POST", path: "/docs/{doc:id}/publish" }],
  },
});

/** An App whose every document has `fields`. `onWrite` is what it does unasked. */
async function open(shop, fields: object, onWrite = (_doc) => {}) {
  const stored = new Map();
  const docOf = (id: number) =>
    stored.get(id) ?? stored.set(id, { id, name: "Old", ...structuredClone(fields) }).get(id);
  const app = await shop({ resources: [docs] }, ({ method, path, text }) => {
    const doc = docOf(Number(path.split("/")[2] ?? 99));
    // It lists tags in another order each time.
    doc.tags?.reverse();
    if (method !== "GET") onWrite(Object.assign(doc, text && JSON.parse(text)));
    return { body: doc };
  });
  const propose = async (...items) => (await app.agent.call("data_mutate_batch", { items })).plan;
  return { ...app, docOf, propose };
}

const change = (id: number, input: object) => ({ resource: "shop.doc", operation: "update", id: String(id), input });
const rename = (id: number) => change(id, { name: "New" });
const publish = (id: number) => ({ resource: "shop.doc", action: "publish", id: String(id) });

test("a large value that a Step neither writes nor shows is stored once, in its result", async ({
  gateway,
  tenant,
  shop,
}) => {
  const text = large(tenant.slug);
  const app = await open(shop, { text });
  const copies = async () => (await dumpOf(gateway.services)).split(text).length - 1;
  const plan = await app.propose(rename(1));
  expect(await copies()).toBe(0);
  await tenant.approve(plan);
  expect((await app.agent.ended(plan)).steps).toMatchObject([{ result: { name: "New", text }, mismatches: [] }]);
  expect(await copies()).toBe(1);

  const path = `/plans/${plan.id}`;
  expect((await tenant.owner.get(`${path}?brief=true`)).plan.steps).toMatchObject([{ result: null, request: null }]);
  expect(await tenant.owner.get(`${path}/steps/0`)).toMatchObject({ result: { text }, request: { path: "/docs/1" } });
  expect((await tenant.owner.get(`${path}/steps/0/attempts`)).attempts).toMatchObject([{ result: { text } }]);
});

test("a digest notices a change, and takes no other order of an unordered list for one", async ({ tenant, shop }) => {
  const tags = Array.from({ length: 2_000 }, (_, at) => `tag ${at}`);
  const app = await open(
    shop,
    { text: large("old"), tags },
    (doc) => doc.id === 3 && Object.assign(doc, { text: "Cut" }),
  );
  const plan = await app.propose(publish(1), rename(3), publish(2));
  app.docOf(2).text = large("new");
  const drift = [{ field: "text", before: DIGEST, after: DIGEST }];
  expect(await warningsOf(tenant, plan)).toMatchObject([{ index: 2, drift }]);
  await tenant.approve(plan);
  expect((await app.agent.ended(plan)).steps).toMatchObject([
    { status: "succeeded" },
    { status: "succeeded", mismatches: [{ field: "text", expected: DIGEST, actual: "Cut", outside_diff: true }] },
    { status: "stale", drift },
  ]);
});

test("a large value that is written stays whole for the diff, later Steps and Undo", async ({ tenant, shop }) => {
  const [before, after] = [large("old"), large("new")];
  const app = await open(shop, { text: before });
  const plan = await app.propose(change(1, { text: after }), publish(1));
  expect(plan.steps[0].changes).toEqual([{ field: "text", before, after }]);
  await tenant.approve(plan);
  expect(statusesOf(await app.agent.ended(plan))).toEqual(["succeeded", "succeeded"]);
  const undo = await undoOf(tenant, plan);
  await tenant.approve(undo);
  await app.agent.ended(undo);
  expect(app.docOf(1).text).toBe(before);
});

test("a condition that reads a large value leaves its Step to a person", async ({ tenant, shop }) => {
  const app = await open(shop, { text: large("secret") });
  const when = 'record.text.startsWith("secret")';
  const [approve, reject] = [{ outcome: "approve" }, { outcome: "reject" }];
  const cases = [
    [[{ ...approve, when: `!(${when})` }], "awaiting"],
    [[{ ...approve, when: "record.text != null" }], "awaiting"],
    [[{ ...approve, when: "size(record) > 0" }], "awaiting"],
    [[{ ...approve, when }, reject], "awaiting"],
    [[{ ...reject, when }, approve], "awaiting"],
    [[{ ...reject, when }, reject], "rejected"],
    [[{ ...approve, when: 'has(record.text) && record.name == "Old"' }], "approved"],
  ] as const;
  for (const [at, [rules, approval]] of cases.entries()) {
    await tenant.apply({
      rules: rules.map((rule, index) => ({
        ...rule,
        name: `rule-${index}`,
        connections: ["shop"],
        operations: ["doc.update"],
      })),
    });
    const plan = await reviewOf(tenant.owner, await app.propose(rename(at + 1)));
    expect(plan, JSON.stringify(rules)).toMatchObject({
      approval,
      unchecked_rules: approval === "approved" ? [] : ["rule-0"],
    });
    if (approval !== "awaiting") continue;
    await tenant.approve(plan);
    expect(statusesOf(await app.agent.ended(plan))).toEqual(["succeeded"]);
  }
});

test("a result is cut to its share of the Plan's room, but for what a later Step takes from it", async ({
  tenant,
  shop,
}) => {
  const cells = Object.fromEntries(Array.from({ length: 1_000 }, (_, at) => [`cell ${at}`, "c".repeat(200)]));
  const app = await open(shop, { text: large("text", 200_000), notes: large("notes", 200_000) });
  const create = { resource: "shop.doc", operation: "create", input: { name: "Made" } };
  const copy = change(1, { text: { $step: 0, path: "/text" } });
  const plan = await app.propose(create, copy, ...Array(98).fill(create));
  Object.assign(app.docOf(99), { text: large("made", 200_000), ...cells });
  const steps = Array.from({ length: 98 }, (_, at) => ({ index: at + 2, excluded: true }));
  await tenant.approve((await tenant.owner.post(`/plans/${plan.id}/revise`, { hash: plan.hash, steps })).plan);
  await app.agent.ended(plan);

  const [made] = (await reviewOf(tenant.owner, plan)).steps;
  expect(made).toMatchObject({ result: { id: 99, name: "Made", notes: DIGEST, $rest: DIGEST } });
  expect(made.result_cut).toContain("too large");
  expect(app.docOf(1).text).toBe(large("made", 200_000));
});
