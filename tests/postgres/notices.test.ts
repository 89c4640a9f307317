import { expect, onTestFinished, test } from "vitest";
import { startGateway } from "@/tests/support/gateway";
import { listen } from "@/tests/support/listen";
import { noticesOf } from "@/tests/support/mail-fixtures";
import { connectNotes } from "@/tests/support/notes";
import { startSmtp } from "@/tests/support/smtp";
import { migratedStorage } from "@/tests/support/storage";
import { OWNER, setUp, Tenant } from "@/tests/support/tenant";

test("what one instance queued before it stopped, two others send once", async () => {
  const [storage, smtp] = await Promise.all([migratedStorage(), startSmtp()]);
  const received: unknown[] = [];
  let isDown = true;
  const hook = await listen((request, response) => {
    if (!isDown) received.push(request.headers["webhook-id"]);
    response.writeHead(isDown ? 503 : 200).end();
  });
  const start = (quiet: string) =>
    startGateway({ storage, env: { SMTP_URL: smtp.url, COUNTERSIGN_LIMIT_MAIL_QUIET_SECONDS: quiet } });
  const first = await start("1000");
  const token = await setUp(first.url);
  const tenant = new Tenant(first.url, token);
  const notes = await connectNotes(tenant);
  await tenant.apply({
    notifications: [{ events: ["plan.awaiting"], email: "approvers", webhook: { url: hook.url } }],
  });
  for (let at = 0; at < 25; at++) await notes.proposeUpdate(1, { title: `Title ${at}` });
  await Promise.all([first.close(), notes.close()]);

  isDown = false;
  const others = await Promise.all([start("1"), start("1")]);
  onTestFinished(async () => {
    await Promise.all([...others, smtp, hook].map((server) => server.close()));
    storage.remove();
  });
  const notices = await noticesOf(new Tenant(others[0].url, token), 27);
  expect(received.sort()).toEqual(
    notices
      .filter(({ channel }) => channel === "standard")
      .map(({ id }) => id)
      .sort(),
  );
  expect(smtp.to(OWNER)).toMatchObject([
    { subject: "[acme] 25 Plans await review", text: expect.stringContaining("And 5 more") },
  ]);
});
