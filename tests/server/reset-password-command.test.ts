import { expect, onTestFinished, test } from "vitest";
import { findSession, signIn } from "@/lib/access/browser-sessions";
import { enterTenant } from "@/lib/access/person";
import { admitIdentity } from "@/lib/access/sso/admit-identity";
import { providerSchema } from "@/lib/access/sso/provider";
import { Client } from "@/tests/support/client";
import { countersign } from "@/tests/support/command";
import { startGateway } from "@/tests/support/gateway";
import { connectNotes } from "@/tests/support/notes";
import { startSlack } from "@/tests/support/slack";
import { migratedStorage } from "@/tests/support/storage";
import { OWNER, setUp, Tenant } from "@/tests/support/tenant";

const PROVIDER = { name: "company", issuer: "http://127.0.0.1:4030", client_id: "countersign" };
const STRANDED = "stranded@example.com";
const NEW = "a new password";

test("the operator's command lets in the operator, and an owner whose provider is gone", async () => {
  const storage = await migratedStorage();
  onTestFinished(storage.remove);
  const slack = await startSlack();
  onTestFinished(slack.close);
  const env = { COUNTERSIGN_SLACK_API_URL: slack.apiUrl };
  const first = await startGateway({ storage, env });
  const tenant = new Tenant(first.url, await setUp(first.url));
  await tenant.apply({ single_sign_on: [PROVIDER], members: [{ email: STRANDED, roles: ["owner"] }] });
  const { database } = first.services;
  const db = database.forTenant((await database.unsafe.tenant.findFirstOrThrow()).id);
  for (const email of [OWNER, STRANDED])
    await admitIdentity(db, providerSchema.parse(PROVIDER), { sub: email, email, email_verified: true });
  const app = slack.install((await tenant.owner.get("/slack")).manifest);
  await tenant.apply({ slack: app.secrets });
  const { id: memberId } = await db.member.findFirstOrThrow({ where: { email: STRANDED } });
  await db.slackUser.create({ data: { id: "USTRANDED", name: "stranded", memberId, linkedAt: new Date() } });
  const notes = await connectNotes(tenant);
  onTestFinished(notes.close);
  await notes.proposeUpdate(1, { title: "New" });
  await expect.poll(() => app.messages).toHaveLength(1);
  await tenant.apply({ require_single_sign_on: true });
  await first.close();

  const run = (...args: string[]) =>
    countersign(["reset-password", ...args, "--data-dir", storage.dataDir], { env: storage.env });
  expect(await run(STRANDED)).toMatchObject({ code: 1, stderr: expect.stringContaining("Add --tenant") });
  const printed = { [OWNER]: await run(OWNER), [STRANDED]: await run(STRANDED, "--tenant", "acme") };
  expect(printed[STRANDED].stdout).toContain("no longer requires single sign-on");

  const { url, services, close } = await startGateway({ storage, env });
  onTestFinished(close);
  expect(await services.database.unsafe.slackUser.findMany()).toMatchObject([{ memberId: null }]);
  await expect.poll(() => app.messages[0].words).toContain("no longer awaits");
  for (const [email, { stdout }] of Object.entries(printed)) {
    await new Client(url).post("/password-resets/accept", { reset_token: /#(\S+)/.exec(stdout)[1], password: NEW });
    const person = await findSession(services, await signIn(services, { email, password: NEW, address: email }));
    expect((await enterTenant(services, person, "acme")).member.roles).toEqual(["owner"]);
  }
});
