import { text } from "node:stream/consumers";
import { expect, onTestFinished, vi } from "vitest";
import { Client } from "@/tests/support/client";
import { test } from "@/tests/support/fixtures";
import { listen } from "@/tests/support/listen";
import { NOTES_TOKEN } from "@/tests/support/notes";

/** Authorizes the notes Connection at a provider that gives `tokens`, and lets the App accept only its latest. */
async function authorize({ tenant, notes }, tokens: object, settings = {}) {
  const asked = [];
  const provider = await listen(async (request, response) => {
    asked.push(Object.fromEntries(new URLSearchParams(await text(request))));
    response
      .writeHead(200, { "content-type": "application/json" })
      .end(JSON.stringify({ access_token: `access-${asked.length}`, ...tokens }));
  });
  onTestFinished(provider.close);
  const app = { dead: new Set<string>(), strays: 0 };
  notes.app.intercept({}, ({ request, respond }) => {
    if (app.dead.has(request.headers.authorization) || app.strays-- > 0) respond({ status: 401 });
    else request.headers.authorization = `Bearer ${NOTES_TOKEN}`;
  });
  const secret = {
    type: "oauth2",
    token_url: provider.url,
    authorization_url: provider.url,
    client_id: "gateway",
    ...settings,
  };
  await tenant.apply({ connections: [{ ...notes.configuration.connections[0], secret }] });
  const links = new Client(tenant.url, undefined, "/api/v1/connect-links");
  const link_token = (await tenant.owner.post("/connections/notes/connect-links")).url.split("#")[1];
  const consent = Object.fromEntries(new URL((await links.post("/authorize", { link_token })).url).searchParams);
  const completed = await links.post("/complete", { link_token, code: "a-code", state: consent.state });
  const read = async () =>
    (await notes.agent.send("POST", "/tools/data_detail", { resource: "notes.note", id: "1" })).status;
  return { asked, app, consent, completed, read };
}

test("a token with no lifetime is renewed before a write that comes much later", async ({ tenant, notes }) => {
  // The clock is put back and not forward: ids never run backwards, so those of later tests would lie in the future.
  const now = Date.now;
  const clock = vi.spyOn(Date, "now").mockImplementation(() => now() - 11 * 60_000);
  onTestFinished(() => clock.mockRestore());
  const { app, asked } = await authorize({ tenant, notes }, { refresh_token: "lasting" });
  const { plan } = await notes.agent.call("data_mutate", {
    resource: "notes.note",
    operation: "create",
    input: { title: "Next morning" },
  });
  app.dead.add("Bearer access-1");
  clock.mockRestore();
  expect(await notes.agent.ended(await tenant.approve(plan))).toMatchObject({ status: "completed" });
  expect(asked.map(({ grant_type }) => grant_type)).toEqual(["authorization_code", "refresh_token"]);
  expect(notes.app.writes()).toHaveLength(1);
});

test("a token that never expires outlives stray 401s, but not its withdrawal", async ({ tenant, notes }) => {
  const { app, read, completed } = await authorize({ tenant, notes }, {});
  expect(completed).toEqual({});
  for (let times = 0; times < 4; times++) {
    app.strays = 1;
    expect(await read()).toBe(200);
  }
  app.dead.add("Bearer access-1");
  expect([await read(), await read()]).toEqual([422, 409]);
});

test("a refresh that is refused in Entra's words marks the Connection", async ({ tenant, notes }) => {
  const tokens: Record<string, unknown> = { refresh_token: "lasting" };
  const { app, read } = await authorize({ tenant, notes }, tokens);
  Object.assign(tokens, { access_token: undefined, error: "interaction_required" });
  app.dead.add("Bearer access-1");
  expect(await read()).toBe(409);
  expect(JSON.stringify(await tenant.owner.get("/audit?type=connection.needs_authorization"))).toContain(
    "interaction_required",
  );
});

test("extra parameters go with both requests, and a grant that will end says when", async ({ tenant, notes }) => {
  const settings = {
    scope: "offline_access",
    authorization_params: "access_type=offline&prompt=",
    token_params: "audience=notes",
  };
  const { consent, asked, completed } = await authorize({ tenant, notes }, { expires_in: 3600 }, settings);
  expect([consent.access_type, consent.prompt, asked[0].audience]).toEqual(["offline", undefined, "notes"]);
  expect(Date.parse(completed.ends_at)).toBeGreaterThan(Date.now());
  await expect(
    authorize({ tenant, notes }, {}, { authorization_params: "redirect_uri=elsewhere" }),
  ).rejects.toMatchObject({
    issues: [{ path: "/connections/0/secret/authorization_params" }],
  });
});
