import { expect } from "vitest";
import { memberWith } from "@/tests/server/review/helpers";
import { resource, test } from "@/tests/server/tools/small-app";

const ITEM = {
  id: 1,
  name: "Chair",
  price: "10.00",
  tags: ["a"],
  extras: [
    { id: 1, value: "x" },
    { id: 2, value: "y" },
  ],
  log: "Made.",
  owner: 7,
  lockVersion: 1,
  slug: "chair",
  conversion_rate: 1,
  updated_at: "2026-01-01T10:00:00Z",
  changed: "2026-01-01T10:00:00Z",
};
const WRITABLE = ["name", "price", "tags", "extras", "log", "owner", "lockVersion", "updated_at", "nickname"];
const anyOf = (names: string[]) => Object.fromEntries(names.map((name) => [name, {}]));
const contract = {
  resources: [
    resource("item", {
      descriptor: {
        fields: anyOf([...Object.keys(ITEM), "nickname"]),
        mutation: {
          create_input_schema: { type: "object" },
          update_input_schema: { type: "object", properties: anyOf(WRITABLE) },
        },
        actions: [{ key: "ship", permission: "shop.item.update", method: "POST", path: "/items/{item:id}/ship" }],
      },
    }),
  ],
};

const update = (input) => ({ resource: "shop.item", operation: "update", id: "1", input });
const create = (name) => ({ resource: "shop.item", operation: "create", input: { name } });
const renames = [update({ name: "Lamp" }), update({ name: "Desk" })];
/** A write that stores what `change` makes of the body, and answers with no body. */
const storing = (change) => (item, body) => void Object.assign(item, change(body, item));

/** For each habit: what the App does with a write, two such writes, and how the second ends once it is corrected. */
const HABITS = {
  "how a number is written": [
    storing(({ price }) => ({ price: Number(price).toFixed(2) })),
    [update({ price: "150" }), update({ price: "7.5" })],
  ],
  "order of its own": [
    storing(({ tags }) => ({ tags: tags.toSorted() })),
    [update({ tags: ["c", "b"] }), update({ tags: ["e", "d"] })],
  ],
  "merges the items": [
    storing(({ extras: [new_] }, item) => ({ extras: item.extras.map((old) => (old.id === new_.id ? new_ : old)) })),
    [update({ extras: [{ id: 1, value: "p" }] }), update({ extras: [{ id: 2, value: "q" }] })],
  ],
  "overwrites nothing": [
    storing(({ log }, item) => ({ log: `${item.log}\n${log}` })),
    [update({ log: "Sold." }), update({ log: "Sent." })],
  ],
  "ignores a null": [
    storing(({ owner }) => (owner === "" ? { owner: null } : {})),
    ["a", "b"].map((dedupe_key) => ({ ...update({ owner: null }), dedupe_key })),
  ],
  "refuses a null": [
    (item, { owner }) =>
      owner === "" ? void Object.assign(item, { owner: null }) : { status: 422, body: { message: "May not be null" } },
    ["a", "b"].map((dedupe_key) => ({ ...update({ owner: null }), dedupe_key })),
  ],
  "leaves “nickname” out": [storing((body) => body), [update({ nickname: "Al" }), update({ nickname: "Bo" })]],
  "“updated_at” with every write": [
    storing((body) => ({ ...body, updated_at: `2026-02-0${body.name === "Lamp" ? 1 : 2}T10:00:00Z` })),
    renames,
  ],
  "version in “lockVersion”": [storing((body, item) => ({ ...body, lockVersion: item.lockVersion + 1 })), renames],
  "with every write": [
    storing((body) => ({ ...body, changed: `2026-02-0${body.name.length - Number(body.name === "Lamp")}T10:00:00Z` })),
    renames,
  ],
  "when “name” is written": [storing(({ name }) => ({ name, slug: name.toLowerCase() })), renames],
  "seems to clear the fields": [storing((body) => ({ owner: null, ...body })), renames],
  "keep the record's version": [
    (item, body) =>
      body.lockVersion === item.lockVersion
        ? void Object.assign(item, body, { lockVersion: item.lockVersion + 1 })
        : { status: 409, body: { message: "The lockVersion is stale" } },
    renames,
  ],
  "without the record's ETag": [
    (item, body, { headers }) => (headers["if-match"] === 'W/"1"' ? void Object.assign(item, body) : { status: 428 }),
    renames,
  ],
  "in another place": [
    (item, body) => ({ body: { item: Object.assign(item, body) } }),
    [create("Lamp"), create("Desk")],
  ],
  "Count being queued": [
    () => ({ status: 202 }),
    ["a", "b"].map((dedupe_key) => ({ resource: "shop.item", action: "ship", id: "1", dedupe_key })),
  ],
  "reports errors inside": [() => ({ body: { ok: false } }), [create("Lamp"), create("Desk")], "failed"],
};

