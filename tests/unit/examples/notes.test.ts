import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { notesContract } from "@/examples/notes/contract";
import { type RunningNotes, startNotes } from "@/examples/notes/server";
import { compiled, effectsOf } from "./contracts";

const TOKEN = "test-token";
const COMPLETE = { title: "Kickoff", body: "We start on Monday.", attendees: [{ name: "Web team" }] };

let app: RunningNotes;
afterEach(() => app.close());

function client(headers: Record<string, string>, entity = "le_main") {
  return async (method: string, path: string, body?: unknown, more: Record<string, string> = {}) => {
    const response = await fetch(`${app.url}/api/${entity}${path}`, {
      method,
      headers: { authorization: `Bearer ${TOKEN}`, ...headers, ...more },
      body: JSON.stringify(body),
    });
    const json = JSON.parse((await response.text()) || "{}");
    return { status: response.status, etag: response.headers.get("etag") ?? "", ...json };
  };
}

const service = client({});
const globex = client({}, "le_globex");
const writer = client({ "x-acting-user": "writer" });
const editor = client({ "x-acting-user": "editor" });
const reviewer = client({ "x-acting-user": "reviewer" });

const titlesOf = (notes: { title: string }[]): string[] => notes.map(({ title }) => title);

describe("with one draft by the writer", () => {
  beforeEach(async () => {
    app = await startNotes({ token: TOKEN });
    await writer("POST", "/notes", { ...COMPLETE, held_on: "2026-03-04" });
  });

  test("a wrong token is refused, and an unknown or empty user does not become the service account", async () => {
    expect((await client({ authorization: "Bearer wrong" })("GET", "/notes")).status).toBe(401);
    expect((await client({ "x-acting-user": "stranger" })("GET", "/notes")).status).toBe(403);
    expect((await client({ "x-acting-user": "" })("GET", "/notes")).status).toBe(403);
  });

  test("the Contract is served without a token, and compiles to an operation for each thing the API does", async () => {
    const contract = compiled(await (await fetch(`${app.url}/contract.json`)).json());

    expect(effectsOf(contract)).toEqual({
      "note.list": "read-only",
      "note.detail": "read-only",
      "note.create": "idempotent",
      "note.update": "reconcilable",
      "note.delete": "reconcilable",
      "note.submit": "reconcilable",
      "note.approve": "reconcilable",
      "note.reject": "reconcilable",
      "note.readiness": "read-only",
      "comment.list": "read-only",
      "comment.detail": "read-only",
      "comment.create": "reconcilable",
      "tool.weekly_digest": "read-only",
    });
  });

  test("the Contract describes every field of a note but its share secret", async () => {
    const fields = compiled(notesContract).resources.get("note")?.fields.keys() ?? [];
    const { data } = await writer("GET", "/notes/1");

    expect([...fields, "share_secret"].sort()).toEqual(Object.keys(data).sort());
  });

  test("a note is read back with its author, status, address and share secret", async () => {
    expect((await reviewer("GET", "/notes/1")).data).toEqual({
      ...COMPLETE,
      id: 1,
      held_on: "2026-03-04",
      tags: [],
      private: false,
      status: "draft",
      rejection_reason: null,
      author: "writer",
      updated_at: expect.stringMatching(/^\d{4}-.+Z$/),
      web_url: `${app.url}/le_main/notes/1`,
      share_secret: expect.stringMatching(/^shr_[0-9a-f]{32}$/),
    });
  });

  test("invalid input is answered with each fault, and changes nothing", async () => {
    expect(await writer("PATCH", "/notes/1", { title: "", tags: ["Not OK"], body: "New" })).toMatchObject({
      status: 422,
      message: "title: must not be empty; tags.0: must be lower-case letters, digits and dashes",
      errors: [{ field: "title" }, { field: "tags.0" }],
    });
    expect((await writer("PATCH", "/notes/1", { status: "approved" })).status).toBe(422);
    expect((await writer("GET", "/notes/1")).data).toMatchObject({ ...COMPLETE, status: "draft" });
  });

  test("a body that is not JSON, or is too large, is refused", async () => {
    const headers = { authorization: `Bearer ${TOKEN}` };
    expect((await fetch(`${app.url}/api/le_main/notes`, { method: "POST", headers, body: "{" })).status).toBe(400);
    expect((await writer("POST", "/notes", { title: "Long", body: "x".repeat(1_000_001) })).status).toBe(413);
  });

  test("a legal entity holds only its own notes", async () => {
    expect((await globex("GET", "/notes")).data).toEqual([]);
    expect((await globex("PATCH", "/notes/1", { title: "Taken" })).status).toBe(404);
    expect((await client({}, "le_unknown")("GET", "/notes")).status).toBe(404);
  });

  test("a writer edits and deletes only their own drafts", async () => {
    await editor("POST", "/notes", { title: "The editor's" });
    expect((await writer("PATCH", "/notes/2", { title: "Mine" })).status).toBe(403);
    expect((await writer("DELETE", "/notes/2")).status).toBe(403);
    expect((await writer("PATCH", "/notes/1", { title: "Launch" })).data).toMatchObject({
      ...COMPLETE,
      title: "Launch",
    });

    await writer("POST", "/notes/1/submit");
    expect((await writer("PATCH", "/notes/1", { title: "Late" })).message).toBe("You may edit only your own drafts.");
    expect((await writer("DELETE", "/notes/1")).status).toBe(403);
  });

  test("an editor edits any note until it is approved, and the service account even then", async () => {
    await writer("POST", "/notes/1/submit");
    expect((await editor("PATCH", "/notes/1", { title: "Edited" })).data.title).toBe("Edited");
    await reviewer("POST", "/notes/1/approve");
    expect((await editor("PATCH", "/notes/1", { title: "Again" })).status).toBe(403);
    expect((await service("PATCH", "/notes/1", { title: "Fixed" })).data.title).toBe("Fixed");
  });

  test("a private note and its comments exist only for its author and, once submitted, the reviewer", async () => {
    await writer("PATCH", "/notes/1", { private: true });
    await writer("POST", "/notes/1/comments", { body: "For me" });
    expect((await reviewer("GET", "/notes/1")).status).toBe(404);

    await writer("POST", "/notes/1/submit");
    expect((await reviewer("GET", "/notes/1")).data.title).toBe("Kickoff");
    expect((await editor("GET", "/notes")).meta.total).toBe(0);
    expect((await editor("GET", "/comments/1")).status).toBe(404);
    expect((await editor("GET", "/digest?week=2026-03-04")).data.notes).toEqual([]);
  });

  test("a note cannot be submitted while readiness lists something missing", async () => {
    await writer("PATCH", "/notes/1", { attendees: [] });
    const missing = [{ field: "attendees", message: "must name who took part" }];
    expect((await writer("GET", "/notes/1/readiness")).data).toEqual({ ready: false, missing });
    expect(await writer("POST", "/notes/1/submit")).toMatchObject({ status: 422, errors: missing });
  });

  test("only a reviewer approves, only a submitted note, and only once", async () => {
    expect((await reviewer("POST", "/notes/1/approve")).status).toBe(409);
    expect((await reviewer("POST", "/notes/1/submit")).status).toBe(403);
    expect((await writer("POST", "/notes/1/submit")).data.status).toBe("submitted");
    expect((await editor("POST", "/notes/1/approve")).status).toBe(403);
    expect((await reviewer("POST", "/notes/1/approve")).data.status).toBe("approved");
    expect((await service("POST", "/notes/1/reject", { reason: "Too late" })).status).toBe(409);
  });

  test("a rejection needs a reason, which stays on the note", async () => {
    await writer("POST", "/notes/1/submit");
    expect((await reviewer("POST", "/notes/1/reject")).errors).toMatchObject([{ field: "reason" }]);
    const { data } = await reviewer("POST", "/notes/1/reject", { reason: "No owner" });
    expect(data).toMatchObject({ status: "rejected", rejection_reason: "No owner" });
  });

  test("a write with an old ETag is refused", async () => {
    const ifMatch = { "if-match": (await writer("GET", "/notes/1")).etag };
    expect((await writer("PATCH", "/notes/1", { title: "First" }, ifMatch)).status).toBe(200);
    expect((await writer("PATCH", "/notes/1", { title: "Second" }, ifMatch)).status).toBe(412);
    expect((await writer("POST", "/notes/1/submit", {}, ifMatch)).status).toBe(412);
    expect((await writer("DELETE", "/notes/1", undefined, ifMatch)).status).toBe(412);
    expect((await writer("GET", "/notes/1")).data.title).toBe("First");
  });

  test("an Idempotency-Key replays the first answer, and is refused for another note", async () => {
    const key = { "idempotency-key": "k1" };
    const first = await writer("POST", "/notes", { title: "Once" }, key);
    await writer("PATCH", "/notes/2", { title: "Renamed" });

    expect(await writer("POST", "/notes", { title: "Once" }, key)).toEqual(first);
    expect((await writer("POST", "/notes", { title: "Other" }, key)).status).toBe(409);
    expect(titlesOf((await writer("GET", "/notes")).data)).toEqual(["Kickoff", "Renamed"]);
  });

  test("a comment is found under its note, by id and by client_ref, until the note is deleted", async () => {
    await writer("POST", "/notes/1/comments", { body: "First" });
    const { data } = await editor("POST", "/notes/1/comments", { body: "Second", client_ref: "r2" });

    expect(data).toMatchObject({ id: 2, note_id: 1, body: "Second", author: "editor", client_ref: "r2" });
    expect((await writer("GET", "/notes/1/comments")).meta.total).toBe(2);
    expect((await writer("GET", "/comments/2")).data).toEqual(data);
    expect((await writer("GET", "/comments?client_ref=r2")).data).toEqual([data]);
    expect((await globex("GET", "/comments?client_ref=r2")).data).toEqual([]);

    expect((await writer("DELETE", "/notes/1")).status).toBe(204);
    expect((await writer("GET", "/comments/2")).status).toBe(404);
  });

  test("the digest covers Monday to Sunday", async () => {
    await writer("POST", "/notes", { title: "Next week", held_on: "2026-03-09" });
    expect((await writer("GET", "/digest?week=2026-03-08")).data).toEqual({
      from: "2026-03-02",
      to: "2026-03-08",
      counts: { draft: 1, submitted: 0, approved: 0, rejected: 0 },
      notes: [{ id: 1, title: "Kickoff", held_on: "2026-03-04", status: "draft" }],
    });
  });

  test("a note's page escapes its text, and needs the share secret once the note is private", async () => {
    const { data } = await writer("PATCH", "/notes/1", { title: "<b>Q&A</b>" });
    expect(await (await fetch(data.web_url)).text()).toContain("<h1>&#60;b&#62;Q&#38;A&#60;/b&#62;</h1>");

    await writer("PATCH", "/notes/1", { private: true });
    expect((await fetch(data.web_url)).status).toBe(404);
    expect((await fetch(`${data.web_url}?secret=${data.share_secret}`)).status).toBe(200);
  });
});

