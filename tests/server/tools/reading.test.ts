import { describe, expect } from "vitest";
import { EDITOR, WRITER } from "@/tests/support/notes";
import { pagesOf, test } from "./small-app";

const resource = "notes.note";

describe("data_query", () => {
  test("gives the declared fields of the records that the principal may see in the App", async ({ notes, tenant }) => {
    const { records, total, next_cursor } = await notes.agent.call("data_query", { resource });
    expect(records).toHaveLength(25);
    expect(records[0]).toMatchObject({ id: 1, title: "Checkout outage review", status: "draft" });
    expect(records[0]).not.toHaveProperty("share_secret");
    expect([total, next_cursor]).toEqual([138, expect.any(String)]);

    const editor = await tenant.agent("assistant", { principal: EDITOR });
    const search = { resource, search: "salary band", fields: ["title"] };
    expect((await editor.call("data_query", search)).records).toEqual([{ id: 9, title: "Salary band adjustments" }]);
    expect((await notes.agent.call("data_query", search)).records).toEqual([]);
  });

  test("sends the declared parameters for a filter and a sort, on every page", async ({ notes }) => {
    const query = { resource, filter: { status: "draft" }, sort: "-title", fields: ["title", "status"] };
    const records = (await pagesOf(notes.agent, "data_query", query, [30])).flatMap((page) => page.records);
    const { data } = await notes.direct
      .send("GET", "/notes?status=draft&sort=-title&per_page=50", undefined, { "x-acting-user": "writer" })
      .then((reply) => reply.body);
    expect(records.length).toBeGreaterThan(30);
    expect(records).toEqual(data.map(({ id, title, status }) => ({ id, title, status })));
    for (const { query } of notes.app.requests) expect(query).toMatchObject({ status: "draft", sort: "-title" });
  });

  test("refuses what the Contract does not declare, with the choices, and asks the App nothing", async ({ notes }) => {
    for (const [args, path, advice] of [
      [{ filter: { staus: "draft" } }, "/filter/staus", 'Did you mean "status"? Valid choices: status, tag.'],
      [{ filter: { status: "drafts" } }, "/filter/status", 'Did you mean "draft"?'],
      [{ filter: { tag: "" } }, "/filter/tag", "not empty, or leave the filter out"],
      [{ filter: { share_secret: "a" } }, "/filter/share_secret", "Unknown filter"],
      [{ sort: "title desc" }, "/sort", "title, -title, held_on, -held_on"],
      [{ fields: ["share_secret"] }, "/fields/0", "Unknown field"],
      [{ limit: 501 }, "/limit", "at most 500"],
      [{ resource: "notes.comment", parent: { note: "5" }, search: "a" }, "/search", "comment has no search"],
    ]) {
      await expect(notes.agent.call("data_query", { resource, ...args })).rejects.toMatchObject({
        code: "invalid_input",
        issues: [{ path, message: expect.stringContaining(advice) }],
      });
    }
    expect(notes.app.requests).toEqual([]);
  });

  test("takes a cursor only from its caller, with its query", async ({ notes, tenant }) => {
    const { next_cursor: cursor } = await notes.agent.call("data_query", { resource, limit: 2 });
    const editor = await tenant.agent("assistant", { principal: EDITOR });
    const refusal = { code: "invalid_input", issues: [{ path: "/cursor" }] };
    await expect(editor.call("data_query", { resource, cursor })).rejects.toMatchObject(refusal);
    await expect(notes.agent.call("data_query", { resource, cursor, sort: "title" })).rejects.toMatchObject(refusal);
    await expect(notes.agent.call("data_query", { resource, cursor: cursor.slice(0, -4) })).rejects.toMatchObject(
      refusal,
    );
    expect((await notes.agent.call("data_query", { resource, cursor, limit: 1 })).records[0].id).toBe(3);
  });
});

describe("data_detail", () => {
  test("gives the App's whole record but for what is hidden, or the fields that are named", async ({ notes }) => {
    const { share_secret, ...visible } = (await notes.direct.get("/notes/1")).data;
    expect(share_secret).toEqual(expect.any(String));
    expect(await notes.agent.call("data_detail", { resource, id: "1" })).toEqual({ record: visible });
    const { record } = await notes.agent.call("data_detail", { resource, id: "1", fields: ["status"] });
    expect(record).toEqual({ id: 1, status: "draft" });
  });

  test("keeps an id within one segment of the path", async ({ notes }) => {
    await expect(notes.agent.call("data_detail", { resource, id: "1/comments?a=#" })).rejects.toMatchObject({
      status: 404,
    });
    for (const id of ["", "..", "../../le_globex/notes/143"])
      await expect(notes.agent.call("data_detail", { resource, id })).rejects.toMatchObject({
        issues: [{ path: "/id" }],
      });
    expect(notes.app.requests.map(({ path }) => path)).toEqual(["/api/le_main/notes/1%2Fcomments%3Fa%3D%23"]);
  });
});

describe("data_preview", () => {
  test("runs a read-only action, and a read-only tool of the App, at once", async ({ notes }) => {
    expect(await notes.agent.call("data_preview", { resource, action: "readiness", id: "1" })).toEqual({
      result: { ready: true, missing: [] },
    });
    const digest = { resource: "notes.tool", action: "weekly_digest", input: { week: "2020-01-01" } };
    expect((await notes.agent.call("data_preview", digest)).result).toMatchObject({ from: "2019-12-30", notes: [] });
    expect((await notes.agent.call("plan_list")).plans).toEqual([]);
  });

  test("and data_action each refuse the other's actions, and the standard operations", async ({ notes }) => {
    for (const [tool, action, advice] of [
      ["data_preview", "submit", "Propose it with data_action"],
      ["data_preview", "delete", "is no action"],
      ["data_preview", "note.delete", "is no action"],
      ["data_action", "readiness", "Call it with data_preview"],
      ["data_action", "sumbit", 'Did you mean "submit"?'],
    ]) {
      await expect(notes.agent.call(tool, { resource, action, id: "1" })).rejects.toMatchObject({
        code: "unsupported_operation",
        detail: expect.stringContaining(advice),
      });
    }
    expect(notes.app.requests).toEqual([]);
  });
});

test("a nested Resource does not exist for one who may not read its parent", async ({ notes, tenant }) => {
  const comments = { resource: "notes.comment", parent: { note: "5" } };
  expect((await notes.agent.call("data_query", comments)).records).toHaveLength(2);
  await tenant.apply({
    roles: [{ name: "comments", permissions: ["agent.data.read", "notes.comment.*"] }],
    members: [{ email: WRITER, roles: ["comments"], attributes: { login: "writer" } }],
  });
  await expect(notes.agent.call("data_query", comments)).rejects.toMatchObject({ code: "not_found" });
  expect((await notes.agent.call("data_catalog")).resources).toEqual([]);
});