function appWith(write) {
  const item = structuredClone(ITEM);
  return (request) =>
    request.method === "GET"
      ? { headers: { etag: 'W/"1"' }, body: item }
      : (write(item, JSON.parse(request.text || "{}"), request) ?? { status: 204 });
}

const run = (app, { dedupe_key, ...item }) => app.carryOut("data_mutate_batch", { items: [item], dedupe_key });
const offered = async (member) => (await member.get("/corrections")).corrections;

test.for(Object.keys(HABITS))("a correction is offered, and ends the alarm: %s", async (words, { shop, tenant }) => {
  const [write, [first, second], status = "succeeded"] = HABITS[words];
  const app = await shop(contract, appWith(write));
  const { id: plan_id } = await run(app, first);
  const corrections = await offered(tenant.owner);
  expect(corrections).toMatchObject([{ app: "shop", message: expect.stringContaining(words), steps: 1, plan_id }]);

  const corrected = await tenant.owner.post("/corrections/preview", { id: corrections[0].id });
  const impact = await tenant.owner.post("/contracts/impact", { contract_json: corrected.contract_json });
  expect(impact.agents).toMatchObject([{ name: "assistant" }]);
  await tenant.owner.post("/apps", { ...corrected, deploy: true });
  expect(await offered(tenant.owner)).toEqual([]);
  expect((await run(app, second)).steps).toMatchObject([{ status, mismatches: [] }]);
});

test.for([
  ["a value that was cut", storing(({ name }) => ({ name: name.slice(0, 2) })), update({ name: "Lamp" })],
  ["a change of case that was ignored", storing(() => ({})), update({ name: "CHAIR" })],
  ["someone else's edit", storing((body) => ({ ...body, price: "99.00" })), update({ name: "Lamp" })],
])("%s is no habit, and stays an alarm", async ([, write, item], { shop, tenant }) => {
  const { steps } = await run(await shop(contract, appWith(write)), item);
  expect([steps[0].mismatches.length, await offered(tenant.owner)]).toEqual([1, []]);
});

test.for([
  ["a refusal that only mentions a version", { status: 422, body: { message: "No such target version" } }, {}],
  ["a job in place of the record", { body: { job: { id: 7, queue: "slow" } } }, {}],
  ["an error beside the Contract's own success condition", { body: { ok: false } }, { success: { at: "/done" } }],
])("nothing is offered for %s", async ([, answer, http], { shop, tenant }) => {
  const [item] = contract.resources;
  const { lockVersion, ...fields } = item.descriptor.fields;
  const resources = [{ ...item, descriptor: { ...item.descriptor, fields } }];
  const app = await shop(
    { resources, http },
    appWith(() => answer),
  );
  expect((await run(app, renames[0])).status).not.toBe("completed");
  expect(await offered(tenant.owner)).toEqual([]);
});

test("a success condition leaves records readable that have a field of its name", async ({ shop, tenant }) => {
  const job = resource("job", { descriptor: { fields: { id: {}, name: {}, error: {} } } });
  const app = await shop({ resources: [...contract.resources, job] }, ({ method }) => ({
    body: method === "GET" ? { id: 1, error: "Out of paper" } : { error: "Over quota" },
  }));
  await run(app, create("Lamp"));
  const [{ id }] = await offered(tenant.owner);
  await tenant.owner.post("/apps", { ...(await tenant.owner.post("/corrections/preview", { id })), deploy: true });
  expect((await run(app, create("Desk"))).steps).toMatchObject([{ status: "failed" }]);
  await expect(app.agent.call("data_detail", { resource: "shop.job", id: "1" })).resolves.toBeDefined();
});

test("a correction is seen only with its Steps' values, and is not made over someone else's revision", async ({
  shop,
  tenant,
}) => {
  const [write, [first]] = HABITS["how a number is written"];
  const app = await shop(contract, appWith(write));
  await run(app, first);
  expect(await offered(await memberWith(tenant, "auditor", ["plans.read"]))).toEqual([]);

  const [{ id }] = await offered(tenant.owner);
  const corrected = await tenant.owner.post("/corrections/preview", { id });
  await tenant.apply({ apps: [{ ...app.configuration.apps[0], description: "Edited meanwhile." }] });
  await expect(tenant.owner.post("/apps", corrected)).rejects.toMatchObject({ code: "already_exists" });
  await expect(tenant.owner.post("/corrections/preview", { id })).rejects.toMatchObject({ code: "not_found" });
});
