import { WRITER } from "@/tests/support/notes";
import { expectAccessible, openAs } from "./support/browser";
import { expect, test } from "./support/fixtures";
import { signInMcp } from "./support/oauth";

test("the official client signs in through the consent page, and proposes as the chosen agent", async ({
  page,
  tenant,
  notes,
}) => {
  await tenant.apply({ agents: [{ ...notes.configuration.agents[0], name: "scribe" }] });
  await tenant.join(WRITER);
  const client = await signInMcp(page, tenant.url, {
    email: WRITER,
    tenant: tenant.slug,
    agent: "scribe",
    clientName: "<b>Desk</b> client",
    async beforeAllowing() {
      await expect(page.getByText("<b>Desk</b> client")).toBeVisible();
      await expect(page.getByText("A program on this computer")).toBeVisible();
      await expectAccessible(page);
    },
  });
  const { structuredContent } = await client.callTool({
    name: "data_mutate",
    arguments: { resource: "notes.note", operation: "update", id: "1", input: { title: "By OAuth" } },
  });
  expect(structuredContent).toMatchObject({ plan: { agent: "scribe", principal: WRITER, approval: "awaiting" } });
  await client.close();
});

test("Deny tells the client so, and a faulty request is not redirected", async ({ page, tenant }) => {
  const redirect_uri = `${tenant.url}/api/health`;
  const { client_id } = await tenant.owner.post("/api/oauth/register", { redirect_uris: [redirect_uri] });
  const asked = { response_type: "code", client_id, redirect_uri, state: "s1", code_challenge_method: "S256" };

  await openAs(page, `/authorize?${new URLSearchParams(asked)}`);
  await expect(page.getByText("The client must use PKCE.")).toBeVisible();
  await expectAccessible(page);

  await page.goto(`/authorize?${new URLSearchParams({ ...asked, code_challenge: "c".repeat(43) })}`);
  await page.getByRole("button", { name: "Deny" }).click();
  await page.waitForURL(
    `${redirect_uri}?${new URLSearchParams({ error: "access_denied", state: "s1", iss: tenant.url })}`,
  );
});
