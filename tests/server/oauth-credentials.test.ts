import { expect } from "vitest";
import { changeConnection, eventsOf, readNote } from "@/tests/support/bindings";
import { dumpOf } from "@/tests/support/dump";
import { WRITER } from "@/tests/support/notes";
import { CLIENT_SECRET } from "@/tests/support/oauth-app";
import { test } from "@/tests/support/oauth-fixtures";

const NEEDS_AUTHORIZATION = {
  status: 409,
  code: "unavailable",
  detail: expect.stringContaining("An owner must authorize"),
};

const needsAuthorization = async (tenant) =>
  (await tenant.owner.get("/connections/notes")).connection.needs_authorization;

test.for([{}, { client_id: "in-body", client_auth: "body" }])(
  "client credentials get one token for many calls at once: %o",
  async (client, { tenant, notes, oauth }) => {
    await changeConnection(tenant, notes, { secret: { ...oauth.secret, ...client, scope: "notes" } });

    const answers = await Promise.all(Array.from({ length: 10 }, () => readNote(notes.agent)));

    expect(answers.map(({ record }) => record.id)).toEqual(Array(10).fill(1));
    expect(oauth.tokenEndpoint.requests).toMatchObject([
      { body: expect.stringMatching(/^grant_type=client_credentials&scope=notes/) },
    ]);
  },
);

test("a token is replaced before it runs out, with the refresh token that came last", async ({
  gateway,
  tenant,
  notes,
  oauth,
}) => {
  oauth.settings.accessSeconds = 2;
  const refresh_token = await oauth.newRefreshToken();
  await changeConnection(tenant, notes, { secret: { ...oauth.secret, refresh_token } });

  await expect
    .poll(() => readNote(notes.agent).then(() => new Set(oauth.accessTokens).size), { interval: 200 })
    .toBe(3);

  const used = oauth.tokenEndpoint.requests.map(({ body }) => new URLSearchParams(body).get("refresh_token"));
  expect([used[0], new Set(used).size]).toEqual([refresh_token, 3]);
  const dump = await dumpOf(gateway.services);
  expect([...used, ...oauth.accessTokens, CLIENT_SECRET].filter((secret) => dump.includes(secret))).toEqual([]);
});

test("applying the same file again does not bring back a refresh token that is spent", async ({
  tenant,
  notes,
  oauth,
}) => {
  const secret = { ...oauth.secret, refresh_token: await oauth.newRefreshToken() };
  await changeConnection(tenant, notes, { secret });
  await readNote(notes.agent);

  expect(await changeConnection(tenant, notes, { secret })).toEqual({ changes: [], warnings: [] });
  await oauth.withdrawAccessTokens();

  expect((await readNote(notes.agent)).record.id).toBe(1);
  expect(oauth.tokenEndpoint.requests).toHaveLength(2);
});

test("an App that refuses every token costs one refresh, and its echo of the token is masked", async ({
  tenant,
  notes,
  oauth,
}) => {
  await changeConnection(tenant, notes, { secret: oauth.secret });
  oauth.tokenEndpoint.intercept({}, ({ respond }) =>
    respond({ status: 200, body: { access_token: crypto.randomUUID() } }),
  );

  for (let call = 0; call < 4; call++) {
    const refusal = { code: "app_rejected", detail: expect.stringContaining("[redacted] is no valid token") };
    await expect(readNote(notes.agent)).rejects.toMatchObject(refusal);
  }

  expect(oauth.tokenEndpoint.requests).toHaveLength(2);
});

test("a dead grant marks the Connection once, holds its writes, and a new one lets them go", async ({
  tenant,
  notes,
  oauth,
}) => {
  await changeConnection(tenant, notes, { secret: { ...oauth.secret, refresh_token: await oauth.newRefreshToken() } });
  await tenant.apply({ assignments: [{ key: "own", scope: "principal", owner: WRITER, crn: tenant.crn("notes") }] });
  const plan = await notes.proposeUpdate(1, { title: "After the new grant" });
  await oauth.withdrawGrants();

  for (let call = 0; call < 3; call++) await expect(readNote(notes.agent)).rejects.toMatchObject(NEEDS_AUTHORIZATION);

  expect(oauth.tokenEndpoint.requests).toHaveLength(2);
  expect(await needsAuthorization(tenant)).toBe(true);
  expect(await eventsOf(tenant, "connection.needs_authorization")).toMatchObject([
    { connection: "notes", principal: WRITER, data: { reason: "invalid_grant" } },
  ]);
  await tenant.approve(plan);
  const stepNow = async () => (await notes.agent.call("plan_status", { plan_id: plan.id })).plan.steps[0];
  await expect.poll(stepNow).toMatchObject({ status: "pending", error: { code: "unavailable" } });

  await changeConnection(tenant, notes, { secret: { ...oauth.secret, refresh_token: await oauth.newRefreshToken() } });

  expect(await needsAuthorization(tenant)).toBe(false);
  expect((await notes.agent.ended(plan)).status).toBe("completed");
});

