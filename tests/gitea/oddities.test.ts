import { describe, expect } from "vitest";
import { pagesOf } from "@/tests/server/tools/small-app";
import { test } from "./example";

const numbers = ({ records }) => records.map(({ number }) => number);
const range = (length) => Array.from({ length }, (_, at) => at + 1);

describe("addresses", () => {
  test("an issue is named by its number, under a parent of two parameters, in any letter case", async ({
    example,
    gitea,
  }) => {
    const { agent, issues, parent, direct, carryOut } = example;
    // An issue elsewhere, so that Gitea's own id differs from the number.
    await gitea.api("POST", "/user/repos", { name: `${parent.repo}-other` }, { sudo: "writer" });
    await gitea.api("POST", `/repos/writer/${parent.repo}-other/issues`, { title: "Elsewhere" });
    expect((await direct("POST", "/issues", { title: "First" })).id).toBeGreaterThan(1);

    const { record } = await agent.call("data_detail", { ...issues, id: 1 });
    expect(record).toMatchObject({ number: 1, title: "First", author: "writer" });
    expect(record).not.toHaveProperty("id");
    const found = await agent.call("data_query", { resource: "gitea.repository", search: parent.repo, sort: "name" });
    expect(found.records.map((each) => each.full_name)).toEqual([
      `writer/${parent.repo}`,
      `writer/${parent.repo}-other`,
    ]);

    const shouted = { ...issues, parent: { owner: "WRITER", repo: parent.repo.toUpperCase() } };
    expect(numbers(await agent.call("data_query", shouted))).toEqual([1]);
    const rename = (at, title) => ({ ...at, operation: "update", id: "1", input: { title } });
    expect(await carryOut([rename(issues, "Second"), rename(shouted, "Third")])).toMatchObject([
      { status: "succeeded" },
      { status: "succeeded", changes: [{ before: "Second", after: "Third" }] },
    ]);
  });

  test("a renamed repository answers 301, which is not followed", async ({ example }) => {
    const { agent, issues, parent, direct, recorder } = example;
    await direct("PATCH", "", { name: `${parent.repo}-new` });
    await expect(agent.call("data_query", issues)).rejects.toMatchObject({
      code: "app_error",
      detail: expect.stringMatching(/301.*renamed/),
    });
    expect(recorder.requests).toHaveLength(1);
  });

  test("an error in plain text reaches the agent", async ({ example, tenant }) => {
    example.configuration.apps[0].resources[0].operations.list.path = "/nothing-here";
    await tenant.apply(example.configuration);
    await expect(example.agent.call("data_query", { resource: "gitea.repository" })).rejects.toMatchObject({
      detail: expect.stringContaining("404: 404 page not found"),
    });
  });

  test("a comment is listed under its issue, read elsewhere, and not reached through another issue", async ({
    example,
  }) => {
    const { agent, parent, direct, recorder, carryOut } = example;
    for (const title of ["One", "Two"]) await direct("POST", "/issues", { title });
    const under = (issue) => ({ resource: "gitea.comment", parent: { ...parent, issue } });
    const [{ id }] = await carryOut([{ ...under("1"), operation: "create", input: { body: "Hello" } }]);
    expect((await agent.call("data_query", under("1"))).records).toMatchObject([{ id: Number(id), author: "writer" }]);
    expect((await agent.call("data_detail", { ...under("1"), id })).record.body).toBe("Hello");

    // Gitea itself does not mind the wrong issue.
    expect(await direct("PATCH", `/issues/2/comments/${id}`, { body: "Edited" })).toMatchObject({ body: "Edited" });
    const edit = { operation: "update", id, input: { body: "Again" } };
    await expect(agent.call("data_mutate", { ...under("2"), ...edit })).rejects.toMatchObject({ code: "not_found" });
    expect(recorder.writes()).toHaveLength(1);
    await carryOut([
      { ...under("1"), ...edit },
      { ...under("1"), operation: "delete", id },
    ]);
    expect(await direct("GET", "/issues/1/comments")).toEqual([]);
  });
});

