import { expect } from "vitest";
import { linkHash } from "@/lib/audit/event";
import { write } from "@/tests/ledger/connect";
import { test as base } from "@/tests/ledger/fixtures";
import { countersign } from "@/tests/support/command";

const EVENT = `"AuditEvent" WHERE "tenantId" = $1 AND "sequence"`;
const alter = (sequence: number) =>
  `UPDATE "AuditEvent" SET "outcome" = 'forged' WHERE "tenantId" = $1 AND "sequence" = ${sequence}`;

const test = base.extend({
  /** The log of a tenant that has carried out a Plan, as someone with access to the database has it. */
  async log({ gateway, tenant, ledger }, use) {
    await ledger.run(write.charge(1));
    const { unsafe } = gateway.services.database;
    const { id } = await unsafe.tenant.findUniqueOrThrow({ where: { slug: tenant.slug } });
    await use({
      verify: (query = "") => tenant.owner.get(`/audit/verify${query}`),
      chain: () =>
        unsafe.auditEvent.findMany({ where: { tenantId: id, sequence: { not: null } }, orderBy: { sequence: "asc" } }),
      run: (sql) => unsafe.$executeRawUnsafe(sql, ...(sql.includes("$1") ? [id] : [])),
      /** As a superuser, who can switch the triggers off. */
      force: (sql) =>
        unsafe.$transaction([
          unsafe.$executeRawUnsafe("SET LOCAL session_replication_role = replica"),
          unsafe.$executeRawUnsafe(sql, id),
        ]),
    });
  },
});

test("the database refuses to change, delete or truncate the log", async ({ log }) => {
  for (const sql of [alter(2), `DELETE FROM ${EVENT} = 2`, 'TRUNCATE "AuditEvent"']) {
    await expect(log.run(sql)).rejects.toThrow("append-only");
  }
  expect(await log.verify()).toMatchObject({ broken: null, events: (await log.chain()).length });
});

test("events that commit at once make one chain, and reads stay outside it", async ({ gateway, ledger, log }) => {
  const before = await log.verify();
  await ledger.agent.call("data_detail", { resource: "ledger.account", id: "1" });
  await Promise.all([..."abcdef"].map((name) => ledger.propose(write.create(name))));
  await gateway.services.callLog.flush();
  expect(await log.verify()).toMatchObject({ broken: null, events: before.events + 6 });
});

test("verification names the first broken link", async ({ log }) => {
  const chain = await log.chain();
  const brokenAfter = async (sql) => log.force(sql).then(async () => (await log.verify()).broken);
  const missing = { event_id: null, detail: "This event is missing." };

  expect(await brokenAfter(`DELETE FROM ${EVENT} = ${chain.length}`)).toEqual({ ...missing, sequence: chain.length });
  expect(await brokenAfter(`DELETE FROM ${EVENT} = 5`)).toEqual({ ...missing, sequence: 5 });
  expect(await brokenAfter(alter(3))).toMatchObject({ sequence: 3, event_id: chain[2].id });
});

test("a chain that was rewritten with new hashes is given away by a head that was kept", async ({ log }) => {
  const { head } = await log.verify();
  const [previous, last] = (await log.chain()).slice(-2);
  const hash = linkHash(previous.hash, last.sequence, { ...last, outcome: "forged" });
  await log.force(alter(last.sequence).replace("SET", `SET "hash" = '${hash}',`));
  expect((await log.verify()).broken).toMatchObject({ sequence: last.sequence });

  await log.force(`UPDATE "AuditHead" SET "hash" = '${hash}' WHERE "tenantId" = $1`);
  expect((await log.verify()).broken).toBeNull();
  expect((await log.verify(`?expect=${head}`)).broken).toMatchObject({ detail: expect.stringContaining("rewritten") });
});

test("countersign audit verify prints the head, or the broken link and exits with 1", async ({
  gateway,
  tenant,
  log,
}) => {
  const env = { COUNTERSIGN_TOKEN: gateway.operatorToken };
  const verify = () => countersign(["audit", "verify", "--url", gateway.url, "--tenant", tenant.slug], { env });
  expect(await verify()).toMatchObject({ code: 0, stdout: expect.stringContaining((await log.verify()).head) });
  await log.force(alter(3));
  expect(await verify()).toMatchObject({ code: 1, stdout: expect.stringContaining("BROKEN at link 3") });
});
