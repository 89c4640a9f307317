import { afterAll, test as base, beforeAll, describe, expect } from "vitest";
import type { RunningServer } from "@/lib/cli/server";
import { comment, proposeBatch } from "@/tests/server/review/helpers";
import { addSupport, changeConnection, eventsOf, GLOBEX_NOTE, readNote } from "@/tests/support/bindings";
import { Agent } from "@/tests/support/client";
import { startGateway } from "@/tests/support/gateway";
import { connectNotes, WRITER } from "@/tests/support/notes";
import { guardByOAuth } from "@/tests/support/oauth-app";
import { emptyStorage, type Storage } from "@/tests/support/storage";
import { setUp, Tenant } from "@/tests/support/tenant";

let storage: Storage;
let first: RunningServer;
let second: RunningServer;
let operatorToken: string;

beforeAll(async () => {
  storage = await emptyStorage();
  // At once, so that they race for the schema.
  [first, second] = await Promise.all([startGateway({ storage }), startGateway({ storage })]);
  operatorToken = await setUp(first.url);
});

afterAll(async () => {
  await Promise.all([first.close(), second.close()]);
  storage.remove();
});

/** The tenant's owner talks to the first instance. */
const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's needs from this pattern
  tenant: async ({}, use) => use(await Tenant.create(first.url, operatorToken)),
  async notes({ tenant }, use) {
    const notes = await connectNotes(tenant);
    await use(notes);
    await notes.close();
  },
});

const onSecond = ({ token }) => new Agent(second.url, token);

describe("revocation takes effect on the other instance's next request, in a Run and outside one", () => {
  const denyAll = { effect: "deny", connections: ["*"], operations: ["*"] };
  const slot = { key: "theirs", scope: "customer", owner: "globex" };
  const bindings = { notes: { app: "notes", scope: "customer", key: "theirs" } };
  const support = { name: "support", policies: ["all"], bindings };
  const applying =
    (document) =>
    ({ tenant }) =>
      tenant.apply(document);
  const connection =
    (changes) =>
    ({ tenant, entry }) =>
      tenant.apply({ connections: [{ ...entry, ...changes }] });

  test.for([
    ["a token", 401, ({ tenant, globex }) => tenant.owner.delete(`/tokens/${globex.tokenId}`)],
    ["a member", 401, applying({ members: [{ email: WRITER, removed: true }] })],
    ["a member's role", 403, applying({ members: [{ email: WRITER, roles: [] }] })],
    [
      "a member's customer",
      403,
      applying({ members: [{ email: WRITER, roles: ["note-taker"], customers: ["initech"] }] }),
    ],
    ["a role's permission", 404, applying({ roles: [{ name: "note-taker", permissions: ["agent.data.read"] }] })],
    ["a Policy's statement", 404, applying({ policies: [{ name: "all", statements: [denyAll] }] })],
    ["an agent's Policy", 404, applying({ agents: [{ ...support, policies: [] }] })],
    ["an agent, disabled", 409, applying({ agents: [{ ...support, disabled: true }] })],
    ["an agent, removed", 401, applying({ agents: [{ name: "support", removed: true }] })],
    ["an Assignment", 409, applying({ assignments: [{ ...slot, revoked: true }] })],
    ["a customer", 401, ({ tenant }) => tenant.owner.delete("/customers/globex")],
    ["a Connection, disabled", 409, connection({ disabled: true })],
    ["a Connection, removed", 409, connection({ removed: true })],
    [
      "an App",
      409,
      ({ tenant, notes }) => tenant.apply({ apps: [{ ...notes.configuration.apps[0], disabled: true }] }),
    ],
  ])("%s", async ([, status, revoke], { tenant, notes }) => {
    const { connect, connectionOf, globex } = await addSupport(tenant, notes);
    const { name } = await connect("globex");
    const agent = onSecond(globex);
    const run = { "countersign-run": (await agent.post("/runs")).id };
    const reads = () =>
      Promise.all(
        [run, {}].map((headers) =>
          readNote(agent, GLOBEX_NOTE, headers).then(
            () => 200,
            (error) => error.status,
          ),
        ),
      );
    expect(await reads()).toEqual([200, 200]);

    await revoke({
      tenant,
      notes,
      globex,
      entry: { ...connectionOf("globex"), assignment: undefined, name, customer: "globex" },
    });

    expect(await reads()).toEqual([status, status]);
    expect(notes.app.requests).toHaveLength(2);
  });
});

test("disabling only pauses a Run, and a rotated secret reaches the other instance at once", async ({
  tenant,
  notes,
}) => {
  const agent = onSecond(notes.agent);
  const run = { "countersign-run": (await agent.post("/runs")).id };
  await changeConnection(tenant, notes, { disabled: true });
  await expect(readNote(agent, "1", run)).rejects.toMatchObject({ code: "unavailable" });
  await changeConnection(tenant, notes, {});
  await readNote(agent, "1", run);

  await changeConnection(tenant, notes, { secret: { type: "bearer", token: "the next key" } });

  await expect(readNote(agent, "1", run)).rejects.toMatchObject({ code: "app_rejected" });
  expect(notes.app.requests.at(-1).headers.authorization).toBe("Bearer the next key");
});

test("two instances refresh a grant once between them, and tell of its death once", async ({
  tenant,
  notes,
  onTestFinished,
}) => {
  const oauth = await guardByOAuth(tenant, notes);
  onTestFinished(oauth.close);
  await changeConnection(tenant, notes, { secret: { ...oauth.secret, refresh_token: await oauth.newRefreshToken() } });
  const agents = [notes.agent, onSecond(notes.agent)];
  const readOnBoth = () =>
    Promise.all(
      [...agents, ...agents].map((agent) =>
        readNote(agent).then(
          () => "ok",
          ({ code }) => code,
        ),
      ),
    );
  await Promise.all(agents.map((agent) => agent.call("data_catalog")));
  // The provider answers only when both instances have had the time to ask: a second request would end the grant.
  oauth.tokenEndpoint.intercept({}, () => Promise.all(agents.map((agent) => agent.post("/runs"))));

  expect(await readOnBoth()).toEqual(["ok", "ok", "ok", "ok"]);
  expect(oauth.tokenEndpoint.requests).toHaveLength(1);

  await oauth.withdrawGrants();
  expect(new Set(await readOnBoth())).toEqual(new Set(["unavailable"]));
  expect(oauth.tokenEndpoint.requests).toHaveLength(2);
  expect(await eventsOf(tenant, "connection.needs_authorization")).toHaveLength(1);
});

test("a budget holds under proposals that reach both instances at once", async ({ tenant, notes }) => {
  const budget = { steps: 5, per_seconds: 3600 };
  await tenant.apply({ rules: [{ name: "few", connections: ["*"], outcome: "approve", budget }] });
  const agents = [notes.agent, onSecond(notes.agent)];
  const plans = await Promise.all(
    Array.from({ length: 16 }, (_, at) => proposeBatch({ agent: agents[at % 2] }, [comment("1", `Remark ${at}`)])),
  );
  expect(plans.filter(({ approval }) => approval === "approved")).toHaveLength(5);
  expect(plans.filter(({ approval }) => approval === "awaiting")).toHaveLength(11);
  expect(await eventsOf(tenant, "budget.exceeded")).toHaveLength(1);
});
