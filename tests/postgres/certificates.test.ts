import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer as createHttpsServer } from "node:https";
import { createServer, type Server } from "node:net";
import { TLSSocket } from "node:tls";
import { expect, onTestFinished } from "vitest";
import { fetchDocument } from "@/lib/catalog/fetch-document";
import { apiClient } from "@/lib/cli/api-client";
import { openPostgres } from "@/lib/platform/database/postgres";
import { test } from "@/tests/support/fixtures";
import { WRITER } from "@/tests/support/notes";

const REQUEST = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost -keyout /dev/stdout";
const pem = execFileSync("sh", ["-c", `openssl ${REQUEST} | cat`], { stdio: ["ignore", "pipe", "ignore"] });
const SELF_SIGNED = { key: pem, cert: pem };

async function hostOf(server: Server): Promise<string> {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return `127.0.0.1:${server.address().port}`;
}

test("a database's untrusted certificate names its cure", async () => {
  // PostgreSQL agrees to TLS with one letter, and the handshake is as far as a client then gets.
  const host = await hostOf(
    createServer((socket) =>
      socket.once("data", () => {
        socket.write("S");
        new TLSSocket(socket, { isServer: true, ...SELF_SIGNED }).on("error", () => {});
      }),
    ),
  );
  await expect(openPostgres(`postgres://user@${host}/data?sslmode=verify-full`)).rejects.toThrow(
    /Add sslrootcert=FILE/,
  );
});

test("so does that of anything else that is called", async ({ gateway, tenant, notes }) => {
  const url = `https://${await hostOf(createHttpsServer(SELF_SIGNED))}`;
  const CURE = /NODE_EXTRA_CA_CERTS/;
  const oauth = { type: "oauth2", token_url: url, client_id: "gateway", client_secret: "a secret" };
  for (const change of [{ base_url: url }, { secret: oauth }]) {
    await tenant.apply({ connections: [{ ...notes.configuration.connections[0], ...change }] });
    expect((await tenant.owner.post("/connections/notes/test", { principal: WRITER })).detail).toMatch(CURE);
  }
  await expect(fetchDocument(gateway.services, url)).rejects.toThrow(CURE);
  await expect(apiClient(url)("GET", "/me")).rejects.toThrow(CURE);

  await tenant.apply({
    single_sign_on: [{ name: "company", issuer: url, client_id: "countersign" }],
    notifications: [{ events: ["plan.ended"], webhook: { url, secret: `whsec_${btoa("s".repeat(24))}` } }],
  });
  expect((await tenant.owner.send("GET", "/single-sign-on/company")).headers.get("set-cookie")).toMatch(CURE);
  await tenant.owner.post("/notifications/0/test");
  await expect
    .poll(async () => (await tenant.owner.get("/notices")).notices[0].result, { timeout: 10_000 })
    .toMatch(CURE);
});
