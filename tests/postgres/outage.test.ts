import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { pipeline } from "node:stream";
import { pino } from "pino";
import { expect, onTestFinished, test } from "vitest";
import { Database } from "@/lib/platform/database/database";
import { openStore } from "@/lib/platform/database/store";
import { Jobs } from "@/lib/platform/jobs";
import { write } from "@/tests/ledger/connect";
import { openGateway, openLedger } from "@/tests/ledger/fixtures";
import { startGateway } from "@/tests/support/gateway";
import { connectNotes } from "@/tests/support/notes";
import { migratedStorage } from "@/tests/support/storage";
import { setUp, Tenant } from "@/tests/support/tenant";

/** The way to a database, which can be cut. */
async function lineTo(databaseUrl: string) {
  const url = new URL(databaseUrl);
  const target = { host: url.hostname, port: Number(url.port) };
  const sockets = new Set<Socket>();
  const server = createServer({ noDelay: true }, (socket) => {
    sockets.add(socket);
    pipeline(socket, connect({ ...target, noDelay: true }), socket, () => sockets.delete(socket));
  });
  const open = (port = 0) => once(server.listen(port, "127.0.0.1"), "listening");
  await open();
  url.port = String((server.address() as AddressInfo).port);
  return {
    url: url.href,
    mend: () => open(Number(url.port)),
    /** Nothing is closed, and nothing passes. */
    freeze() {
      const hold = (socket: Socket) => socket.unpipe().pause();
      server.on("connection", hold);
      for (const socket of sockets) hold(socket);
    },
    cut() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}

test("without its database the gateway answers 503 and sends nothing unmarked, then resumes by itself", async () => {
  const storage = await migratedStorage();
  const line = await lineTo(storage.env.DATABASE_URL);
  onTestFinished(storage.remove);
  onTestFinished(line.cut);
  const reached: string[] = [];
  const { tenant } = await openGateway({
    storage,
    env: { DATABASE_URL: line.url, COUNTERSIGN_LIMIT_LEASE_SECONDS: "4" },
    reach: (point, id) => void reached.push(`${point} ${id}`),
  });
  const ledger = await openLedger(tenant);
  const unmarked = await ledger.propose(write.charge(1));
  const marked = await ledger.propose([write.charge(2), write.charge(3)]);
  const holds = [ledger.wire.hold({ path: "/accounts/1" }), ledger.wire.hold({ method: "POST" })];
  await Promise.all([tenant.approve(unmarked), tenant.approve(marked), ...holds.map(({ arrived }) => arrived)]);

  line.cut();
  for (const { release } of holds) release();
  await expect
    .poll(() => reached)
    .toEqual(expect.arrayContaining([`stale_checked ${unmarked.id}`, `sent ${marked.id}`]));
  const requests = ledger.wire.requests.length;
  const mcp = { jsonrpc: "2.0", id: 1, method: "tools/list" };
  const replies = await Promise.all([
    ledger.agent.send("POST", "/tools/data_detail", { resource: "ledger.account", id: "1" }),
    ledger.agent.send("POST", "/tools/data_mutate", write.create("During the outage")),
    ledger.agent.send("POST", "/api/mcp", mcp, { accept: "application/json, text/event-stream" }),
    tenant.owner.send("GET", "/plans"),
    tenant.owner.send("GET", "/api/health"),
  ]);
  for (const { status, headers, body } of replies) {
    expect([status, headers.get("retry-after"), body.code]).toEqual([503, "2", "service_unavailable"]);
    expect(body.detail).toContain("cannot reach its database");
  }
  expect(ledger.wire.requests).toHaveLength(requests);
  expect(ledger.wire.writes()).toHaveLength(1);

  await line.mend();
  for (const plan of [unmarked, marked]) expect(await ledger.agent.ended(plan)).toMatchObject({ status: "completed" });
  expect(ledger.wire.writes()).toHaveLength(3);
});

test("a connection that is lost while a stored job is handled does not end the process or its polling", async () => {
  const storage = await migratedStorage();
  const line = await lineTo(storage.env.DATABASE_URL);
  const log = pino({ level: "silent" });
  const store = await openStore({ databaseUrl: line.url, dataDir: storage.dataDir }, log);
  const jobs = await Jobs.start(store, log);
  onTestFinished(() => jobs.stop().then(store.close).then(line.cut).then(storage.remove));
  const database = new Database(store, jobs.enqueue);
  const enqueue = (tenantId) => database.forTenant(tenantId).transaction((tx) => tx.enqueue("execute"));
  await enqueue("first");

  const handled = [];
  await jobs.work("execute", 60, {
    pending: `SELECT '' AS "tenantId", now() AS "dueAt" WHERE false`,
    async dispatch(tenantId) {
      if (handled.push(tenantId) === 1) line.cut();
    },
  });
  await expect.poll(() => handled).toEqual(["first"]);
  await line.mend();
  await expect.poll(() => enqueue("second").then(() => true)).toBe(true);

  // The second once at the commit, and once from the store. The first again, since it could not be completed.
  await expect.poll(() => handled.toSorted()).toEqual(["first", "first", "second", "second"]);
});

test("a frozen database gives a 503 to health checks and reads, and not a hang", async () => {
  const storage = await migratedStorage();
  const line = await lineTo(storage.env.DATABASE_URL);
  onTestFinished(storage.remove);
  const gateway = await startGateway({ storage, env: { DATABASE_URL: line.url } });
  onTestFinished(gateway.close);
  onTestFinished(line.cut);
  const notes = await connectNotes(new Tenant(gateway.url, await setUp(gateway.url)));
  onTestFinished(notes.close);
  const ask = () => [
    notes.agent.send("GET", "/api/health"),
    notes.agent.send("POST", "/tools/data_detail", { resource: "notes.note", id: "1" }),
  ];
  const statuses = async () => (await Promise.all(ask())).map(({ status }) => status);
  expect(await statuses()).toEqual([200, 200]);
  line.freeze();
  const frozen: number[] = [];
  void statuses().then((answered) => frozen.push(...answered));
  // Polling gives up long before the minute that a query may take.
  await expect.poll(() => frozen).toEqual([503, 503]);
});
