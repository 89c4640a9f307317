import { expect } from "vitest";
import { notesContract } from "@/examples/notes/contract";
import { addSupport, GLOBEX_NOTE } from "@/tests/support/bindings";
import { Client } from "@/tests/support/client";
import { test as base, type Gateway } from "@/tests/support/fixtures";
import { connectNotes, EDITOR, WRITER } from "@/tests/support/notes";
import { clientByHand } from "@/tests/support/oauth-by-hand";
import { startRecorder } from "@/tests/support/recorder";
import { Tenant } from "@/tests/support/tenant";

/** A member who holds no permission, until a test gives their role some. */
const NOBODY = "nobody@example.com";
const OF_INITECH = "initech@example.com";
const STRANGER = "stranger@example.com";
const TITLE = "Between Globex and its agent";

/** A second tenant. It uses none of the first one's names, so whatever answers to one of them is the first one's. */
async function otherTenant({ url, operatorToken }: Gateway, appUrl: string) {
  const tenant = await Tenant.create(url, operatorToken);
  await tenant.apply({
    apps: [{ contract: 1, key: "other", name: "Other" }],
    connections: [{ name: "other", app: "other", base_url: appUrl }],
    members: [{ email: STRANGER, roles: ["owner"] }],
    agents: [{ name: "other", bindings: { other: { crn: tenant.crn("other") } } }],
  });
  const { token } = await tenant.owner.post("/personal-tokens", { name: "For this tenant alone" });
  return {
    slug: tenant.slug,
    stranger: await tenant.join(STRANGER),
    /** The owner of both tenants, with a token that was made in this one. */
    ownerOfBoth: new Client(url, token),
    agent: await tenant.agent("other", { principal: STRANGER }),
  };
}

/** A tenant with one of everything that a route can name. The work is that of the agent "support", for Globex. */
async function build(gateway: Gateway) {
  const tenant = await Tenant.create(gateway.url, gateway.operatorToken);
  const { owner } = tenant;
  const notes = await connectNotes(tenant);
  const { connect, connectionOf, globex: agent, initech } = await addSupport(tenant, notes);
  const hook = await startRecorder(notes.direct.url);
  const bindings = { notes: { app: "notes", scope: "customer", key: "theirs" } };
  await tenant.apply({
    roles: [{ name: "nobody", permissions: [] }],
    members: [
      { email: NOBODY, roles: ["nobody"] },
      { email: OF_INITECH, roles: ["owner"], customers: ["initech"] },
    ],
    agents: [{ name: "twin", policies: ["all"], bindings }],
    notifications: [{ events: ["step.unknown"], webhook: { url: hook.url } }],
  });
  const [connection] = [await connect("globex"), await connect("initech")];
  hook.intercept({}, ({ respond }) => respond({ status: 204 }));

  const run = await agent.post("/runs");
  const invoke = (operation, args) =>
    agent.post(`/runs/${run.id}/invoke`, { resource: connection.crn, operation, arguments: args, durable: true });
  const { handle } = await invoke("note.detail", { id: GLOBEX_NOTE });
  const { plan: waiting } = await invoke("note.create", { title: TITLE });
  // An unknown Step, so that there is evidence to read and something to settle.
  notes.app.intercept({ method: "POST", times: 1 }, ({ reset }) => reset());
  const unknown = await agent.ended(await tenant.approve((await invoke("note.submit", { id: GLOBEX_NOTE })).plan));
  const link = await owner.post(`/connections/${connection.name}/connect-links`);
  await owner.post("/notifications/0/test");
  const notices = async () => (await owner.get("/notices")).notices;
  await expect.poll(async () => (await notices()).map(({ status }) => status)).toEqual(["sent", "sent"]);
  const [{ id: notice }] = await notices();
  const [{ hash: revision }] = (await owner.get("/apps/notes/revisions")).revisions;
  const { request: authorization } = await clientByHand(owner);

  const nobody = await tenant.join(NOBODY);
  const ofInitech = await tenant.join(OF_INITECH);
  const other = await otherTenant(gateway, hook.url);
  const otherCallers = {
    "another tenant": other.agent,
    "another agent": await tenant.agent("twin", { principal: WRITER, customer: "globex" }),
    "another principal": await tenant.agent("support", { principal: EDITOR, customer: "globex" }),
    "another customer": initech,
    "no customer": await tenant.agent("support", { principal: WRITER }),
  };
  const contract_json = JSON.stringify(notesContract);

  return {
    ...{ tenant, notes, agent, nobody, ofInitech, other, otherCallers, run, handle, waiting, unknown },
    crn: connection.crn,
    /** What nobody may learn of who does not serve Globex. */
    secrets: [run.id, handle, waiting.id, unknown.id, agent.tokenId, link.id, TITLE],
    /** A real value for each path parameter, by the segment before it. */
    params: {
      agents: "support",
      apps: "notes",
      bindings: "notes",
      "connect-links": link.id,
      connections: connection.name,
      customers: "globex",
      handles: handle,
      notices: notice,
      notifications: "0",
      operations: "note.detail",
      plans: unknown.id,
      resources: "note",
      revisions: revision,
      runs: run.id,
      steps: "0",
      tokens: agent.tokenId,
      tools: "data_catalog",
    },
    /** Valid input, for each route that takes some and does more than ask for a permission. */
    inputs: {
      "POST /api/v1/runs/{id}/invoke": { resource: connection.crn, operation: "note.list" },
      "GET /agents/{agent}/why": { principal: WRITER, customer: "globex", binding: "notes", operation: "note.list" },
      "POST /agents/{agent}/tokens": { principal: WRITER, customer: "globex" },
      "POST /apply": { policies: [{ name: "more", statements: [] }] },
      "POST /apps/{key}/setup/finish": { contract_json, writable: [], agent: "support" },
      "POST /apps/{key}/setup/test": { contract_json },
      "POST /apps/{key}/state": { disabled: false },
      "GET /assignments": { scope: "customer" },
      "GET /assignments/history": { key: "theirs", scope: "customer", owner: "globex" },
      "POST /connect-links": connectionOf("globex", { secret: { type: "bearer" } }),
      "POST /connections": connectionOf("globex"),
      "POST /consent": { request: authorization, agent: "support", customer: "globex" },
      "POST /contracts/impact": { contract_json },
      "POST /erase": { customer: "globex" },
      "POST /invitations": { email: WRITER },
      "POST /password-resets": { email: NOBODY },
      "POST /plans/{id}/decision": { verdict: "reject", hash: unknown.hash },
      "POST /plans/{id}/revise": { hash: unknown.hash, steps: [{ index: 0, excluded: true }] },
      "POST /plans/{id}/steps/{index}/settle": { outcome: "not_applied" },
      "POST /rules/replay": { rules: [] },
    },
    close: () => Promise.all([hook.close(), notes.close()]),
  };
}

export type World = Awaited<ReturnType<typeof build>>;

export const test = base.extend<{ world: World }>({
  world: [
    async ({ gateway }, use) => {
      const world = await build(gateway);
      await use(world);
      await world.close();
    },
    { scope: "file" },
  ],
});
