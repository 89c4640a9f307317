import fc from "fast-check";
import { expect } from "vitest";
import { parse } from "yaml";
import { notesContract } from "@/examples/notes/contract";
import { NAMED_SECTIONS, WHOLE_SECTIONS } from "@/lib/apply/schema";
import { operationsByName } from "@/lib/catalog/grant-operations";
import { loadContract } from "@/lib/contract/compile/compile";
import { test } from "@/tests/support/fixtures";
import { NOTES_TOKEN, notesConfiguration, WRITER } from "@/tests/support/notes";
import { Tenant } from "@/tests/support/tenant";
import { anyConfiguration } from "./any-configuration";

const UNCALLED = "http://127.0.0.1:4010";
const SECRETS = {
  slack: "T0/B0/slack-path",
  hook: `whsec_${"c2VjcmV0".repeat(4)}`,
  client: "the-client-secret",
  bot: "xoxb-the-token",
  signing: "the-signing-secret",
};
/** Strings that YAML takes for something else unless they are quoted. */
const AWKWARD = {
  country: "no",
  zip: "01234",
  since: "2024-01-05",
  empty: "",
  note: "a: #b\n제목",
  seats: 3,
  paid: false,
};

function everything(tenant: Tenant) {
  const base = notesConfiguration(tenant, UNCALLED);
  const crn = tenant.crn("notes");
  const tool = { name: "find", version: "1", max_effect: "read-only" };
  return {
    ...base,
    customers: [{ key: "globex", name: "Globex", attributes: AWKWARD }],
    connections: [...base.connections, { ...base.connections[0], name: "theirs", customer: "globex", disabled: true }],
    agents: [
      ...base.agents,
      {
        name: "support",
        bindings: { notes: { app: "notes", scope: "customer", key: "theirs" } },
        tools: [{ ...tool, needs: [{ binding: "notes", kind: "service", ops: ["note.list"] }] }],
      },
    ],
    assignments: [
      { key: "theirs", scope: "customer", owner: "globex", crn: tenant.crn("theirs") },
      { key: "own", scope: "principal", owner: WRITER, crn },
      { key: "shared", scope: "tenant", crn },
    ],
    rules: [{ name: "comments-pass", connections: [crn], operations: ["comment.create"], outcome: "approve" }],
    notifications: [
      { events: ["plan.ended"], webhook: { url: `${UNCALLED}/hook`, secret: SECRETS.hook } },
      { events: ["plan.ended"], webhook: { url: `${UNCALLED}/${SECRETS.slack}`, format: "slack" } },
    ],
    single_sign_on: [{ name: "company", issuer: UNCALLED, client_id: "countersign", client_secret: SECRETS.client }],
    retention: { plan_values_days: 90 },
    slack: { bot_token: SECRETS.bot, signing_secret: SECRETS.signing, values: false },
  };
}

test("an export has every section and no secret, and applying it changes nothing", async ({ tenant }) => {
  await tenant.apply(everything(tenant));
  const json = await tenant.owner.get("/configuration");
  const yaml = await tenant.owner.get("/configuration?format=yaml");
  const { require_single_sign_on: _, retention: __, slack: ___, ...lists } = { ...NAMED_SECTIONS, ...WHOLE_SECTIONS };
  for (const section of Object.keys(lists)) expect(json[section].length, section).toBeGreaterThan(0);
  expect(json).toMatchObject({
    require_single_sign_on: false,
    retention: { plan_values_days: 90 },
    slack: { values: false },
  });
  expect(json.customers[0].attributes).toEqual(AWKWARD);
  for (const secret of [NOTES_TOKEN, ...Object.values(SECRETS)]) expect(yaml).not.toContain(secret);
  for (const version of ["1.1", "1.2"] as const) expect(parse(yaml, { version })).toEqual(json);

  expect(await tenant.apply(json)).toEqual({ changes: [], warnings: [] });
  // The secrets are still the ones that were given.
  expect(await tenant.apply(everything(tenant))).toEqual({ changes: [], warnings: [] });
});

