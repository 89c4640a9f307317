import { expect, onTestFinished, test } from "vitest";
import { startGateway } from "@/tests/support/gateway";
import { clientByHand, statusWith } from "@/tests/support/oauth-by-hand";
import { migratedStorage } from "@/tests/support/storage";
import { setUp, Tenant } from "@/tests/support/tenant";

test("each step of an OAuth sign-in may go to another instance", async () => {
  const storage = await migratedStorage();
  const one = await startGateway({ storage });
  const two = await startGateway({ storage, env: { COUNTERSIGN_URL: one.url } });
  onTestFinished(() => Promise.all([one.close(), two.close()]).then(storage.remove));
  const tenant = new Tenant(one.url, await setUp(one.url));
  await tenant.apply({ agents: [{ name: "assistant", policies: [], bindings: {} }] });

  const app = await clientByHand(tenant.owner);
  const { body: first } = await app.exchange(await app.consent(), {}, two.url);
  const { body: second } = await app.refresh(first);
  expect(await statusWith(one.url, first)).toBe(200);
  expect(await statusWith(two.url, second)).toBe(200);

  await app.revoke(second.refresh_token);
  expect(await statusWith(two.url, second)).toBe(401);
});
