import { expect } from "vitest";
import { parse } from "yaml";
import { NAMED_SECTIONS, WHOLE_SECTIONS } from "@/lib/apply/schema";
import { test } from "@/tests/support/fixtures";
import { NOTES_TOKEN, notesConfiguration, WRITER } from "@/tests/support/notes";
import { Tenant } from "@/tests/support/tenant";

const UNCALLED = "http://127.0.0.1:4010";
const SECRETS = { slack: "T0/B0/slack-path", hook: `whsec_${"c2VjcmV0".repeat(4)}`, client: "the-client-secret" };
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
  };
}

test("an export has every section and no secret, and applying it changes nothing", async ({ tenant }) => {
  await tenant.apply(everything(tenant));
  const json = await tenant.owner.get("/configuration");
  const yaml = await tenant.owner.get("/configuration?format=yaml");
  for (const section of Object.keys({ ...NAMED_SECTIONS, ...WHOLE_SECTIONS }))
    expect(json[section].length, section).toBeGreaterThan(0);
  expect(json.customers[0].attributes).toEqual(AWKWARD);
  for (const secret of [NOTES_TOKEN, ...Object.values(SECRETS)]) expect(yaml).not.toContain(secret);
  for (const version of ["1.1", "1.2"] as const) expect(parse(yaml, { version })).toEqual(json);

  expect(await tenant.apply(json)).toEqual({ changes: [] });
  // The secrets are still the ones that were given.
  expect(await tenant.apply(everything(tenant))).toEqual({ changes: [] });
});

test("an export sets up another tenant in the same way", async ({ gateway, tenant }) => {
  await tenant.apply({ ...everything(tenant), notifications: [] });
  const copy = await Tenant.create(gateway.url, gateway.operatorToken);
  const moved = JSON.parse(JSON.stringify(await tenant.owner.get("/configuration")).replaceAll(tenant.slug, copy.slug));
  await copy.apply(moved);
  expect(await copy.owner.get("/configuration")).toEqual(moved);
});

test("an export does not redeploy an agent that is on an older Contract", async ({ tenant }) => {
  const { apps, agents } = notesConfiguration(tenant, UNCALLED);
  await tenant.apply(notesConfiguration(tenant, UNCALLED));
  await tenant.apply({ apps: [{ ...apps[0], name: "Minutes" }] });
  expect(await tenant.apply(await tenant.owner.get("/configuration"))).toEqual({ changes: [] });
  expect((await tenant.owner.get("/agents/assistant")).agent).toMatchObject({ newer_contracts: ["notes"] });

  await tenant.apply({ agents });
  expect((await tenant.owner.get("/agents/assistant")).agent).toMatchObject({ deployment: 2, newer_contracts: [] });
});
