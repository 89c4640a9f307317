import { expect, onTestFinished } from "vitest";
import { Client } from "@/tests/support/client";
import { test } from "@/tests/support/fixtures";
import { startGateway } from "@/tests/support/gateway";
import { OWNER, PASSWORD, SETUP_TOKEN } from "@/tests/support/tenant";

test("set-up needs its token, and works once even when several race for it", async () => {
  const server = await startGateway();
  onTestFinished(server.close);
  const anyone = new Client(server.url);
  const setup = { setup_token: SETUP_TOKEN, email: OWNER, password: PASSWORD, tenant: "acme" };

  await expect(anyone.post("/setup", { ...setup, setup_token: "" })).rejects.toMatchObject({ status: 401 });
  await expect(anyone.post("/setup", { ...setup, password: "short", tenant: "Acme Ltd" })).rejects.toMatchObject({
    code: "invalid_input",
    issues: [{ path: "/password" }, { path: "/tenant" }],
  });
  const rivals = await Promise.all(
    ["one", "two", "three"].map((name) =>
      anyone.send("POST", "/setup", { ...setup, email: `${name}@example.com`, tenant: name }),
    ),
  );

  expect(rivals.map(({ status }) => status).sort()).toEqual([200, 403, 403]);
  const me = await new Client(server.url, rivals.find(({ status }) => status === 200).body.token).get("/me");
  expect(me).toMatchObject({ operator: true, tenants: [{ slug: me.email.split("@")[0], roles: ["owner"] }] });
  await expect(anyone.post("/setup", setup)).rejects.toMatchObject({ code: "forbidden" });
});

test("only the operator makes tenants, and a slug is used once", async ({ tenant }) => {
  await tenant.apply({ members: [{ email: "second-owner@example.com", roles: ["owner"] }] });
  const other = await tenant.join("second-owner@example.com");

  const create = (member, slug) => member.post("/api/v1/tenants", { slug, name: "Another" });

  await expect(create(other, `${tenant.slug}-2`)).rejects.toMatchObject({ code: "forbidden" });
  await expect(create(tenant.owner, tenant.slug)).rejects.toMatchObject({ status: 409, code: "already_exists" });
});
