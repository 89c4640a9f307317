import { expect } from "vitest";
import { changeConnection, readNote } from "@/tests/support/bindings";
import { test } from "@/tests/support/fixtures";
import { testWith } from "@/tests/support/own-gateway";
import { startRecorder } from "@/tests/support/recorder";

const BLOCKED = { code: "unavailable", detail: expect.stringContaining("must list it in COUNTERSIGN_EGRESS_ALLOW") };

// Every address here is that of a server which the test started, on 127.0.0.1.
const withLoopbackClosed = testWith({ COUNTERSIGN_EGRESS_ALLOW: "app.invalid" });

withLoopbackClosed("a closed address is not reached, however it is spelt or named", async ({ tenant, notes }) => {
  for (const host of ["127.0.0.1", "localhost", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]"]) {
    const base_url = notes.app.url.replace("127.0.0.1", host);
    await changeConnection(tenant, notes, { base_url });
    await expect(readNote(notes.agent), host).rejects.toMatchObject(BLOCKED);
  }
  const secret = { type: "oauth2", token_url: `${notes.app.url}/token`, client_id: "id", client_secret: "secret" };
  await changeConnection(tenant, notes, { secret });

  await expect(readNote(notes.agent)).rejects.toMatchObject({ detail: expect.stringContaining("token_url points at") });
  expect(notes.app.requests).toEqual([]);
});

test("a name that resolves to an open address is reached, and the server's own port is not", async ({
  tenant,
  notes,
}) => {
  const named = (url) => url.replace("127.0.0.1", "localhost");
  await changeConnection(tenant, notes, { base_url: named(notes.app.url) });
  expect((await readNote(notes.agent)).record.id).toBe(1);

  for (const base_url of [tenant.url, named(tenant.url)]) {
    await changeConnection(tenant, notes, { base_url });
    await expect(readNote(notes.agent), base_url).rejects.toMatchObject(BLOCKED);
  }
});

test("no redirect is followed, of a read or of a write", async ({ tenant, notes, onTestFinished }) => {
  const elsewhere = await startRecorder(notes.direct.url);
  onTestFinished(elsewhere.close);
  const redirect =
    (status) =>
    ({ request, respond }) =>
      respond({ status, headers: { location: elsewhere.url + request.path } });

  for (const status of [301, 302, 303, 307, 308]) {
    notes.app.intercept({ times: 1 }, redirect(status));
    await expect(readNote(notes.agent)).rejects.toMatchObject({
      detail: expect.stringContaining(`${status}, a redirect`),
    });
  }
  notes.app.intercept({ method: "PATCH" }, redirect(307));
  const plan = await notes.agent.ended(await tenant.approve(await notes.proposeUpdate(1, { title: "Moved" })));

  expect(plan.status).not.toBe("completed");
  expect(notes.app.writes()).toHaveLength(1);
  expect(elsewhere.requests).toEqual([]);
});
