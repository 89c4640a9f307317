import { text } from "node:stream/consumers";
import pg from "pg";
import { expect, onTestFinished, test } from "vitest";
import { openTelemetry } from "@/lib/platform/open-telemetry";
import { readProxies } from "@/lib/platform/proxies";
import { egressRules } from "@/lib/upstream/egress";
import { problemOfFault } from "@/lib/upstream/faults";
import { Transport } from "@/lib/upstream/transport";
import { startGateway } from "@/tests/support/gateway";
import { listen } from "@/tests/support/listen";
import { noticesOf } from "@/tests/support/mail-fixtures";
import { startPgBouncer, startProxy } from "@/tests/support/middlemen";
import { connectNotes, WRITER } from "@/tests/support/notes";
import { findPgBouncer, findTinyproxy, freePort } from "@/tests/support/programs";
import { startSmtp } from "@/tests/support/smtp";
import { emptyStorage, migratedStorage } from "@/tests/support/storage";
import { setUp, Tenant } from "@/tests/support/tenant";

const NOTE = { resource: "notes.note", id: "1" };

async function query(connectionString: string, sql: string) {
  const client = new pg.Client({ connectionString });
  await client.connect();
  return (await client.query(sql).finally(() => client.end())).rows;
}

const schemasOf = (url: string) =>
  query(url, "SELECT table_schema AS name FROM information_schema.tables WHERE table_name = 'Plan'");

async function runMainJob(storage, env: Record<string, string>) {
  const gateway = await startGateway({ storage, env });
  onTestFinished(gateway.close);
  const tenant = new Tenant(gateway.url, await setUp(gateway.url));
  const notes = await connectNotes(tenant);
  onTestFinished(notes.close);
  // At once, so that the pooler spreads them over its connections.
  for (let round = 0; round < 3; round++)
    await Promise.all([1, 2, 3, 4].flatMap(() => [notes.agent.call("data_detail", NOTE), tenant.owner.get("/plans")]));
  const plan = await tenant.approve(await notes.proposeUpdate(1, { title: "Through the middle" }));
  expect(await notes.agent.ended(plan)).toMatchObject({ status: "completed" });
  expect(notes.app.writes()).toHaveLength(1);
  return { tenant, notes };
}

// `npm test` says when these are left out.
test.runIf(findPgBouncer() && findTinyproxy()).for(["session", "transaction"])(
  "the main job runs through a forward proxy and PgBouncer in %s mode, in a schema of its own",
  async (mode) => {
    const storage = await emptyStorage();
    onTestFinished(storage.remove);
    const direct = storage.env.DATABASE_URL;
    const database = new URL(direct).pathname.slice(1);
    await query(
      direct,
      `CREATE SCHEMA approvals; ALTER DATABASE ${database} SET search_path = approvals; ALTER DATABASE ${database} SET timezone = 'Asia/Tokyo'`,
    );
    const [pooler, proxy] = [await startPgBouncer(direct, mode), await startProxy()];
    onTestFinished(pooler.stop);
    onTestFinished(proxy.stop);

    const smtp = await startSmtp();
    onTestFinished(smtp.close);

    const env = {
      SMTP_URL: smtp.url,
      DATABASE_URL: pooler.url,
      HTTP_PROXY: proxy.url,
      https_proxy: proxy.url,
      COUNTERSIGN_EGRESS_ALLOW: "127.0.0.1",
    };
    const { tenant, notes } = await runMainJob(storage, env);
    expect(await schemasOf(direct)).toEqual([{ name: "approvals" }]);
    expect(proxy.requests()).toHaveLength(notes.app.requests.length);

    const tryAt = async (base_url: string) => {
      await tenant.apply({ connections: [{ ...notes.configuration.connections[0], base_url }] });
      return (await tenant.owner.post("/connections/notes/test", { principal: "writer@example.com" })).detail;
    };
    const { port } = new URL(notes.app.url);
    await tryAt(`https://127.0.0.1:${port}`);
    expect(proxy.requests().at(-1)).toBe(`CONNECT 127.0.0.1:${port}`);
    const passed = proxy.requests().length;
    expect(await tryAt(`http://127.0.0.2:${port}`)).toContain("blocked address");
    expect(proxy.requests()).toHaveLength(passed);

    await tenant.owner.post("/invitations", { email: WRITER });
    expect(await noticesOf(tenant, 1)).toMatchObject([{ status: "sent" }]);
    expect(proxy.requests().at(-1)).toBe(`CONNECT ${new URL(smtp.url).host}`);
  },
);

test.runIf(findTinyproxy())("traces go through the proxy too", async () => {
  const received = [];
  const collector = await listen(async (request, response) => {
    received.push(await text(request));
    response.end("{}");
  });
  const proxy = await startProxy();
  onTestFinished(collector.close);
  onTestFinished(proxy.stop);
  const url = `${collector.url}/v1/traces`;
  const tracing = openTelemetry({ url, ratio: 1, followsParent: true }, readProxies({ HTTP_PROXY: proxy.url }));
  await tracing.span("a span", {}, async () => {});
  await tracing.close();
  expect(proxy.requests()).toEqual([`POST ${url}`]);
  expect(received).toEqual([expect.stringContaining('"a span"')]);
});

test.runIf(findTinyproxy())("a fault of the proxy is not blamed on the App", async () => {
  const proxy = await startProxy();
  onTestFinished(proxy.stop);
  const closed = `127.0.0.1:${await freePort()}`;
  const rules = egressRules({ egressAllow: ["127.0.0.1"], publicUrl: "http://127.0.0.1", port: 0 });
  async function faultOf(scheme: string, through: string) {
    const transport = new Transport(rules, readProxies({ HTTP_PROXY: through, HTTPS_PROXY: through }));
    onTestFinished(() => transport.close());
    const request = {
      path: "/",
      method: "GET",
      headers: {},
      body: null,
      write: false,
      timeoutMs: 10_000,
      maxBytes: 9999,
    };
    const { fault, code } = await transport.send({ ...request, origin: `${scheme}://${closed}` });
    return problemOfFault({}, { name: "notes" }, fault, code).message;
  }
  for (const scheme of ["http", "https"]) {
    expect(await faultOf(scheme, new URL(proxy.url).origin)).toContain("proxy wants a sign-in");
    expect(await faultOf(scheme, closed)).toContain("proxy cannot be reached (ECONNREFUSED)");
  }
  expect(await faultOf("https", proxy.url)).toContain("made no tunnel");
});

test("DATABASE_URL can name the schema, unless the tables are elsewhere already", async () => {
  for (const [storage, name] of [
    [await emptyStorage(), "Approvals"],
    [await migratedStorage(), "public"],
  ]) {
    onTestFinished(storage.remove);
    await runMainJob(storage, { DATABASE_URL: `${storage.env.DATABASE_URL}?schema=Approvals` });
    expect(await schemasOf(storage.env.DATABASE_URL)).toEqual([{ name }]);
  }
});
