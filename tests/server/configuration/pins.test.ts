import { expect } from "vitest";
import { notesContract } from "@/examples/notes/contract";
import { test } from "@/tests/support/fixtures";
import { notesAs, notesConfiguration, WRITER } from "@/tests/support/notes";

const UNCALLED = "http://127.0.0.1:4010";
const CONTRACT = JSON.stringify(notesContract);

function withoutComments() {
  const contract = JSON.parse(CONTRACT);
  return {
    ...contract,
    guides: undefined,
    resources: contract.resources.filter(({ key }) => key !== "comment"),
  };
}

test("an agent that is held back on one App stays there until that App is deployed for it", async ({ tenant }) => {
  const { owner } = tenant;
  const base = notesConfiguration(tenant, UNCALLED);
  await tenant.apply({ ...base, agents: [...base.agents, { ...base.agents[0], name: "second" }] });
  await tenant.apply({ apps: [withoutComments()] });
  const behind = async (name = "assistant") => (await owner.get(`/agents/${name}`)).agent.newer_contracts;
  const other = (name) => JSON.stringify({ ...notesAs("wiki"), name });
  const revisionOf = async (key) => (await owner.get(`/apps/${key}`)).app.revision;

  const { base_url, context, secret } = base.connections[0];
  const connection = { base_url, context, secret, writable: [], agent: "assistant" };
  await owner.post("/connect", { ...connection, contract_json: other("Wiki") });
  await owner.post("/apps", { contract_json: other("Pages"), replaces: await revisionOf("wiki"), deploy: true });
  expect(await behind()).toEqual(["notes"]);
  await owner.post("/apps", { contract_json: other("Docs"), replaces: await revisionOf("wiki") });
  expect(await behind()).toEqual(["notes", "wiki"]);
  await owner.post("/apps/wiki/deploy");
  expect(await behind()).toEqual(["notes"]);

  // The revision in use lacks comments too, so only the pin shows the loss.
  const contract_json = JSON.stringify({ ...withoutComments(), name: "Minutes" });
  const gone = { name: "comment.create", change: "gone", aspects: [] };
  for (const impact of [
    await owner.post("/contracts/impact", { contract_json }),
    await owner.get("/apps/notes/impact"),
  ]) {
    expect(impact.operations).toContainEqual(gone);
    expect(impact.operations.filter(({ change }) => change !== "gone")).toEqual([]);
    expect(impact.agents[0]).toEqual({ name: "assistant", operations: expect.arrayContaining([gone.name]) });
    expect(impact.pins[0]).toEqual({ agent: "assistant", held_back: true, operations: expect.arrayContaining([gone]) });
  }
  const edit = { agents: [{ ...base.agents[0], name: "second", disabled: true }] };
  expect((await owner.post("/apply?dry_run=true", edit)).warnings).toEqual([
    { path: "/agents/0", message: expect.stringContaining("keep_contracts: [notes]") },
  ]);

  await expect(owner.post("/apps/notes/deploy", { revision: "v1:earlier" })).rejects.toMatchObject({
    code: "conflict",
  });
  await expect(owner.post("/apps/notes/deploy", { agents: ["asistant"] })).rejects.toMatchObject({ status: 404 });
  await owner.post("/apps/notes/deploy", { agents: ["assistant"], revision: await revisionOf("notes") });
  expect([await behind(), await behind("second")]).toEqual([[], ["notes"]]);
});

test("impact names the roles that a renamed permission locks out, and a new Resource can be granted", async ({
  tenant,
}) => {
  const { owner } = tenant;
  await tenant.apply({
    ...notesConfiguration(tenant, UNCALLED),
    apps: [withoutComments()],
    roles: [
      { name: "note-taker", permissions: ["agent.data.*", "notes.note.read"] },
      { name: "wide", permissions: ["notes.*"] },
    ],
    policies: [
      { name: "notes-access", statements: [{ effect: "allow", connections: ["notes"], operations: ["note.*"] }] },
    ],
  });
  const renamed = CONTRACT.replaceAll("notes.note.read", "notes.page.read");
  expect((await owner.post("/contracts/impact", { contract_json: renamed })).roles).toEqual([
    { name: "note-taker", operations: expect.arrayContaining(["note.list"]), lacks: ["notes.page.read"] },
  ]);

  const { revision, grantable } = await owner.post("/contracts/impact", { contract_json: CONTRACT });
  const reads = ["comment.list", "comment.detail"];
  expect(grantable).toEqual({
    resources: [{ key: "comment", reads, writes: ["comment.create"] }],
    policies: ["notes-access"],
    roles: ["note-taker", "wide"],
  });
  const save = (grant) =>
    owner.post("/apps", { contract_json: CONTRACT, replaces: revision, deploy: ["assistant"], grant });
  await expect(save({ operations: ["coment.list"], roles: ["owner"] })).rejects.toMatchObject({
    issues: [{ path: "/grant/operations/0" }, { path: "/grant/roles/0" }],
  });
  await save({ operations: reads, policies: ["notes-access"], roles: ["note-taker"] });
  const why = (operation) =>
    owner.get(`/agents/assistant/why?principal=${WRITER}&binding=notes&operation=${operation}`);
  expect([await why("comment.list"), await why("comment.create")]).toMatchObject([
    { allowed: true },
    { allowed: false },
  ]);
});