test("an export sets up another tenant as it is, and the dry run lists the secrets to add", async ({
  gateway,
  tenant,
}) => {
  await tenant.apply(everything(tenant));
  const copy = await Tenant.create(gateway.url, gateway.operatorToken);
  const exported = await tenant.owner.get("/configuration");
  expect(JSON.stringify(exported)).not.toContain(tenant.slug);
  const { warnings } = await copy.owner.post("/apply?dry_run=true", exported);
  expect(warnings.map(({ path }) => path)).toEqual([
    "/connections/0/secret",
    "/connections/1/secret",
    "/notifications/0/webhook/secret",
    "/notifications/1/webhook/url",
    "/slack",
    "/single_sign_on/0/client_secret",
  ]);
  await copy.apply(exported);
  const notifications = exported.notifications.slice(0, 1);
  expect(await copy.owner.get("/configuration")).toEqual({ ...exported, notifications, slack: undefined });

  const { policies, rules, agents } = everything(tenant);
  await expect(copy.apply({ policies, agents: agents.slice(0, 1), rules })).rejects.toMatchObject({
    issues: ["/policies/0/statements/0/connections/0", "/agents/0/bindings/notes/crn", "/rules/0/connections/0"].map(
      (path) => ({ path, message: expect.stringContaining("a CRN of this tenant") }),
    ),
  });
});

test("an export that requires single sign-on moves once that is turned off in it", async ({ gateway, tenant }) => {
  const { single_sign_on } = everything(tenant);
  await tenant.apply({ single_sign_on });
  const exported = { ...(await tenant.owner.get("/configuration")), require_single_sign_on: true };
  const copy = await Tenant.create(gateway.url, gateway.operatorToken);
  await expect(copy.apply(exported)).rejects.toMatchObject({
    issues: [{ path: "/require_single_sign_on", message: expect.stringContaining("Add the provider first") }],
  });

  const open = { ...exported, require_single_sign_on: false };
  expect((await copy.apply({ ...open, single_sign_on })).warnings).toEqual([]);
  expect(await copy.owner.get("/configuration")).toEqual(open);
});

test('any export gives the same "Why?" for every operation in a new tenant', async ({ gateway }) => {
  const create = () => Tenant.create(gateway.url, gateway.operatorToken);
  const operations = [...operationsByName(loadContract(notesContract)).keys()];
  const outcomes = new Set();
  const answersOf = async (tenant: Tenant, questions: Record<string, string>[]) => {
    const answers = await Promise.all(
      questions.map(async ({ agent, ...question }) => {
        const { body } = await tenant.owner.send("GET", `/agents/${agent}/why?${new URLSearchParams(question)}`);
        outcomes.add(body.allowed ?? body.code);
        return body;
      }),
    );
    return JSON.parse(JSON.stringify(answers).replaceAll(tenant.slug, "SLUG"));
  };

  const moves = fc.asyncProperty(anyConfiguration, async ({ document, removal, callers }) => {
    const [first, second] = await Promise.all([create(), create()]);
    await first.apply(JSON.parse(JSON.stringify(document).replaceAll("SLUG", first.slug)));
    await first.apply(removal);
    const exported = await first.owner.get("/configuration");
    expect((await first.apply(exported)).changes).toEqual([]);
    await second.apply(parse(await first.owner.get("/configuration?format=yaml")));
    expect(await second.owner.get("/configuration")).toEqual(exported);

    const questions = callers.flatMap((caller) => operations.map((operation) => ({ ...caller, operation })));
    expect(await answersOf(second, questions)).toEqual(await answersOf(first, questions));
  });
  await fc.assert(moves, { seed: 18, numRuns: 8, unbiased: true, endOnFailure: true });
  expect([...outcomes]).toEqual(expect.arrayContaining([true, false]));
});

test("an export does not redeploy an agent that is on an older Contract", async ({ tenant }) => {
  const { apps, agents } = notesConfiguration(tenant, UNCALLED);
  await tenant.apply(notesConfiguration(tenant, UNCALLED));
  await tenant.apply({ apps: [{ ...apps[0], name: "Minutes" }] });
  expect(await tenant.apply(await tenant.owner.get("/configuration"))).toEqual({ changes: [], warnings: [] });
  expect((await tenant.owner.get("/agents/assistant")).agent).toMatchObject({ newer_contracts: ["notes"] });

  await tenant.apply({ agents });
  expect((await tenant.owner.get("/agents/assistant")).agent).toMatchObject({ deployment: 2, newer_contracts: [] });
});