describe("with the sample notes", () => {
  beforeEach(async () => {
    app = await startNotes({ token: TOKEN, seed: true });
  });

  test("pages hold 50 notes at most, and together each note once", async () => {
    const pages = await Promise.all([1, 2, 3].map((page) => service("GET", `/notes?per_page=500&page=${page}`)));
    expect(pages.map(({ data }) => data.length)).toEqual([50, 50, 42]);
    expect(new Set(pages.flatMap(({ data }) => titlesOf(data))).size).toBe(142);
    expect(pages[0].meta.total).toBe(142);
    expect((await globex("GET", "/notes")).meta.total).toBe(30);
  });

  test("filters, search and sort combine", async () => {
    const found = async (query: string): Promise<string[]> => titlesOf((await service("GET", `/notes?${query}`)).data);
    expect(await found("q=CERTIFICATE")).toEqual(["Checkout outage review"]);
    expect(await found("tag=website&sort=title")).toEqual(["Accessibility audit findings", "Pricing page rewrite"]);
    expect(await found("tag=website&sort=-title")).toEqual(["Pricing page rewrite", "Accessibility audit findings"]);
    expect(await found("tag=website&status=draft")).toEqual(["Pricing page rewrite"]);
    expect((await service("GET", "/notes?status=lost")).status).toBe(422);
  });
});
