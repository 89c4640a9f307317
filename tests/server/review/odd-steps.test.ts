import { expect, onTestFinished } from "vitest";
import { connectLedger, write } from "@/tests/ledger/connect";
import { test } from "@/tests/support/fixtures";
import { APPROVER } from "@/tests/support/notes";
import { connectPriceList } from "@/tests/support/price-list";

async function priceList(tenant, count = 12) {
  const list = await connectPriceList(tenant, count);
  onTestFinished(list.close);
  const review = async ({ id }) => (await tenant.owner.get(`/plans/${id}`)).plan;
  const revise = async ({ id, hash }, steps) => (await tenant.owner.post(`/plans/${id}/revise`, { hash, steps })).plan;
  const odd = async ({ id }) =>
    Object.fromEntries(
      (await tenant.owner.get(`/plans/${id}/warnings`)).warnings.flatMap(({ index, odd }) =>
        odd ? [[index, odd]] : [],
      ),
    );
  return {
    ...list,
    review,
    revise,
    odd,
    rises: (factor?: number) => list.products.map(({ id }) => list.rise(id, factor)),
  };
}

test("a batch says what it does, and each odd Step why it is odd", async ({ tenant }) => {
  const { propose, rises, update, odd, review, products } = await priceList(tenant, 20);
  const items = rises();
  const sound = await propose(items);
  expect(await odd(sound)).toEqual({});

  const wrong = [
    update(1, { price: 2100 }),
    update(2, { price: null }),
    update(3, { name: "Renamed" }),
    { resource: "prices.product", operation: "delete", id: "4" },
  ];
  const plan = await propose([...wrong, ...items.slice(4)]);
  expect(await odd(plan)).toEqual({
    0: "Price changes by × 105, where 16 other Steps have +5%.",
    1: "Price is emptied, unlike in 17 other Steps.",
    2: "It changes Name, unlike 18 other Steps.",
    3: "It is “delete”, where 19 other Steps are “update”.",
  });
  const sum = (values: number[]) => expect.closeTo(values.slice(4).reduce((a, b) => a + b));
  const total = { before: sum(products.map(({ price }) => price)), after: sum(items.map(({ input }) => input.price)) };
  expect((await review(plan)).batch).toEqual([
    { field: "price", words: "+5%", change: null, steps: items.map((_, at) => at).slice(4), total },
  ]);
});

test("a change that people turned down is odd when it comes back, and the rest of its batch is not", async ({
  tenant,
}) => {
  const { propose, rises, rise, revise, odd } = await priceList(tenant);
  const items = rises();
  await tenant.decide("reject", await propose(items));
  const again = await propose(items, { dedupe_key: "again" });
  expect(Object.values(await odd(again))).toEqual(
    items.map(() => "The same change was proposed before, and that Plan was rejected."),
  );
  await tenant.decide("reject", await revise(again, [{ index: 2, excluded: true }]));

  expect(await odd(await propose(items.slice(1)))).toEqual({
    1: "The same change was proposed before, and a reviewer left it out.",
  });
  expect(await odd(await propose([rise(3, 1.02)]))).toEqual({});
});

test("a Plan's page keeps what the agent proposed, and an edit that a rule would reject is refused", async ({
  tenant,
}) => {
  const { propose, update, revise, review } = await priceList(tenant);
  await tenant.apply({ rules: [{ name: "no-gifts", when: "input.price < 1", outcome: "reject" }] });
  const plan = await propose([update(1, { price: 9000 })]);
  await expect(revise(plan, [{ index: 0, input: { price: 0 } }])).rejects.toMatchObject({
    issues: [{ path: "/steps/0", message: expect.stringContaining('"no-gifts"') }],
  });
  expect(await review(plan)).toMatchObject({ approval: "awaiting", hash: plan.hash });

  await revise(await revise(plan, [{ index: 0, input: { price: 41 } }]), [{ index: 0, input: { price: 21 } }]);
  expect((await review(plan)).steps[0]).toMatchObject({
    changes: [{ before: 20, after: 21 }],
    proposed: { changes: [{ before: 20, after: 9000 }] },
  });
});

test("a replay judges what was proposed, and an ended Plan keeps the rule of its time", async ({ tenant, gateway }) => {
  const { propose, update, revise, review } = await priceList(tenant);
  await tenant.apply({ rules: [{ name: "one", outcome: "review" }] });
  const plan = await tenant.approve(
    await revise(await propose([update(1, { price: 9000 })]), [{ index: 0, input: { price: 21 } }]),
  );
  const small = {
    name: "small",
    connections: ["prices"],
    when: "input.price <= record.price * 1.1",
    outcome: "approve",
  };
  expect((await tenant.owner.post("/rules/replay", { rules: [small] })).outcomes).toEqual({
    approve: {},
    review: { changed: 1 },
    reject: {},
  });

  await tenant.apply({ rules: [{ name: "two", outcome: "review", approvals: 2 }] });
  expect(await review(plan)).toMatchObject({ steps: [{ rule: "one" }], requirements: [{ approvals: 1, received: 1 }] });
  // As version 0.1.0 stored it.
  await gateway.services.database.unsafe.plan.update({ where: { id: plan.id }, data: { appliedRules: null } });
  expect(await review(plan)).toMatchObject({ steps: [{ rule: null }], requirements: [] });
});

