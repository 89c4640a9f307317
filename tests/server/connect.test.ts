import { writeFileSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { impactLines } from "@/lib/cli/impact-lines";
import { applyCorrections } from "@/lib/importer/correction";
import { baseUrlFor } from "@/lib/importer/openapi/base-url";
import { STYLES, type Style } from "../support/api-styles";
import { countersign } from "../support/command";
import { test } from "../support/fixtures";
import { call, document, integer, listOf, object, pair, query, string } from "../support/openapi";
import { SEARCHED_DOCUMENT, startSearchedApp } from "../support/searched-app";
import { startStyledApp } from "../support/styled-app";
import { OWNER } from "../support/tenant";

const FAST_API = STYLES.FastAPI as Style;
const TICKET = { resource: "desk.ticket" };

/** What the wizard knows once an App's document has been imported. */
async function importApp(tenant, style: Style, options?) {
  const app = await startStyledApp(style, options);
  onTestFinished(app.close);
  const { contract_json, hints } = await tenant.owner.post("/contracts/import", { url: `${app.url}/openapi.json` });
  const secret = { ...(hints.credential ?? { type: "bearer" }), token: "t0ken" };
  const given = { contract_json, base_url: baseUrlFor(app.url, hints.base_url), secret };
  async function connect(changes = {}) {
    await tenant.owner.post("/connect", { ...given, writable: ["ticket"], agent: "assistant", ...changes });
    return tenant.agent("assistant", { principal: OWNER });
  }
  return { app, given, connect };
}

async function allRecords(agent) {
  const records: { id: unknown }[] = [];
  for (let cursor: string | null | undefined; cursor !== null; ) {
    const page = await agent.call("data_query", { ...TICKET, limit: 7, cursor });
    records.push(...page.records);
    cursor = page.next_cursor;
  }
  return records;
}

const ALL_IDS = Array.from({ length: 23 }, (_, at) => at + 1);

for (const [name, style] of Object.entries(STYLES)) {
  test(`an App in the style of ${name} pages, reads and writes by its document alone`, async ({ tenant }) => {
    const { app, connect } = await importApp(tenant, style);
    const agent = await connect();

    expect((await allRecords(agent)).map(({ id }) => Number(id))).toEqual(ALL_IDS);
    expect((await agent.call("data_detail", { ...TICKET, id: "12" })).record.title).toBe("Ticket 12");
    const items = [
      { ...TICKET, operation: "update", id: "12", input: { title: "A & B" } },
      { ...TICKET, operation: "create", input: { title: "New" } },
    ];
    const { plan } = await agent.call("data_mutate_batch", { items });
    expect(plan.approval).toBe("awaiting");
    expect(plan.steps[0].changes).toEqual([{ field: "title", before: "Ticket 12", after: "A & B" }]);

    expect((await agent.ended(await tenant.approve(plan))).status).toBe("completed");
    expect([app.tickets[11], app.tickets[23]]).toEqual([
      { id: 12, title: "A & B", state: "open" },
      { id: 24, title: "New", state: "open" },
    ]);
  });
}

async function corrected(tenant, given) {
  const { results } = await tenant.owner.post("/contracts/test", given);
  const contract = applyCorrections(JSON.parse(given.contract_json), results[0].corrections);
  return { result: results[0], contract_json: JSON.stringify(contract) };
}

test("the test read corrects a document that describes no answers, and only reads", async ({ tenant }) => {
  const style = {
    ...STYLES.Rails,
    document: document({ "/tickets": { get: call({}) }, "/tickets/{id}": { get: call({}) } }),
    authorization: FAST_API.authorization,
  };
  const more = (id) => ({ number: id + 100, webhook_secret: "s3cret" });
  const { app, given, connect } = await importApp(tenant, style as Style, { more, idField: "number" });

  const { result, contract_json } = await corrected(tenant, given);

  expect(result.corrections.map(({ message }) => message)).toEqual([
    "A list's records are at /tickets.",
    "The Link header leads to the next page.",
    "One record is at /ticket.",
    'A record is found by its "number".',
    "Hide what looks like a secret in real records: webhook_secret.",
    "Real records have more fields: id, title, state, number.",
  ]);
  expect(result.records[0]).toEqual({ id: "101", label: "Ticket 1" });
  expect(app.requests.filter(({ method }) => method !== "GET")).toEqual([]);
  const agent = await connect({ contract_json });
  expect((await allRecords(agent)).map(({ id }) => id)).toEqual(ALL_IDS);
  const { record } = await agent.call("data_detail", { ...TICKET, id: "105" });
  expect(record).toEqual({ id: 5, number: 105, title: "Ticket 5", state: "open" });
});

test("the test read finds that pages start at 0, and that a sort does nothing", async ({ tenant }) => {
  const parameters = [query("page", integer), query("size", integer), query("ordering", { enum: ["id", "-id"] })];
  const paths = pair("/rest/tickets", object({ id: integer, title: string, state: string }), parameters);
  const style = { ...STYLES["Spring, in Swagger 2"], basePath: "", document: document(paths) };
  const { given, connect } = await importApp(tenant, style as Style);

  const { result, contract_json } = await corrected(tenant, given);

  expect(result.corrections.map(({ message }) => message)).toEqual([
    "A list's records are at /content.",
    "The number of all records is in /totalElements.",
    'Pages are numbered by "page", from 0.',
    'The App does not sort by "id", so that is not offered.',
  ]);
  expect((await allRecords(await connect({ contract_json }))).map(({ id }) => id)).toEqual(ALL_IDS);
});

test("a test that fails names the likely cause, and one that passes has nothing to correct", async ({ tenant }) => {
  const { given } = await importApp(tenant, FAST_API);
  const resultOf = async (changes) => (await corrected(tenant, { ...given, ...changes })).result;

  expect(await resultOf({})).toMatchObject({ outcome: "read", corrections: [] });
  expect(await resultOf({ secret: { type: "bearer", token: "wrong" } })).toMatchObject({
    outcome: "failed",
    message: "GET /tickets/ answered 401: Who are you? Check the credential and its rights.",
  });
  expect((await resultOf({ base_url: `${given.base_url}/v9` })).message).toContain("Check the App's address.");
  expect((await tenant.owner.get("/apps")).apps).toEqual([]);
});

test("the test read finds pages that the document does not mention", async ({ tenant }) => {
  const paths = pair("/rest/tickets", object({ id: integer, title: string, state: string }));
  const list = (all, asked) => ({ body: all.slice(Number(asked.get("offset"))).slice(0, 10) });
  const style = { ...STYLES["Spring, in Swagger 2"], basePath: "", document: document(paths), list };
  const { given, connect } = await importApp(tenant, style as Style);

  const { result, contract_json } = await corrected(tenant, given);

  expect(result.corrections.map(({ message }) => message)).toEqual(['Pages start at the offset in "offset".']);
  expect((await allRecords(await connect({ contract_json }))).map(({ id }) => id)).toEqual(ALL_IDS);
});

test("the test read finds the word that goes before a token", async ({ tenant }) => {
  const { given } = await importApp(tenant, { ...FAST_API, authorization: ["authorization", "Token t0ken"] });
  expect(await tenant.owner.post("/contracts/test", given)).toEqual({
    credential: { type: "header", name: "Authorization", prefix: "Token " },
    results: [expect.objectContaining({ outcome: "read" })],
  });
});

test("connecting grants only the chosen writes, adds to an agent, and replaces nothing", async ({ tenant, notes }) => {
  const { connect } = await importApp(tenant, FAST_API);
  const agent = await connect({ writable: [] });

  const write = { ...TICKET, operation: "create", input: { title: "New" } };
  await expect(agent.call("data_mutate", write)).rejects.toMatchObject({ code: "forbidden" });
  expect((await notes.agent.call("data_detail", { resource: "notes.note", id: "1" })).record.id).toBe(1);
  await expect(connect({ agent: "other" })).rejects.toMatchObject({ issues: [{ path: "/contract_json/key" }] });
  await expect(agent.call("data_mutate", write)).rejects.toMatchObject({ code: "forbidden" });
});

test("importing and testing need config.apply", async ({ tenant }) => {
  await tenant.apply({ members: [{ email: "developer@example.com", roles: ["developer"] }] });
  const developer = await tenant.join("developer@example.com");
  for (const path of ["/contracts/import", "/contracts/test", "/contracts/impact", "/connect"]) {
    expect((await developer.send("POST", path, {})).status).toBe(403);
  }
});

test("a broken document is refused with the place of its fault", async ({ tenant }) => {
  await expect(
    tenant.owner.post("/contracts/import", { text: "openapi: 3.0.0\npaths: [\n  a: }" }),
  ).rejects.toMatchObject({
    code: "invalid_input",
    detail: expect.stringContaining("line 3"),
  });
});

test("a second import keeps an edit, and its impact names agents, rules and waiting Plans", async ({ tenant }) => {
  const { given, connect } = await importApp(tenant, FAST_API);
  const edited = JSON.parse(given.contract_json);
  edited.resources[0].descriptor.fields.state = { hidden: true };
  const agent = await connect({ contract_json: JSON.stringify(edited) });
  const propose = async (item) =>
    (await agent.call("data_mutate", { ...TICKET, input: { title: "New" }, ...item })).plan;
  const plan = await propose({ operation: "update", id: "1" });
  await propose({ operation: "create" });
  await tenant.apply({
    rules: [
      { name: "updates", operations: ["*.update"], outcome: "review" },
      { name: "creates", operations: ["*.create"], outcome: "review" },
    ],
    agents: [{ name: "no-policy", bindings: { desk: { crn: tenant.crn("desk") } } }],
  });
  const next = structuredClone(FAST_API.document) as ReturnType<typeof document>;
  delete next.paths["/tickets/{ticket_id}"].patch;
  next.paths["/tickets/"].get.parameters.push(query("tag"));
  next.paths["/tags"] = { get: call(listOf(object({ name: string }))) };

  const { contract_json } = await tenant.owner.post("/contracts/import", { text: JSON.stringify(next), into: "desk" });

  expect(JSON.parse(contract_json).resources[0].descriptor.fields.state).toEqual({ hidden: true });
  expect(await tenant.owner.post("/contracts/impact", { contract_json })).toEqual({
    revision: (await tenant.owner.get("/apps/desk")).app.revision,
    pins: [
      {
        agent: "assistant",
        held_back: false,
        operations: [
          { name: "ticket.list", change: "changed", aspects: ["filters and sorts"] },
          { name: "ticket.update", change: "gone", aspects: [] },
        ],
      },
      { agent: "no-policy", held_back: false, operations: [] },
    ],
    roles: [],
    grantable: {
      resources: [{ key: "tag", reads: ["tag.list"], writes: [] }],
      policies: ["desk-access"],
      roles: ["desk-user"],
    },
    operations: [
      { name: "ticket.list", change: "changed", aspects: ["filters and sorts"] },
      { name: "ticket.update", change: "gone", aspects: [] },
      { name: "tag.list", change: "added", aspects: [] },
    ],
    agents: [{ name: "assistant", operations: ["ticket.list", "ticket.update"] }],
    rules: [{ name: "updates", operations: ["ticket.update"] }],
    plan_count: 1,
    plans: [{ id: plan.id, agent: "assistant", operations: ["ticket.update"] }],
  });
  const api = (_, path, body) => tenant.owner.post(path, body);
  expect(await impactLines(api, { apps: [{ ...JSON.parse(contract_json), disabled: false }] }, "desk")).toEqual([
    "ticket.list: changed (filters and sorts)",
    "ticket.update: gone",
    "agent assistant uses ticket.list, ticket.update",
    "rule updates covers ticket.update",
    `Plan ${plan.id} waits with ticket.update`,
  ]);
});

test("countersign connect tests an App, and connects it only if it can be read", async ({ tenant }) => {
  const style = STYLES["Spring, in Swagger 2"] as Style;
  const app = await startStyledApp(style);
  const folder = await mkdtemp(join(tmpdir(), "connect-"));
  onTestFinished(() => rm(folder, { recursive: true }).then(app.close));
  writeFileSync(join(folder, "api.json"), JSON.stringify(style.document));
  const connect = (secret: string) =>
    countersign(["connect", app.url, "--openapi", "api.json", "--url", tenant.url, "--tenant", tenant.slug], {
      cwd: folder,
      env: { COUNTERSIGN_TOKEN: tenant.owner.token ?? "", COUNTERSIGN_APP_SECRET: secret },
    });

  expect(await connect("wrong")).toMatchObject({ code: 1, stderr: expect.stringContaining("Check the credential") });
  const { code, stdout, stderr } = await connect("t0ken");

  expect(code).toBe(0);
  expect(stderr).toContain("ticket: Ticket 1, Ticket 2, Ticket 3");
  expect(stdout).toContain(`${tenant.url}/api/mcp`);
  expect(await allRecords(await tenant.agent("assistant", { principal: OWNER }))).toHaveLength(23);
});

test("countersign connect calls no POST that is not confirmed, and needs a read to succeed", async ({ tenant }) => {
  const app = await startSearchedApp();
  const folder = await mkdtemp(join(tmpdir(), "connect-"));
  onTestFinished(() => rm(folder, { recursive: true }).then(app.close));
  writeFileSync(join(folder, "api.json"), JSON.stringify(SEARCHED_DOCUMENT));
  const connect = (...flags: string[]) =>
    countersign(["connect", app.url, "--openapi", "api.json", "--url", tenant.url, "--tenant", tenant.slug, ...flags], {
      cwd: folder,
      env: { COUNTERSIGN_TOKEN: tenant.owner.token ?? "" },
    });

  expect(await connect()).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/\/tags\/search.*--read-only.*Nothing could be read/s),
  });
  expect(await connect("--read-only", "none")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Nothing could be read"),
  });
  expect([...app.posts]).toEqual([]);

  expect(await connect("--read-only", "/tickets/filter")).toMatchObject({ code: 0 });
  const agent = await tenant.agent("assistant", { principal: OWNER });
  expect(await allRecords(agent)).toHaveLength(3);
  await expect(agent.call("data_query", { resource: "desk.tag" })).rejects.toMatchObject({
    code: "unsupported_operation",
  });
  expect([...app.posts]).toEqual(["/tickets/filter"]);
});
