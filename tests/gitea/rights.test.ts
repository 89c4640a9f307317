import { connect } from "countersign/sdk";
import { expect } from "vitest";
import { test } from "./example";

test("two people with different rights in Gitea get different results from one agent", async ({ tenant, example }) => {
  const { agent: ofWriter, parent, issues, direct, carryOut } = example;
  const ofReviewer = await tenant.agent("assistant", { principal: "reviewer@example.com" });
  await direct("POST", "/issues", { title: "Private" });
  const found = async (agent) =>
    (await agent.call("data_query", { resource: "gitea.repository", search: parent.repo })).records.length;
  const rename = (title) => [{ ...issues, operation: "update", id: "1", input: { title } }];

  expect([await found(ofWriter), await found(ofReviewer)]).toEqual([1, 0]);
  expect((await ofWriter.call("data_detail", { ...issues, id: "1" })).record.title).toBe("Private");
  await expect(ofReviewer.call("data_detail", { ...issues, id: "1" })).rejects.toMatchObject({ code: "not_found" });

  await direct("PUT", "/collaborators/reviewer", { permission: "read" });

  expect(await found(ofReviewer)).toBe(1);
  // The tenant's owner approves both, and the credential is an administrator's. Neither lends the reviewer a right.
  expect(await carryOut(rename("By the reviewer"), ofReviewer)).toMatchObject([
    { status: "failed", error: { code: "app_rejected" } },
  ]);
  expect(await carryOut(rename("By the writer"), ofWriter)).toMatchObject([
    { status: "succeeded", changes: [{ before: "Private", after: "By the writer" }] },
  ]);
});

test("the SDK opens an issue as its principal, once for one dedupe key", async ({ tenant, example }) => {
  const { agent, parent, direct } = example;
  await tenant.apply({ rules: [{ name: "open", connections: [tenant.crn("gitea")], outcome: "approve" }] });
  const ctx = await connect({ url: tenant.url, token: agent.token });
  const open = () =>
    ctx.invoke(
      ctx.resources.gitea,
      "issue.create",
      { ...parent, title: "Hello" },
      { dedupeKey: "a", timeoutMs: 30_000 },
    );

  expect([await open(), await open()]).toMatchObject([{ number: 1 }, { number: 1 }]);
  expect(await direct("GET", "/issues")).toMatchObject([{ title: "Hello", user: { login: "writer" } }]);
});
