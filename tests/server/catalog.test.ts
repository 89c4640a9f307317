import { describe, expect } from "vitest";
import { notesContract } from "@/examples/notes/contract";
import { Client } from "@/tests/support/client";
import { startGateway } from "@/tests/support/gateway";
import { WRITER } from "@/tests/support/notes";
import { setUp, Tenant } from "@/tests/support/tenant";
import { test } from "./tools/small-app";

const named = (name: string) => JSON.stringify({ ...notesContract, name });

async function load({ owner }: Tenant, source: { text?: string; url?: string }, more = {}) {
  const { contract_json, replaces } = (await owner.post("/contracts/check", source)).candidate;
  return owner.post("/apps", { contract_json, replaces, source_url: source.url, ...more });
}

test("the catalog ranks and pages one tenant's Resources", async ({ tenant, gateway }) => {
  await tenant.apply({ apps: [notesContract] });
  const first = await tenant.owner.get("/catalog?search=comments&limit=1");
  expect(first).toMatchObject({
    resources: [{ app: "notes", key: "comment", parent: "note", operations: ["list", "detail", "create"] }],
    next_cursor: null,
  });
  const { next_cursor } = await tenant.owner.get("/catalog?limit=2");
  expect(await tenant.owner.get(`/catalog?limit=2&cursor=${next_cursor}`)).toMatchObject({
    resources: [{ key: "tool" }],
    next_cursor: null,
  });

  const other = await Tenant.create(gateway.url, gateway.operatorToken);
  expect((await other.owner.get("/catalog")).resources).toEqual([]);
  await expect(other.owner.get("/apps/notes/revisions")).rejects.toMatchObject({ code: "not_found" });
});

test("looking needs catalog.read, and fetching or changing needs config.apply", async ({ tenant, notes }) => {
  const url = `${notes.app.url}/contract.json`;
  await load(tenant, { url });
  await tenant.apply({ members: [{ email: "developer@example.com", roles: ["developer"] }] });
  const [writer, developer] = [await tenant.join(WRITER), await tenant.join("developer@example.com")];
  for (const path of [
    "/catalog",
    "/apps",
    "/apps/notes",
    "/apps/notes/resources/note",
    "/apps/notes/revisions",
    "/playground",
  ])
    expect([(await writer.send("GET", path)).status, (await developer.send("GET", path)).status]).toEqual([403, 200]);
  for (const path of ["/contracts/check", "/apps", "/apps/notes/state", "/apps/notes/deploy"])
    await expect(developer.post(path, { url })).rejects.toMatchObject({ code: "forbidden" });
  expect((await tenant.owner.get("/apps/notes")).app.source_url).toBe(url);
  expect((await developer.get("/apps/notes")).app.source_url).toBeNull();
});

describe("a new revision", () => {
  test("is kept beside the earlier ones, and a disabled App stays disabled", async ({ tenant }) => {
    await load(tenant, { text: named("One") });
    await tenant.owner.post("/apps/notes/state", { disabled: true });
    for (const name of ["Two", "Three"]) await load(tenant, { text: named(name) });
    const { app } = await tenant.owner.get("/apps/notes");
    expect(app).toMatchObject({ name: "Three", disabled: true });

    const page = await tenant.owner.get("/apps/notes/revisions?limit=2");
    const rest = await tenant.owner.get(`/apps/notes/revisions?cursor=${page.next_cursor}`);
    expect([page.revisions[0].hash, rest.revisions.length, rest.next_cursor]).toEqual([app.revision, 1, null]);
    const { differences } = await tenant.owner.get(
      `/apps/notes/revisions/${app.revision}?against=${rest.revisions[0].hash}`,
    );
    expect(differences).toEqual([{ path: ["name"], before: "One", after: "Three" }]);
  });

  test("is refused when it is faulty, or when another came since it was checked", async ({ tenant }) => {
    await load(tenant, { text: named("One") });
    const { contract_json, replaces } = (await tenant.owner.post("/contracts/check", { text: named("Mine") }))
      .candidate;
    for (const faulty of [named(""), "{"])
      await expect(tenant.owner.post("/apps", { contract_json: faulty, replaces })).rejects.toMatchObject({
        code: "invalid_input",
      });
    await load(tenant, { text: named("Theirs") });
    await expect(tenant.owner.post("/apps", { contract_json, replaces })).rejects.toMatchObject({ status: 409 });
    expect((await tenant.owner.get("/apps/notes")).app.name).toBe("Theirs");
  });
});

describe("a Contract's URL", () => {
  test("is read once, with no redirect followed, and each failure names its cure", async ({ tenant, serve }) => {
    const app = await serve(
      ({ path }) =>
        ({
          "/moved": { status: 302, headers: { location: "/contract" } },
          "/page": { body: "<html>", headers: { "content-type": "text/html" } },
          "/long": { body: `#${"x".repeat(3_000_000)}` },
        })[path],
    );
    for (const [url, cure] of [
      [`${app.origin}/moved`, "Give the final address"],
      [`${app.origin}/page`, "It is a web page"],
      [`${app.origin}/missing`, "It answered 404"],
      [`${app.origin}/long`, "countersign apply"],
      [app.origin.replace("//", "//user:password@"), "no user or password"],
      [app.origin.replace("http", "ftp"), "Must be an address"],
    ]) {
      await expect(tenant.owner.post("/contracts/check", { url })).rejects.toMatchObject({
        detail: expect.stringContaining(cure),
      });
    }
    expect(app.requests.map(({ url }) => url)).toEqual(["/moved", "/page", "/missing", "/long"]);
  });

  test("is held to the egress rules", async ({ serve, onTestFinished }) => {
    const app = await serve(() => ({ body: notesContract }));
    const gateway = await startGateway({ env: { COUNTERSIGN_EGRESS_ALLOW: "127.0.0.2" } });
    onTestFinished(() => gateway.close());
    const { owner } = new Tenant(gateway.url, await setUp(gateway.url));
    for (const url of [app.origin, app.origin.replace("127.0.0.1", "localhost")])
      await expect(owner.post("/contracts/check", { url })).rejects.toMatchObject({ code: "unavailable" });
    expect(app.requests).toEqual([]);
  });
});

test("the configuration's JSON Schema is public", async ({ gateway }) => {
  const schema = await new Client(gateway.url).get("/schemas/configuration.json");
  expect(Object.keys(schema.properties)).toEqual(expect.arrayContaining(["apps", "connections", "agents"]));
});