describe("lists", () => {
  test("give each record once, though Gitea caps a page at 50 and ignores the limit for comments", async ({
    example,
  }) => {
    const { agent, issues, parent, direct } = example;
    for (const at of range(53)) await direct("POST", "/issues", { title: `Issue ${at}` });
    for (const at of range(3)) await direct("POST", "/issues/1/comments", { body: `Comment ${at}` });
    expect(await direct("GET", "/issues?limit=100")).toHaveLength(50);
    expect(await direct("GET", "/issues/1/comments?limit=2&page=1")).toHaveLength(3);

    for (const limits of [[100], [7, 45]]) {
      const pages = await pagesOf(agent, "data_query", issues, limits);
      expect(pages.flatMap(numbers).sort((a, b) => a - b)).toEqual(range(53));
      expect(pages[0].total).toBe(53);
    }
    const comments = await pagesOf(
      agent,
      "data_query",
      { resource: "gitea.comment", parent: { ...parent, issue: 1 } },
      [2],
    );
    expect(comments.map(({ records }) => records.map(({ body }) => body))).toEqual([
      ["Comment 1", "Comment 2"],
      ["Comment 3"],
    ]);
  });

  test("take in closed issues, and refuse a filter or a value that Gitea would pass over", async ({ example }) => {
    const { agent, issues, direct } = example;
    const label = await direct("POST", "/labels", { name: "bug", color: "ee0701" });
    const milestone = await direct("POST", "/milestones", { title: "v1" });
    await direct("POST", "/issues", { title: "Plain" });
    await direct("POST", "/issues", { title: "Kumquat", labels: [label.id], milestone: milestone.id, closed: true });
    expect(await direct("GET", "/issues")).toHaveLength(1);
    expect(await direct("GET", "/issues?state=all&labels=nosuch&colour=red")).toHaveLength(2);

    const listed = async (args) => numbers(await agent.call("data_query", { ...issues, ...args })).sort();
    expect(await listed({})).toEqual([1, 2]);
    expect(await listed({ filter: { state: "open" } })).toEqual([1]);
    expect(await listed({ filter: { label_names: "bug", milestone_titles: ["v1"] } })).toEqual([2]);
    for (const filter of [
      { colour: "red" },
      { state: "done" },
      { label_names: ["nosuch"] },
      { label_names: ["bug", "nosuch"] },
      { milestone_titles: ["nosuch"] },
    ]) {
      await expect(listed({ filter })).rejects.toMatchObject({ issues: [{ path: `/filter/${Object.keys(filter)}` }] });
    }
    // Its index lags a write.
    await expect.poll(() => listed({ search: "Kumquat" })).toEqual([2]);
  });
});

describe("writes", () => {
  test("labels are ids when written and records when read; closing and reopening are actions", async ({ example }) => {
    const { agent, issues, parent, carryOut } = example;
    const [label, milestone, issue] = [0, 1, 2].map(($step) => ({ $step, path: $step === 2 ? "/number" : "/id" }));
    const steps = await carryOut([
      { resource: "gitea.label", parent, operation: "create", input: { name: "bug", color: "ee0701" } },
      { resource: "gitea.milestone", parent, operation: "create", input: { title: "v1", description: "First" } },
      { ...issues, operation: "create", input: { title: "Broken", milestone } },
      { ...issues, action: "set_labels", id: issue, input: { labels: [label] } },
      { ...issues, action: "close", id: issue },
      { resource: "gitea.label", parent, operation: "update", id: label, input: { name: "fault" } },
      { resource: "gitea.milestone", parent, operation: "update", id: milestone, input: { state: "closed" } },
    ]);
    expect(steps).toMatchObject(range(7).map(() => ({ status: "succeeded", mismatches: [] })));
    expect((await agent.call("data_detail", { ...issues, id: "1" })).record).toMatchObject({
      state: "closed",
      labels: [{ id: steps[0].result.id, name: "fault", color: "ee0701" }],
      label_names: ["fault"],
      milestone: { description: "First", state: "closed" },
    });

    const act = (action, input) => ({ ...issues, id: "1", action, input });
    expect(await carryOut([act("reopen"), act("set_labels", { labels: [] }), act("clear_milestone")])).toMatchObject([
      { changes: [{ field: "state", before: "closed", after: "open" }], status: "succeeded", mismatches: [] },
      { changes: [{ field: "labels", before: [steps[0].result.id], after: [] }], status: "succeeded", mismatches: [] },
      { changes: [{ field: "milestone", after: null }], status: "succeeded", mismatches: [] },
    ]);
  });

  test("a 201 that dropped a label or cut a title shows as a mismatch", async ({ example, tenant }) => {
    const { agent, issues, configuration, carryOut } = example;
    const title = "x".repeat(300);
    const rename = { ...issues, operation: "update", id: "1", input: { title } };
    expect(await carryOut([{ ...issues, operation: "create", input: { title: "a", labels: [99_999] } }])).toMatchObject(
      [{ status: "succeeded", mismatches: [{ field: "labels", expected: [99_999], actual: [] }] }],
    );
    await expect(agent.call("data_mutate", rename)).rejects.toMatchObject({ issues: [{ path: "/input/title" }] });

    configuration.apps[0].resources[1].descriptor.mutation.update_input_schema = { type: "object" };
    await tenant.apply(configuration);
    expect(await carryOut([rename])).toMatchObject([
      { status: "succeeded", mismatches: [{ field: "title", expected: title }] },
    ]);
  });

  test("a 500 or a 412 after the title was written is never called failed, nor sent again", async ({
    example,
    tenant,
  }) => {
    const { agent, issues, configuration, direct, recorder, carryOut } = example;
    await direct("POST", "/issues", { title: "Old" });
    const update = (input) => ({ ...issues, operation: "update", id: "1", input });
    expect(await carryOut([update({ title: "After 500", assignees: ["nosuch"] })])).toMatchObject([
      { status: "unknown" },
    ]);
    expect((await direct("GET", "/issues/1")).title).toBe("After 500");

    // The example lets no state into an update. A Contract that does must fare no worse.
    const badState = update({ title: "After 412", state: "done" });
    await expect(agent.call("data_mutate", badState)).rejects.toMatchObject({ issues: [{ path: "/input/state" }] });
    configuration.apps[0].resources[1].descriptor.mutation.update_input_schema = { type: "object" };
    await tenant.apply(configuration);
    expect(await carryOut([badState])).toMatchObject([
      { status: "unknown", error: { detail: expect.stringContaining("412") } },
    ]);
    expect((await direct("GET", "/issues/1")).title).toBe("After 412");
    expect(recorder.writes()).toHaveLength(2);
  });

  test("nothing relies on Idempotency-Key or If-Match, which Gitea ignores", async ({ example, tenant }) => {
    const { agent, issues, direct, recorder, carryOut } = example;
    recorder.intercept({ method: "POST" }, async ({ forward, reset }) => {
      await forward();
      reset();
    });
    expect(await carryOut([{ ...issues, operation: "create", input: { title: "Once" } }])).toMatchObject([
      { status: "unknown" },
    ]);
    expect(await direct("GET", "/issues")).toHaveLength(1);

    const { plan } = await agent.call("data_mutate", {
      ...issues,
      operation: "update",
      id: "1",
      input: { title: "Mine" },
    });
    await direct("PATCH", "/issues/1", { title: "Theirs" });
    await tenant.approve(plan);
    expect((await agent.ended(plan)).steps[0].status).toBe("stale");
    expect(recorder.writes()).toHaveLength(1);
  });
});

