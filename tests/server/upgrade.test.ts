import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { loadRun } from "@/lib/bindings/run";
import type { RunningServer } from "@/lib/cli/server";
import { loadSteps, planHash } from "@/lib/plans/plan";
import { LEDGER_TOKEN, statusesOf, write } from "@/tests/ledger/connect";
import { lineOf, startApp } from "@/tests/releases/app";
import { forwardAppTo } from "@/tests/releases/app-address";
import { answersAbout, putInPlace, RELEASES, readStored } from "@/tests/releases/stored";
import { Agent, Client } from "@/tests/support/client";
import { startGateway } from "@/tests/support/gateway";
import { emptyStorage } from "@/tests/support/storage";
import { Tenant } from "@/tests/support/tenant";

const TIME = /\d{4}-\d\d-\d\dT[\d:.]+Z/g;
/** The one answer of 0.1.0 that was wrong: its title counted a Step that was left out. */
const CORRECTED = ["Update account “Account 8” and 1 more Step", "Update account “Account 8”"];

describe.for(RELEASES)("on the database of a server of %s that was killed at work", (version) => {
  const stored = readStored(version);
  const plans = Object.entries(stored.plans).map(([name, plan]) => ({ name, ...plan }));
  const cleanUps: (() => unknown)[] = [];
  let ledger: Awaited<ReturnType<typeof startApp>>;
  let server: RunningServer;
  let tenant: Tenant;
  let agent: Agent;
  let movedBy: number;
  /** What the server said before any Plan had moved on. */
  const atStart = { answers: new Map(), repeats: new Map(), warnings: undefined };
  /** What the App was sent until all Plans had ended. */
  let sent: string[];

  beforeAll(async () => {
    const storage = await emptyStorage();
    ledger = await startApp(stored.writes);
    cleanUps.push(storage.remove, ledger.close, forwardAppTo(ledger.wire.url));
    movedBy = await putInPlace(stored, storage);

    let letPlansRun = () => {};
    const mayRun = new Promise<void>((resolve) => {
      letPlansRun = resolve;
    });
    server = await startGateway({ storage, reach: () => mayRun });
    cleanUps.push(server.close, letPlansRun);
    tenant = new Tenant(server.url, stored.tokens.owner);
    agent = new Agent(server.url, stored.tokens.agent);
    for (const { name, id, proposal } of plans) {
      atStart.answers.set(name, await answersAbout(id, tenant.owner, agent));
      if (proposal) atStart.repeats.set(name, (await agent.call("data_mutate_batch", proposal)).plan);
    }
    const { plan: rival } = await agent.call("data_mutate", write.update(6, { name: "Rival" }));
    atStart.warnings = await tenant.owner.get(`/plans/${rival.id}/warnings`);
    letPlansRun();

    // One vote each, on the hash that the release gave. A Plan that needs two has the other from then.
    for (const plan of plans) if (plan.answers.review.plan.approval === "awaiting") await tenant.approve(plan);
    for (const plan of plans) await agent.ended(plan);
    sent = ledger.wire.writes().map(lineOf);
  });

  afterAll(async () => {
    for (const cleanUp of cleanUps.reverse()) await cleanUp();
  });

  /** Has a follow-up of a Plan approved by both voters, as far as it needs them, and gives what it sent. */
  async function follow(name: string, command: string): Promise<string[]> {
    const before = ledger.wire.writes().length;
    const { plan } = await tenant.owner.post(`/plans/${stored.plans[name].id}/${command}`);
    const voted = await tenant.approve(plan, new Client(server.url, stored.tokens.approver, tenant.owner.base));
    if (voted.approval === "awaiting") await tenant.approve(plan);
    expect(await agent.ended(plan)).toMatchObject({ status: "completed" });
    return ledger.wire.writes().slice(before).map(lineOf);
  }

  test.for(plans)("a Plan reads as it did, keeps its hash, and ends as it should: $name", async (plan) => {
    // A time that comes from the audit log has not moved.
    const released = JSON.stringify(plan.answers);
    const present = JSON.stringify(atStart.answers.get(plan.name))
      .replaceAll(server.url, stored.gatewayUrl)
      .replace(TIME, (time) => (released.includes(time) ? time : new Date(Date.parse(time) - movedBy).toISOString()));
    expect(JSON.parse(present)).toMatchObject(JSON.parse(released.replaceAll(...CORRECTED)));

    const { database } = server.services;
    const row = await database.unsafe.plan.findUniqueOrThrow({ where: { id: plan.id } });
    const scope = await database.freshScope(row.tenantId);
    expect(planHash(row, await loadRun(scope, row.runId), await loadSteps(scope.db, row.id))).toBe(plan.hash);

    const ended = await agent.ended(plan);
    expect({ hash: ended.hash, steps: statusesOf(ended) }).toEqual({ hash: plan.hash, steps: plan.ends });
    expect(sent.filter((line) => plan.sends.includes(line))).toEqual(plan.sends);
  });

  test("the App gets nothing else, with the stored secret, and applies no write twice", () => {
    expect(sent.toSorted()).toEqual(plans.flatMap(({ sends }) => sends).sort());
    const credentials = new Set(ledger.wire.requests.map(({ headers }) => headers.authorization));
    expect([...credentials]).toEqual([`Bearer ${LEDGER_TOKEN}`]);
    const applied = ledger.app.applied.map(({ operation, id, body }) =>
      JSON.stringify([operation, operation === "create" || id, body.name ?? body.memo]),
    );
    expect(applied).toEqual([...new Set(applied)]);
  });

  test("a repeated proposal gets its old Plan, and a key is refused for other content", async () => {
    for (const { name, id } of plans.filter(({ proposal }) => proposal)) {
      expect(atStart.repeats.get(name), name).toMatchObject({ id, deduplicated: true });
    }
    const other = agent.call("data_mutate", { ...write.create("Other"), dedupe_key: "finished" });
    await expect(other).rejects.toMatchObject({ code: "dedupe_conflict" });
  });

  test("a new Plan and an old one agree on the name of a record", () => {
    const { id } = stored.plans["awaiting, with no key"];
    expect(atStart.warnings).toMatchObject({ warnings: [{ other_plans: [{ id }] }] });
  });

  test("Undo puts back what the release wrote, also of a Plan that it left half done", async () => {
    expect(await follow("finished", "undo")).toEqual(["DELETE /accounts/41", "PATCH /accounts/1 name=Account 1"]);
    expect(await follow("between Steps on one record", "undo")).toEqual([
      "PATCH /accounts/12 name=First",
      "PATCH /accounts/12 name=Account 12",
    ]);
    expect(await follow("sent, a PUT", "undo")).toEqual(["PUT /accounts/18 name=Account 18 owner=finance"]);
    await expect(follow("being undone", "undo")).rejects.toMatchObject({
      detail: expect.stringContaining("already taken it up"),
    });
  });

  test("an unknown Step can be settled, and the rest of its Plan proposed again", async () => {
    await tenant.owner.post(`/plans/${stored.plans.unknown.id}/steps/0/settle`, { outcome: "applied" });
    expect(await follow("unknown", "repropose")).toEqual(["POST /accounts/5/charge memo=rest"]);
  });

  test("the audit chain goes on from the release's last link", async () => {
    const verified = await tenant.owner.get(`/audit/verify?expect=${stored.auditHead}`);
    expect(verified).toMatchObject({ broken: null });
    expect(verified.head).not.toBe(stored.auditHead);
  });
});
