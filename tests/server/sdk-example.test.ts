import { generateText, stepCountIs } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { connect, opTools } from "countersign/sdk";
import { aiTools } from "countersign/sdk/ai";
import { expect } from "vitest";
import { calling, saying, scriptedModel } from "@/examples/agent/scripted-model";
import { setUpSupport } from "@/examples/agent/set-up";
import { answer } from "@/examples/agent/support";
import { findNotes } from "@/examples/agent/tools";
import { countersign } from "@/tests/support/command";
import { test } from "@/tests/support/fixtures";
import { NOTES_TOKEN } from "@/tests/support/notes";

function setUp({ url, slug, owner }, notes) {
  return setUpSupport({ url, tenant: slug, token: owner.token }, { url: notes.app.url, token: NOTES_TOKEN });
}

test("the example agent serves each of two customers from their own notes", async ({ tenant, notes }) => {
  const tokens = await setUp(tenant, notes);

  for (const [customer, entity] of [
    ["Initech", "le_main"],
    ["Globex", "le_globex"],
  ]) {
    notes.app.clear();
    const said = await answer(scriptedModel("budget"), { url: tenant.url, token: tokens.get(customer) }, "Any news?");
    const [plan] = (await tenant.owner.get("/plans")).plans;

    expect(said).toContain(`waits for approval at ${plan.review_url}`);
    expect(plan.customer).toBe(customer.toLowerCase());
    expect(new Set(notes.app.requests.map(({ method, path }) => `${method} ${path.split("/")[2]}`))).toEqual(
      new Set([`GET ${entity}`]),
    );
  }
});

test("the example's types are what the command writes", async ({ tenant, notes }) => {
  await setUp(tenant, notes);
  const types = (...args) =>
    countersign(["types", ...args, "--url", tenant.url, "--tenant", tenant.slug], {
      env: { COUNTERSIGN_TOKEN: tenant.owner.token },
    });

  await expect((await types("support")).stdout).toMatchFileSnapshot("../../examples/agent/operations.ts");
  expect(await types("support", "--deployment", "2")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("1 to 1"),
  });
});

test("a model is given each Tool's schema, and hears of its faults and of a rejection", async ({ tenant, notes }) => {
  await tenant.apply({ rules: [{ name: "never", operations: ["note.delete"], outcome: "reject" }] });
  const ctx = await connect({ url: tenant.url, token: notes.agent.token });
  const replies = [calling("find_notes", { topic: 7 }), calling("notes_note_delete", { id: "1" }), saying("Sorry.")];
  const model = new MockLanguageModelV3({ doGenerate: async () => replies.shift() });

  const tools = await aiTools(ctx, [findNotes, ...opTools("notes", ["note.delete"])]);
  await generateText({ model, tools, prompt: "Tidy up.", stopWhen: stepCountIs(5) });

  expect(model.doGenerateCalls[0].tools).toMatchObject([
    { name: "find_notes", inputSchema: { type: "object", required: ["topic"] } },
    { name: "notes_note_delete", inputSchema: { type: "object", required: ["id"] } },
  ]);
  const told = model.doGenerateCalls[2].prompt
    .filter(({ role }) => role === "tool")
    .map(({ content }) => content[0].output);
  expect(told).toEqual([
    { type: "error-text", value: expect.stringContaining("/topic") },
    { type: "error-text", value: expect.stringContaining("rejected, and nothing was sent") },
  ]);
});
