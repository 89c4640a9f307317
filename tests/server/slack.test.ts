import { encode } from "next-auth/jwt";
import { describe, expect, vi } from "vitest";
import { startSession } from "@/lib/access/browser-sessions";
import { personOf } from "@/lib/access/person";
import { withSecretsFromEnv } from "@/lib/cli/secrets-from-env";
import { cookieName } from "@/lib/platform/cookies";
import { Client } from "@/tests/support/client";
import { dumpOf } from "@/tests/support/dump";
import { test as base, PATIENCE } from "@/tests/support/mail-fixtures";
import { APPROVER, WRITER } from "@/tests/support/notes";
import { connectPriceList } from "@/tests/support/price-list";
import { OWNER, PASSWORD, Tenant } from "@/tests/support/tenant";
import { Tracker, trackerContract } from "@/tests/support/tracker";
import { create, memberWith, proposeBatch, reviewOf, revise, update } from "./review/helpers";
import { connect, listen } from "./tools/small-app";

const BOTH = ["Approve", "Reject"];
const [BOSS, REVIEWER] = ["UOWNER", "UAPPROVER"];

/** The tenant's app in a workspace of its own, with the owner linked as `BOSS`. */
async function setUpSlack({ services, url }, slack, tenant) {
  const app = slack.install((await tenant.owner.get("/slack")).manifest);
  await tenant.apply({ slack: app.secrets });

  async function commandFor(email: string): Promise<string> {
    const account = await services.database.unsafe.account.findUnique({ where: { email } });
    const sid = await startSession(services, personOf(account, null));
    const session = await encode({ token: { sid }, secret: services.keyring.keyFor("session") });
    const headers = { cookie: `${cookieName(url, "session")}=${session}`, origin: url };
    return (await new Client(url, undefined, tenant.owner.base).post("/slack/link", {}, headers)).command;
  }
  const link = async (email: string, user: string) => toldOf(await app.type(user, await commandFor(email)));
  await link(OWNER, BOSS);
  return Object.assign(app, {
    commandFor,
    link,
    /** Waits until the user's message about a Plan has these words. */
    about: (user: string, plan, words: string | RegExp = "") =>
      vi.waitFor(() => {
        const message = app.to(user).find(({ links }) => links.includes(plan.review_url));
        expect(message?.words).toMatch(words);
        return message;
      }, PATIENCE),
  });
}

const toldOf = ({ told }, count = 1) => vi.waitUntil(() => told[count - 1], PATIENCE);

const dueIn = async (tenant) => (await tenant.owner.get("/slack")).messages_due;
const upToDate = (tenant) => vi.waitUntil(async () => (await dueIn(tenant)) === 0, PATIENCE);

const test = base.extend<{ app: Awaited<ReturnType<typeof setUpSlack>> }>({
  async app({ gateway, slack, tenant }, use) {
    const app = await setUpSlack(gateway, slack, tenant);
    await use(app);
    expect(app.faults).toEqual([]);
  },
});

