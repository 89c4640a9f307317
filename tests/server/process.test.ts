import { expect, onTestFinished, test } from "vitest";
import { Client } from "@/tests/support/client";
import { countersign, serve } from "@/tests/support/command";
import { startGateway } from "@/tests/support/gateway";
import { connectNotes } from "@/tests/support/notes";
import { rawConnection } from "@/tests/support/raw-http";
import { emptyStorage, onPostgres } from "@/tests/support/storage";
import { setUp, Tenant } from "@/tests/support/tenant";

test("a server migrates at start, logs JSON, and after kill -9 still has its Plans", async () => {
  const storage = await emptyStorage();
  let server = await serve(storage, { env: { COUNTERSIGN_LOG_LEVEL: "info" } });
  onTestFinished(async () => {
    await server.stop("SIGKILL");
    storage.remove();
  });
  const tenant = new Tenant(server.url, await setUp(server.url));
  const notes = await connectNotes(tenant);
  onTestFinished(notes.close);
  const plan = await notes.proposeUpdate(1, { title: "Proposed before the crash" });

  const request_id = (await new Client(server.url).send("GET", "/api/health")).headers.get("x-request-id");
  const logged = () =>
    server
      .output()
      .match(/^\{.*\}$/gm)
      ?.map((line) => JSON.parse(line));
  await expect.poll(logged).toContainEqual(expect.objectContaining({ request_id, path: "/api/health", status: 200 }));
  if (!onPostgres) {
    const second = await countersign(["serve", "--port", "0", "--data-dir", storage.dataDir], { env: storage.env });
    expect(second).toMatchObject({ code: 1, stderr: expect.stringContaining("in use by another Countersign process") });
  }

  await server.stop("SIGKILL");
  server = await serve(storage, { port: Number(new URL(server.url).port) });
  await tenant.approve(plan);

  expect((await notes.agent.ended(plan)).status).toBe("completed");
  expect(await server.stop("SIGTERM")).toBe(0);
}, 120_000);

test("a server that stops drops a connection that has asked nothing, and answers one that is asking", async () => {
  const server = await startGateway();
  const [spare, asking] = [rawConnection(server.url), rawConnection(server.url)];
  asking.socket.write("GET /api/health HTTP/1.1\r\nhost: gateway\r\n");
  // By this answer, the server has seen both.
  await new Client(server.url).send("GET", "/api/health");

  const stopped = server.close();
  await spare.closed;
  asking.socket.write("\r\n");
  await Promise.all([asking.closed, stopped]);

  expect(spare.received()).toBe("");
  expect(asking.received()).toMatch(/^HTTP\/1.1 \d+ .*connection: close/is);
});