describe("acting as each principal", () => {
  test("Gitea applies that person's own rights, and puts their name on the change", async ({ example, tenant }) => {
    const { issues, parent, direct, carryOut } = example;
    const reviewer = await tenant.agent("assistant", { principal: "reviewer@example.com" });
    await expect(reviewer.call("data_query", issues)).rejects.toMatchObject({ code: "not_found" });

    await direct("PUT", "/collaborators/reviewer", { permission: "read" });
    await direct("POST", "/issues", { title: "The writer's" });
    const [created] = await carryOut([{ ...issues, operation: "create", input: { title: "Mine" } }], reviewer);
    expect(created.result.author).toBe("reviewer");
    expect(JSON.stringify(await reviewer.call("data_query", issues))).not.toContain("@");
    // Gitea gives the first refusal no body, and the second JSON.
    const label = { resource: "gitea.label", parent, operation: "create", input: { name: "bug", color: "ee0701" } };
    for (const [item, detail] of [
      [{ ...issues, action: "close", id: "1" }, /403\./],
      [label, /403: \w/],
    ]) {
      expect(await carryOut([item], reviewer)).toMatchObject([
        { status: "failed", error: { code: "app_rejected", detail: expect.stringMatching(detail) } },
      ]);
    }
  });

  test("nobody becomes the administrator through an empty Sudo, or another user through ?sudo=", async ({
    example,
    tenant,
  }) => {
    const { agent, issues, configuration, recorder } = example;
    for (const attributes of [{}, { login: "" }, { login: " " }]) {
      await tenant.apply({ members: [{ email: "guest@example.com", roles: ["gitea-user"], attributes }] });
      const guest = await tenant.agent("assistant", { principal: "guest@example.com" });
      await expect(guest.call("data_query", issues)).rejects.toMatchObject({ code: "forbidden" });
    }
    const asAdministrator = { resource: "gitea.repository", filter: { sudo: "administrator" } };
    await expect(agent.call("data_query", asAdministrator)).rejects.toMatchObject({ code: "invalid_input" });
    configuration.apps[0].resources[0].list.filters.sudo = {};
    await tenant.apply(configuration);
    await expect(agent.call("data_query", asAdministrator)).rejects.toMatchObject({ code: "forbidden" });
    expect(recorder.requests).toEqual([]);
  });
});