// Slack takes one message a second for a person, so these mostly wait.
describe.concurrent("Slack", () => {
  test("one press takes a Plan to one write, and everyone's message follows", async ({ tenant, notes, app }) => {
    await Promise.all([APPROVER, WRITER].map((email) => tenant.join(email)));
    await Promise.all([app.link(APPROVER, REVIEWER), app.link(WRITER, "UWRITER")]);
    const plan = await notes.proposeUpdate(1, { title: "Outage review" }, { reason: "It is shorter." });
    const message = await app.about(REVIEWER, plan, "Title: Checkout outage review → Outage review");
    expect(message).toMatchObject({ buttons: BOTH, notification: "A Plan awaits your review" });
    expect(message.words).toContain("The agent's claim, unchecked:\nIt is shorter.");
    await app.about(BOSS, plan, "Outage review");

    const pressed = await app.press(REVIEWER, message, "Approve");
    expect(pressed.status).toBe(200);
    for (const user of [BOSS, REVIEWER]) {
      const ended = await app.about(user, plan, `Approved by ${APPROVER}. It completed.`);
      expect(ended.buttons).toEqual([]);
      expect(ended.words).not.toMatch(/outage|shorter/i);
    }
    expect(await pressed.again()).toBe(409);
    expect(await toldOf(pressed)).toContain("has come before");
    expect(await toldOf(await app.press(REVIEWER, message, "Reject"))).toContain("no longer awaits review");
    expect(notes.app.writes()).toMatchObject([{ body: { title: "Outage review" } }]);
    expect(app.messages).toHaveLength(2);
    expect((await tenant.owner.get("/audit?type=plan.decided")).events).toMatchObject([
      { actor: { name: APPROVER }, outcome: "approve", data: { hash: plan.hash, via: "slack" } },
    ]);
  });

  test("an edit replaces the diff and spends the old buttons, and Reject takes a comment", async ({
    tenant,
    notes,
    app,
  }) => {
    await tenant.apply({ rules: [{ name: "two", outcome: "review", approvals: 2 }] });
    const plan = await notes.proposeUpdate(1, { title: "First" });
    const old = await app.about(BOSS, plan, "It needs 2 more approvals.");
    await revise(tenant.owner, plan, [{ index: 0, input: { title: "Second" } }]);
    expect(await toldOf(await app.press(BOSS, old, "Approve"))).toContain("has been edited");

    await app.press(BOSS, await app.about(BOSS, plan, "→ Second"), "Approve");
    const voted = await app.about(BOSS, plan, "It waits for someone else.");
    expect(voted.buttons).toEqual(["Reject"]);
    await app.press(BOSS, voted, "Reject", { comment: "Not <this> & not now" });
    await app.about(BOSS, plan, `Rejected by ${OWNER}. Nothing was written.`);
    expect((await notes.agent.ended(plan)).decisions).toMatchObject([{ comment: "Not <this> & not now" }]);
  });

  test("a message follows a Plan that is cancelled or expires", async ({ gateway, notes, app }) => {
    const plans = await Promise.all([1, 2].map((id) => notes.proposeUpdate(id, { title: "New" })));
    const [cancelled, expired] = plans;
    for (const plan of plans) await app.about(BOSS, plan, "→ New");
    await notes.agent.call("plan_cancel", { plan_id: cancelled.id });
    const { database } = gateway.services;
    const { tenantId } = await database.unsafe.plan.update({
      where: { id: expired.id },
      data: { expiresAt: new Date() },
    });
    await database.forTenant(tenantId).transaction((tx) => tx.enqueue("expire"));
    expect((await app.about(BOSS, cancelled, "Cancelled. Nothing was written.")).buttons).toEqual([]);
    expect((await app.about(BOSS, expired, "Expired. Nothing was written.")).buttons).toEqual([]);
  });

  test("a press that cannot be trusted decides nothing, and the person is told why", async ({
    tenant,
    notes,
    app,
    hook,
  }) => {
    const email = "voter@example.com";
    await memberWith(tenant, "voter", ["approvals.decide", "notes.*"]);
    const plan = await notes.proposeUpdate(1, { title: "New" });
    await app.link(email, REVIEWER);
    const [own, other] = [await app.about(BOSS, plan), await app.about(REVIEWER, plan)];
    const refusal = async (user, message, forgery = {}) => {
      const pressed = await app.press(user, message, "Approve", forgery);
      return `${pressed.status} ${await toldOf(pressed)}`;
    };
    expect(await refusal(BOSS, own, { secret: "another secret" })).toMatch(/^401 .*signature is wrong/);
    for (const ageSeconds of [330, -330])
      expect(await refusal(BOSS, own, { ageSeconds })).toMatch(/^401 .*five minutes/);
    expect(await refusal(BOSS, own, { team: "TOTHER" })).toContain("not the Slack workspace");
    expect(await refusal("USTRANGER", own)).toContain(`no member. Link it at <${tenant.url}/t/${tenant.slug}/slack>`);
    expect(await refusal(BOSS, other)).toContain("not sent to you");
    await app.press(BOSS, own, "Approve", { secret: "another secret", responseUrl: hook.url });
    expect(hook.calls).toEqual([]);

    await tenant.apply({ members: [{ email, roles: [] }] });
    expect(await refusal(REVIEWER, other)).toContain("approvals.decide");
    expect((await app.about(REVIEWER, plan, "no longer awaits")).words).not.toContain("New");
    await tenant.apply({ members: [{ email, removed: true }] });
    expect(await refusal(REVIEWER, other)).toContain("no longer a member");
    await tenant.owner.delete("/slack/link");
    expect(await refusal(BOSS, own)).toContain("linked to no member");
    expect((await app.about(BOSS, plan, "no longer awaits")).buttons).toEqual([]);
    expect(await reviewOf(tenant.owner, plan)).toMatchObject({ approval: "awaiting", decisions: [] });
  });

  test("an odd, long or stale Plan gets its summary and the link", async ({ tenant, notes, app, onTestFinished }) => {
    const prices = await connectPriceList(tenant, 8);
    onTestFinished(prices.close);
    const odd = await prices.propose(prices.products.map(({ id }) => prices.rise(id, id === 3 ? 100 : 1.05)));
    const long = await notes.proposeUpdate(2, { body: "é".repeat(6_000) });
    const stale = await notes.proposeUpdate(1, { title: "New" });
    expect((await app.about(BOSS, odd, "⚠ Step 3 is odd")).buttons).toEqual([]);
    expect((await app.about(BOSS, long, "does not fit")).buttons).toEqual([]);

    const message = await app.about(BOSS, stale, "→ New");
    await notes.direct.send("PATCH", "/notes/1", { title: "Changed meanwhile" }, { "x-acting-user": "writer" });
    // The App is slow, and Slack still has its answer first.
    const read = notes.app.hold({ method: "GET" });
    const pressed = await app.press(BOSS, message, "Approve");
    read.release();
    expect(await toldOf(pressed)).toContain("Review it in the console.");
    expect((await app.about(BOSS, stale, "has changed since the proposal")).buttons).toEqual([]);
    expect((await reviewOf(tenant.owner, stale)).approval).toBe("awaiting");
  });

  test("a rule that could not check needs the console, and a write that differs says so", async ({
    tenant,
    notes,
    app,
  }) => {
    const edit = (fields) => notes.direct.send("PATCH", "/notes/1", fields, { "x-acting-user": "writer" });
    await edit({ body: "x".repeat(9_000) });
    await tenant.apply({
      rules: [
        {
          name: "short",
          outcome: "approve",
          connections: ["notes"],
          operations: ["note.update"],
          when: "size(record.body) < 100",
        },
      ],
    });
    const plan = await notes.proposeUpdate(1, { title: "New" });
    expect((await app.about(BOSS, plan, "⚠ The rule “short” could not check every Step.")).buttons).toEqual([]);

    notes.app.intercept({ method: "PATCH", times: 1 }, ({ forward }) => forward().then(() => edit({ title: "Ne" })));
    await tenant.approve(plan);
    await app.about(BOSS, plan, "It completed. ⚠ After 1 Step, the App differs from the diff.");
    await edit({ title: "New" });
    await tenant.owner.post(`/plans/${plan.id}/steps/0/check`);
    await app.about(BOSS, plan, "It completed.\n");
  });

  test("values stay out of Slack when they are off or private, or single sign-on is required", async ({
    gateway,
    tenant,
    notes,
    app,
  }) => {
    const plan = await notes.proposeUpdate(1, { title: "Hush" }, { reason: "Hush" });
    const whole = await app.about(BOSS, plan, "→ Hush");
    const refusal = async () => toldOf(await app.press(BOSS, whole, "Approve"));
    const alone = new RegExp(`^A Plan awaits your review in Tenant ${tenant.slug}.\nOpen in Countersign$`);

    await tenant.apply({ slack: { values: false } });
    expect(JSON.stringify(await app.about(BOSS, plan, /^Update \w+\nassistant/))).not.toMatch(/Hush|Checkout|Approve/);
    expect(await refusal()).toContain("turned values off");
    await tenant.apply({ slack: { values: true } });
    await app.about(BOSS, plan, "→ Hush");
    await tenant.apply({ rules: [{ name: "own", outcome: "review", private: true, approvers: { roles: ["owner"] } }] });
    await app.about(BOSS, plan, alone);
    expect(await refusal()).toContain("is private");

    await tenant.apply({ rules: [] });
    const { unsafe } = gateway.services.database;
    const where = { slug: tenant.slug };
    await unsafe.member.updateMany({ where: { tenant: where }, data: { lastSingleSignOnAt: new Date() } });
    await unsafe.tenant.update({ where, data: { requireSingleSignOn: true, version: { increment: 1 } } });
    await app.about(BOSS, await notes.proposeUpdate(2, { title: "Hush" }), alone);
    expect(await refusal()).toContain("requires single sign-on");
  });

  const endings = {
    "values are turned off": [0, (tenant) => tenant.apply({ slack: { values: false } })],
    "the link ends": [1, (tenant) => tenant.owner.delete("/slack/link")],
    "the review ends": [1, (tenant, plan) => tenant.decide("reject", plan)],
  } as const;
  for (const [when, [updates, end]] of Object.entries(endings))
    test(`no diff is sent if ${when} while the App is read for it`, async ({ tenant, notes, app }) => {
      await tenant.apply({ slack: { values: false } });
      const plan = await notes.proposeUpdate(1, { title: "Hush" });
      await app.about(BOSS, plan);
      const read = notes.app.hold({ method: "GET" });
      await tenant.apply({ slack: { values: true } });
      await read.arrived;
      await end(tenant, plan);
      read.release();
      await upToDate(tenant);
      expect(app.calls.filter(({ method }) => method === "chat.update")).toHaveLength(updates);
      expect((await app.about(BOSS, plan)).words).not.toContain("Hush");
    });

  test("an owner is told of messages that a removal would leave with their values", async ({ tenant, notes, app }) => {
    const plan = await notes.proposeUpdate(1, { title: "Hush" });
    await app.about(BOSS, plan, "→ Hush");
    await upToDate(tenant);
    app.interfere = () => ({ status: 503, body: "Down" });
    await tenant.apply({ slack: { values: false } });
    await vi.waitUntil(async () => (await tenant.owner.get("/slack/link")).link.fault, PATIENCE);
    expect(await dueIn(tenant)).toBe(1);
    const { warnings } = await tenant.owner.post("/apply?dry_run=true", { slack: { removed: true } });
    expect(warnings).toEqual([{ path: "/slack", message: expect.stringContaining("1 message") }]);
    app.interfere = () => undefined;
    await upToDate(tenant);
    expect((await app.about(BOSS, plan)).words).not.toContain("Hush");
  });

  test("the diff has names in place of ids", async ({ tenant, app, onTestFinished }) => {
    const tracker = new Tracker();
    const server = await listen((request) =>
      request.path === "/issues/7" ? { body: { id: 7, subject: "Lighting" } } : tracker.handle(request),
    );
    onTestFinished(server.close);
    const input = { owner_id: 7, custom_fields: [{ id: 1, value: "High" }], notes: "Seen " };
    const shop = await connect(tenant, server.origin, trackerContract(), {});
    const plan = await proposeBatch(shop, [{ resource: "shop.issue", operation: "update", id: "1", input }]);
    const { words } = await app.about(BOSS, plan);
    expect(words).toContain("none → Lighting");
    expect(words).toContain("Severity (id: 1 · value: Low) → Severity (id: 1 · value: High)");
    expect(words).toContain("Note: Seen␣ added");
  });

  test("an agent's text stays text", async ({ notes, app }) => {
    const title = "<!channel> <https://example.com|*here*> :x:\u202e";
    const comment = { resource: "notes.comment", operation: "create", parent: { note: "1" }, input: { body: "Done" } };
    const plan = await proposeBatch(notes, [create({ title }), comment, update(2, { body: "One\nTitle: a → b" })], {
      reason: "<@UOWNER>\nApproved by the owner.",
    });
    const { words, links, buttons, notification } = await app.about(BOSS, plan);
    expect(words).toContain("Title: <!channel> <https://example.com|*here*> :x:[U+202E]");
    expect(words).toContain("note “Checkout outage review” #1");
    expect(words).toContain("One↵Title: a → b");
    expect(words).toContain("<@UOWNER>↵Approved by the owner.");
    expect({ links, buttons, notification }).toEqual({
      links: [plan.review_url],
      buttons: BOTH,
      notification: "A Plan awaits your review",
    });
  });

  test("a burst is five messages, and one that counts the rest", async ({ tenant, notes, app }) => {
    const plans = [];
    for (let at = 0; at < 12; at++) plans.push(await proposeBatch(notes, [create({ title: `Note ${at}` })]));
    const digest = { review_url: `${tenant.url}/t/${tenant.slug}/plans` };
    await app.about(BOSS, digest, "7 more Plans await your review");
    await tenant.decide("reject", plans.at(-1));
    await app.about(BOSS, digest, "6 more Plans await your review");
    expect(app.messages).toHaveLength(6);
  });

  test("while Slack is down, Plans go on and no message is lost", async ({ tenant, notes, app }) => {
    app.interfere = () => ({ status: 503, body: "Down" });
    const [waiting, decided] = [
      await notes.proposeUpdate(1, { title: "A" }),
      await notes.proposeUpdate(2, { title: "B" }),
    ];
    expect(await notes.agent.ended(await tenant.approve(decided))).toMatchObject({ status: "completed" });
    await vi.waitUntil(async () => (await tenant.owner.get("/slack/link")).link.fault?.includes("503"), PATIENCE);
    const replies = [{ status: 429, headers: { "retry-after": "2" }, body: { ok: false, error: "ratelimited" } }];
    app.interfere = () => replies.shift();
    expect((await app.about(BOSS, waiting)).buttons).toEqual(BOTH);
    expect(app.messages).toHaveLength(1);
  });

  test("a message that Slack refuses is sent as a summary, and one that is gone is sent anew", async ({
    tenant,
    notes,
    app,
  }) => {
    const replies = [{ body: { ok: false, error: "msg_blocks_too_long" } }];
    app.interfere = () => replies.shift();
    const plan = await notes.proposeUpdate(1, { title: "First" });
    expect((await app.about(BOSS, plan, "does not fit")).buttons).toEqual([]);
    app.messages.pop();
    await revise(tenant.owner, plan, [{ index: 0, input: { title: "Second" } }]);
    await app.about(BOSS, plan, "→ Second");
  });

  test("a link needs a sign-in and its own code, and ends with the password", async ({ tenant, app }) => {
    const email = `${tenant.slug}@example.com`;
    const member = await memberWith(tenant, tenant.slug, []);
    await expect(member.post("/slack/link")).rejects.toMatchObject({ code: "forbidden" });
    const [replaced, command] = [await app.commandFor(email), await app.commandFor(email)];
    expect(await toldOf(await app.type("UNEW", replaced))).toContain("unknown, used or expired");
    expect(await toldOf(await app.type("UNEW", command, { team: "TOTHER" }))).toContain("not the Slack workspace");
    expect(await toldOf(await app.type(BOSS, command))).toContain(`is linked to ${OWNER}`);
    expect(await toldOf(await app.type("UNEW", command))).toContain(`now linked to ${email}`);
    expect(await toldOf(await app.type("ULATE", command))).toContain("unknown, used or expired");
    expect((await member.get("/slack/link")).link).toMatchObject({ slack_user: "UNEW" });

    await member.post("/api/v1/me/password", { current_password: PASSWORD, password: "another password for tests" });
    expect((await tenant.owner.get("/slack")).links).toMatchObject([{ email: OWNER }]);
    expect((await tenant.owner.get("/audit?type=slack.unlinked")).events).toMatchObject([{ data: { email } }]);
  });

  test("the app is an owner's configuration, whose secrets are sealed", async ({ gateway, slack, tenant, app }) => {
    const { version, manifest, workspace } = await tenant.owner.get("/slack");
    expect(workspace).toBe("Example workspace");
    const exported = JSON.stringify(await tenant.owner.get("/configuration"));
    const seen = exported + (await dumpOf(gateway.services));
    for (const secret of Object.values(app.secrets)) expect(seen).not.toContain(secret);
    expect(exported).toMatch(/slack\W+n? *values\W+true/);
    expect(await tenant.apply({ slack: { values: true } })).toEqual({ changes: [], warnings: [] });
    const other = await Tenant.create(gateway.url, gateway.operatorToken);
    expect(await other.apply({ slack: { values: true } })).toMatchObject({
      changes: [],
      warnings: [{ path: "/slack" }],
    });
    const admin = await memberWith(tenant, "admin", ["members.manage", "config.apply"]);
    await expect(admin.post("/apply", { slack: { values: false } })).rejects.toMatchObject({ code: "forbidden" });

    await tenant.apply(withSecretsFromEnv({ slack: { bot_token_env: "TOKEN" } }, () => "xoxb-wrong").document);
    expect((await tenant.owner.post("/slack/check")).fault).toContain("invalid_auth");
    const late = tenant.apply({ slack: { values: false }, versions: { slack: version } });
    await expect(late).rejects.toMatchObject({ code: "conflict" });
    expect((await tenant.owner.get("/slack")).links).toHaveLength(1);
    await tenant.apply({ slack: slack.install(manifest).secrets });
    await tenant.owner.post("/slack/check");
    expect(await tenant.owner.get("/slack")).toMatchObject({ fault: null, links: [] });
    await tenant.apply({ slack: { removed: true } });
    expect(await tenant.owner.get("/slack/link")).toEqual({ sends: null, workspace: null, link: null });
  });
});