test("a voter can change to Reject, with notes that the agent reads", async ({ tenant }) => {
  const { propose, rise, agent } = await priceList(tenant);
  await tenant.apply({ rules: [{ name: "two", outcome: "review", approvals: 2 }] });
  const plan = await propose([rise(1), rise(2)]);
  expect((await tenant.approve(plan)).viewer).toMatchObject({ may_vote: false, may_reject: true });
  const reject = (notes) =>
    tenant.owner.post(`/plans/${plan.id}/decision`, { verdict: "reject", hash: plan.hash, notes });
  await expect(reject([{ index: 2, comment: "None" }])).rejects.toMatchObject({ issues: [{ path: "/notes/0/index" }] });
  await reject([{ index: 1, comment: "It is on sale." }]);
  expect(await agent.ended(plan)).toMatchObject({
    approval: "rejected",
    decisions: [{ verdict: "reject" }],
    steps: [{ comment: null }, { comment: "It is on sale." }],
  });
  const { events } = await tenant.owner.get(`/audit?plan_id=${plan.id}&type=plan.decided`);
  expect(events.map(({ outcome }) => outcome)).toEqual(["reject", "approve"]);
});

test("a Plan whose rule was eased says that it waits for one press", async ({ tenant }) => {
  const { propose, rise, review, agent } = await priceList(tenant);
  await tenant.apply({ rules: [{ name: "two", outcome: "review", approvals: 2 }] });
  const plan = await propose([rise(1)]);
  expect(await tenant.approve(plan)).toMatchObject({ needs_confirming: false });
  await tenant.apply({ rules: [] });
  expect(await review(plan)).toMatchObject({ needs_confirming: true, viewer: { may_vote: true, may_reject: true } });
  expect(await agent.ended(await tenant.approve(plan))).toMatchObject({ status: "completed" });
});

test("a title names no Step that was left out, and a search finds its words and its fields", async ({
  tenant,
  notes,
}) => {
  const { propose, rise, revise } = await priceList(tenant);
  await notes.proposeUpdate(1, { title: "Another Plan" });
  const plan = await revise(await propose([rise(1), rise(2)]), [{ index: 0, excluded: true }]);
  const title = "Update catalogue item “Product 2”";
  expect(plan.title).toBe(title);
  const found = async (search: string) =>
    (await tenant.owner.get(`/plans?${new URLSearchParams({ search })}`)).plans.map((each) => each.title);
  for (const search of [title, "catalogue", "update item", "PRICE product"])
    expect(await found(search)).toEqual([title]);
  expect(await found("catalogue title")).toEqual([]);
  expect(await (await tenant.join(APPROVER)).get("/plans?search=title")).toMatchObject({
    plans: [{ agent: "assistant" }],
  });
});

test("a Step that is settled as applied is a clean success, in the overview too", async ({ tenant }) => {
  const ledger = await connectLedger(tenant);
  onTestFinished(ledger.close);
  ledger.wire.intercept({ method: "PATCH" }, ({ reset }) => reset());
  const plan = await ledger.run(write.update(1, { name: "Renamed" }));
  expect(plan.steps[0]).toMatchObject({ status: "unknown", mismatches: [{ field: "name" }] });
  expect(plan.steps[0].error.detail).not.toMatch(/Try again|ECONN|UND_ERR/);

  await tenant.owner.post(`/plans/${plan.id}/steps/0/settle`, { outcome: "applied" });
  expect(await ledger.read(plan)).toMatchObject({
    status: "completed",
    steps: [{ status: "succeeded", error: null, mismatches: [] }],
  });
  const all = (series) => Object.assign({}, ...series.map(({ counts }) => counts));
  expect(all((await tenant.owner.get("/overview/plans")).ended)).toEqual({ completed: 1 });
  expect(all((await tenant.owner.get("/overview/apps")).apps[0].steps)).toEqual({ succeeded: 1 });
});

test("a rule is suggested for what people keep approving, and covers no more than they did", async ({ tenant }) => {
  const { propose, rise, update, agent, products } = await priceList(tenant, 24);
  const suggested = async () => (await tenant.owner.get("/rules/suggestions")).suggestions;
  for (let id = 1; id <= 10; id++) {
    expect(await suggested()).toEqual([]);
    await tenant.approve(await propose([rise(id, 1 + id / 100)]));
    await tenant.approve(await propose([{ resource: "prices.product", operation: "delete", id: String(id + 14) }]));
  }
  const [suggestion, ...others] = await suggested();
  expect(others).toEqual([]);
  expect(suggestion).toMatchObject({
    rule: {
      connections: [tenant.crn("prices")],
      operations: ["product.update"],
      budget: { steps: 10, per_seconds: 86_400 },
    },
    fields: ["Price"],
    approved_plans: 10,
    saved_reviews: 10,
  });
  expect((await tenant.owner.get("/rules")).rules).toEqual([]);

  await tenant.apply({ rules: [suggestion.rule] });
  expect(await suggested()).toEqual([]);
  const { price } = rise(12).input;
  const beyond = [
    [rise(12, 1.2)],
    [rise(12, 0.9)],
    [update(12, { price, name: "And this" })],
    [update(12, { name: "This" })],
    [rise(12), rise(13)],
  ];
  const waiting = [];
  for (const items of beyond) waiting.push(await propose(items));
  expect(waiting.map(({ approval }) => approval)).toEqual(beyond.map(() => "awaiting"));
  expect(await agent.ended(await propose([rise(12)]))).toMatchObject({ status: "completed" });
  expect(products[11].price).toBe(price);

  await tenant.apply({ rules: [] });
  expect(await suggested()).toHaveLength(1);
  await tenant.decide("reject", waiting[1]);
  expect(await suggested()).toEqual([]);
});