test("correcting the client's secret keeps the grant that it could not refresh", async ({ tenant, notes, oauth }) => {
  const secret = { ...oauth.secret, refresh_token: await oauth.newRefreshToken() };
  await changeConnection(tenant, notes, { secret });
  await readNote(notes.agent);
  await changeConnection(tenant, notes, { secret: { ...secret, client_secret: "mistyped" } });
  await oauth.withdrawAccessTokens();
  await expect(readNote(notes.agent)).rejects.toMatchObject(NEEDS_AUTHORIZATION);

  await changeConnection(tenant, notes, { secret });

  expect((await readNote(notes.agent)).record.id).toBe(1);
});

test("a test asks again for a grant that was marked dead", async ({ tenant, notes, oauth }) => {
  await changeConnection(tenant, notes, { secret: oauth.secret });
  oauth.tokenEndpoint.intercept({ times: 2 }, ({ respond }) =>
    respond({ status: 400, body: { error: "invalid_client" } }),
  );
  await expect(readNote(notes.agent)).rejects.toMatchObject(NEEDS_AUTHORIZATION);
  const testIt = () => tenant.owner.post("/connections/notes/test", { principal: WRITER });

  expect(await testIt()).toMatchObject({ ok: false, detail: NEEDS_AUTHORIZATION.detail });
  expect(await testIt()).toMatchObject({ ok: true });

  expect(await needsAuthorization(tenant)).toBe(false);
  expect(await eventsOf(tenant, "connection.needs_authorization")).toHaveLength(1);
});

test("a provider that is down, redirects or talks nonsense kills no grant, and is not quoted", async ({
  tenant,
  notes,
  oauth,
}) => {
  await changeConnection(tenant, notes, { secret: oauth.secret });
  const answers = [
    { status: 503, body: { error: "invalid_grant" } },
    { status: 307, headers: { location: `${notes.app.url}/token` } },
    { status: 400, body: { error: CLIENT_SECRET } },
    { status: 200, body: { access_token: "two\r\nlines" } },
  ];

  for (const answer of answers) {
    oauth.tokenEndpoint.intercept({ times: 1 }, ({ respond }) => respond(answer));
    const detail = expect.stringMatching(
      `^The App's token endpoint answered ${answer.status}, with no access token. Try`,
    );
    await expect(readNote(notes.agent)).rejects.toMatchObject({ status: 502, detail });
  }

  expect(notes.app.requests).toEqual([]);
  expect((await readNote(notes.agent)).record.id).toBe(1);
});

test("calls go on with a token that is due while its provider is down", async ({ tenant, notes, oauth }) => {
  await changeConnection(tenant, notes, { secret: oauth.secret });
  oauth.settings.accessSeconds = 6;
  await readNote(notes.agent);
  oauth.tokenEndpoint.intercept({}, ({ reset }) => reset());

  const askedAfterRead = () => readNote(notes.agent).then(() => oauth.tokenEndpoint.requests.length);

  await expect.poll(askedAfterRead, { interval: 200 }).toBe(2);
  expect(new Set(oauth.accessTokens).size).toBe(1);
});

test("tokens that arrive after the secret was replaced are dropped", async ({ tenant, notes, oauth }) => {
  await changeConnection(tenant, notes, { secret: oauth.secret });
  const asking = oauth.tokenEndpoint.hold({});
  const read = readNote(notes.agent);
  await asking.arrived;

  await changeConnection(tenant, notes, { secret: { ...oauth.secret, refresh_token: await oauth.newRefreshToken() } });
  asking.release();

  expect((await read).record.id).toBe(1);
  const kinds = oauth.tokenEndpoint.requests.map(({ body }) => new URLSearchParams(body).get("grant_type"));
  expect(kinds).toEqual(["client_credentials", "refresh_token"]);
});
